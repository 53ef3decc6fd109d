"""The base of everything that a settings file holds."""

import msgspec


class Choices(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Immutable, compared by value, and checked when read from JSON."""
