"""Sentences for the user, kept as a template and its parameters until they are shown.

A result made in the worker process, or stored, can so be shown in any language. packaging/catalogue.py
collects every literal passed to `msg`, `plural` and `tr` into the one catalogue under resources/locale.
"""

import gettext
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import SupportsInt

from eduamvm_core.resources import RESOURCES

_translations = gettext.translation("eduamvm", RESOURCES / "locale", fallback=True)


@dataclass(frozen=True)
class Message:
    """A `str.format` template. Users' text goes into `params`, never into the template."""

    template: str
    params: Mapping[str, object] = field(default_factory=dict, hash=False)
    plural_template: str = ""

    def __str__(self) -> str:
        count = self.params.get("count")
        if self.plural_template and isinstance(count, int):
            return _translations.ngettext(self.template, self.plural_template, count).format_map(self.params)
        return _translations.gettext(self.template).format_map(self.params)


def msg(template: str, /, **params: object) -> Message:
    return Message(template, params)


def plural(one: str, many: str, count: SupportsInt, /, **params: object) -> Message:
    """A message whose wording follows `count`, which both templates may name."""
    return Message(one, {"count": int(count), **params}, many)


def tr(template: str, /, **params: object) -> str:
    """A message for showing at once."""
    return str(Message(template, params))


def listing(items: Iterable[object]) -> Message:
    """One or more items as "a, b and c"."""
    *others, last = items
    return msg("{others} and {last}", others=_joined(", ", others), last=last) if others else _joined("", [last])


def either(items: Iterable[object]) -> Message:
    *others, last = items
    return msg("{others} or {last}", others=_joined(", ", others), last=last) if others else _joined("", [last])


def sentences(parts: Iterable[Message]) -> Message:
    return _joined(" ", parts)


def _joined(separator: str, items: Iterable[object]) -> Message:
    params = {f"item{i}": item for i, item in enumerate(items)}
    return Message(separator.join(f"{{{name}}}" for name in params) or "{nothing}", params or {"nothing": ""})


def figure(value: float, spec: str = ",") -> str:
    """A number for the user to read outside a message, by a `format` specification."""
    return format(value, spec)
