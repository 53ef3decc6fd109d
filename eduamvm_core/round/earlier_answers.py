"""Carry the answers of an earlier round over to a new file, without losing those already given for it."""

from msgspec import structs

from eduamvm_core.settings import ColumnSettings, Settings
from eduamvm_core.settings.papers import Papers


def carry_over(earlier: Settings, current: Settings) -> Settings:
    """Lay the current settings over an earlier round's."""
    columns = dict(earlier.columns)
    for name, own in current.columns.items():
        before = columns.get(name, ColumnSettings())
        columns[name] = structs.replace(before, **_decided(own) | {"meanings": before.meanings | own.meanings})
    answers = tuple(dict.fromkeys([*earlier.answers, *current.answers]))
    merged = _decided(current) | {"columns": columns, "answers": answers, "reading": current.reading}
    merged["papers"] = structs.replace(earlier.papers, **_decided(current.papers))
    return structs.replace(earlier, **merged)


def _decided(settings: Settings | ColumnSettings | Papers) -> dict[str, object]:
    """Return the fields that differ from the usual."""
    usual = type(settings)()
    return {name: value for name, value in structs.asdict(settings).items() if value != getattr(usual, name)}
