"""Sentences for the user, kept as a template and its parameters until they are shown.

A result made in the worker process, or stored, can so be shown in any language. packaging/catalogue.py
collects every literal passed to `msg`, `plural` and `tr` into the one catalogue under resources/locale.
"""

import gettext
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from numbers import Real
from typing import SupportsFloat, SupportsInt

from eduamvm_core.base.languages import ENGLISH, Language
from eduamvm_core.base.resources import RESOURCES

CATALOGUES = RESOURCES / "locale"


class _Voice:
    """A language's catalogue, and its marks for numbers where they are not Python's own."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.catalogue = gettext.translation("eduamvm", CATALOGUES, [language.code], fallback=True)
        marks = {".": language.decimal, ",": language.grouping}
        self.marks = str.maketrans(marks) if marks != {".": ".", ",": ","} else {}


_voice_of = cache(_Voice)
_voice = _voice_of(ENGLISH)


def speak(language: Language) -> None:
    """Set the language of everything that this process shows from now on."""
    global _voice
    _voice = _voice_of(language)


def spoken() -> Language:
    """Return the language that messages are now shown in."""
    return _voice.language


@dataclass(frozen=True)
class Message:
    """A sentence kept as a `str.format` template. Users' text goes into `params`, never into the template."""

    template: str
    params: Mapping[str, object] = field(default_factory=dict)
    plural_template: str = ""

    def __hash__(self) -> int:
        return hash((self.template, frozenset(self.params.items())))

    def __str__(self) -> str:
        params, count = self.params, self.params.get("count")
        if _voice.marks:
            params = {name: _Figure(own) if isinstance(own, Real) else own for name, own in params.items()}
        if self.plural_template and isinstance(count, int):
            return _voice.catalogue.ngettext(self.template, self.plural_template, count).format_map(params)
        return _voice.catalogue.gettext(self.template).format_map(params)

    def in_language(self, language: Language) -> str:
        """Return the sentence in a given language, whichever is being spoken."""
        before = spoken()
        speak(language)
        try:
            return str(self)
        finally:
            speak(before)


class _Figure:
    def __init__(self, value: object) -> None:
        self._value = value

    def __format__(self, spec: str) -> str:
        return with_local_marks(format(self._value, spec))


def msg(template: str, /, **params: object) -> Message:
    """Make a message, which is translated when it is shown."""
    return Message(template, params)


def plural(one: str, many: str, count: SupportsInt, /, **params: object) -> Message:
    """A message whose wording follows `count`, which both templates may name."""
    return Message(one, {"count": int(count), **params}, many)


def tr(template: str, /, **params: object) -> str:
    """Translate a message at once, and return its text."""
    return str(Message(template, params))


def listing(items: Iterable[object]) -> Message:
    """One or more items as "a, b and c"."""
    *others, last = items
    return msg("{others} and {last}", others=_joined(", ", others), last=last) if others else _joined("", [last])


def either(items: Iterable[object]) -> Message:
    """Join one or more items as "a, b or c"."""
    *others, last = items
    return msg("{others} or {last}", others=_joined(", ", others), last=last) if others else _joined("", [last])


def sentences(parts: Iterable[Message]) -> Message:
    """Join messages into one, with a space between them."""
    return _joined(" ", parts)


def _joined(separator: str, items: Iterable[object]) -> Message:
    params = {f"item{i}": item for i, item in enumerate(items)}
    return Message(separator.join(f"{{{name}}}" for name in params) or "{nothing}", params or {"nothing": ""})


def figure(value: SupportsFloat, spec: str = ",") -> str:
    """A number for the user to read outside a message, by a `format` specification."""
    return with_local_marks(format(value, spec))


def with_local_marks(number: str) -> str:
    """Give a number that is written in the English way the marks of the user's language."""
    return number.translate(_voice.marks) if _voice.marks else number
