"""Failures that the user can understand and mend."""

from eduamvm_core.base.messages import Message


class UserError(ValueError):
    """Bad input or an unusable destination. Every front shows the message and no traceback."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message
