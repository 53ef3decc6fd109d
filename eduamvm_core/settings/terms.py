"""The words for kinds, severities and categories, as they read inside a sentence."""

from eduamvm_core.base.messages import Message, msg
from eduamvm_core.settings import Category, Kind, Severity

_TERMS: dict[Kind | Severity | Category, Message] = {
    Kind.NUMBER: msg("number"),
    Kind.INTEGER: msg("whole number"),
    Kind.CATEGORY: msg("category"),
    Kind.ORDERED: msg("ordered bands"),
    Kind.DATE: msg("date"),
    Kind.IDENTIFIER: msg("identifier"),
    Kind.TEXT: msg("free text"),
    Kind.EMPTY: msg("empty"),
    Severity.NONE: msg("none"),
    Severity.LOW: msg("low"),
    Severity.MEDIUM: msg("medium"),
    Severity.HIGH: msg("high"),
    Category.ACADEMIC: msg("academic"),
    Category.SOCIO_ECONOMIC: msg("socio-economic"),
}


def term(value: Kind | Severity | Category) -> Message:
    """Return the word for a kind, severity or category, as it reads inside a sentence."""
    return _TERMS[value]


def title(value: Kind | Severity | Category) -> str:
    """Return the word for a kind, severity or category with a capital, to stand alone."""
    return str(_TERMS[value]).capitalize()
