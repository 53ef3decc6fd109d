"""Messages into a project and out again. A template from a file is trusted with nothing but its own parameters."""

import re
from string import Formatter

import numpy as np

from eduamvm_core.base.messages import Message
from eduamvm_core.project.schema import Sentence, or_nan

_PLAIN_SPEC = re.compile(r"\+?,?(\.\d\d?)?[defg%]?")
_LONGEST = 1_000_000  # characters: sentences that repeat each other could otherwise grow without end


def stored_sentence(message: Message) -> Sentence:
    params = {name: _stored_param(value) for name, value in message.params.items()}
    return Sentence(message.template, params, message.plural_template)


def restored_sentence(sentence: Sentence) -> Message:
    """Raises ValueError for one that is unsafe or cannot be shown."""
    params = {name: _restored_param(value) for name, value in sentence.params.items()}
    lengths = {name: len(str(value)) for name, value in params.items()}
    for template in (sentence.template, sentence.plural):
        fields = [parts[1:] for parts in Formatter().parse(template) if parts[1] is not None]
        for name, spec, conversion in fields:
            if not name or not name.isidentifier() or name not in params or conversion:
                raise ValueError("a template that reaches beyond its parameters")
            if not _PLAIN_SPEC.fullmatch(spec or ""):
                raise ValueError("a template with an unusual format")
            format(params[name], spec or "")
        if sum(lengths[name or ""] for name, _, _ in fields) > _LONGEST:
            raise ValueError("a sentence without end")
    return Message(sentence.template, params, sentence.plural)


def valid_text(value: object) -> str:
    """The name of a file or an account need not be valid Unicode, and JSON has to be."""
    return str(value).encode(errors="replace").decode()


def _stored_param(value: object) -> str | int | float | Sentence | None:
    if isinstance(value, Message):
        return stored_sentence(value)
    if isinstance(value, int | np.integer):
        return int(value)
    return float(value) if isinstance(value, float | np.floating) else valid_text(value)


def _restored_param(value: str | float | Sentence | None) -> object:
    if isinstance(value, Sentence):
        return restored_sentence(value)
    return value if isinstance(value, str) else or_nan(value)
