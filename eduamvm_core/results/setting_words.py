"""Settings and their values in the window's words, so that no key of a settings file is ever shown."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import msgspec

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, listing, msg
from eduamvm_core.methods.registry import label
from eduamvm_core.settings import Category, Kind
from eduamvm_core.settings.papers import FORMS, SIZES
from eduamvm_core.settings.terms import term

_BETWEEN = " › "
NAMES = {
    "version": msg("Version"),
    "strategy": msg("Choice of methods"),
    "method": msg("Method"),
    "use_sensitive": msg("Use sensitive columns"),
    "estimate_all": msg("Estimate every column that awaits an answer"),
    "blanks_are_gaps": msg("Every blank hides a value"),
    "fill_empty_rows": msg("Fill empty rows"),
    "seed": msg("Seed"),
    "naming": msg("Who is who"),
    "keep_hidden_rows": msg("Keep hidden rows"),
    "keep_repeated_rows": msg("Keep repeated rows"),
    "ignore_other_sheets": msg("Ignore other sheets"),
    "rules": msg("Rules"),
    "low_below": msg("Few blanks, below"),
    "high_above": msg("Many blanks, above"),
    "academic": msg("Academic columns"),
    "socio_economic": msg("Socio-economic columns"),
    "low": msg("Few blanks"),
    "medium": msg("Some blanks"),
    "high": msg("Many blanks"),
    "reading": msg("Where the table is"),
    "sheet": msg("Sheet"),
    "all_sheets": msg("Read all sheets"),
    "header_row": msg("First row of headings"),
    "header_depth": msg("Rows of headings"),
    "cell_range": msg("Cells with data"),
    "encoding": msg("Encoding"),
    "separator": msg("Separator"),
    "decimal": msg("Decimal mark"),
    "rows_taken": msg("Rows that are applicants"),
    "rows_passed": msg("Rows that are not applicants"),
    "columns": msg("Columns"),
    "column": msg("Column"),
    "short_name": msg("Short name"),
    "category": msg("Category"),
    "kind": msg("Kind"),
    "sensitive": msg("Sensitive"),
    "order": msg("Order of the answers"),
    "levels": msg("Possible answers"),
    "meanings": msg("Meaning of"),
    "merge_spellings": msg("Merge spellings"),
    "blank_markers": msg("Counts as blank"),
    "dashes": msg("Dashes"),
    "suspects": msg("Suspect values"),
    "left_as_typed": msg("Left as typed"),
    "blanks": msg("Blanks"),
    "learn": msg("Learn from it"),
    "always_applies": msg("Applies to everyone"),
    "use_relations": msg("Deduce from other columns"),
    "as_above": msg("An empty cell repeats the one above"),
    "lower": msg("Lowest value"),
    "upper": msg("Highest value"),
    "panels": msg("Panel of reviewers"),
    "calculations": msg("Calculated columns"),
    "name": msg("Name"),
    "formula": msg("Formula"),
    "policy": msg("Policy"),
    "places": msg("Number of awards"),
    "criteria": msg("Criteria"),
    "weight": msg("Weight"),
    "better": msg("Which is better"),
    "floor": msg("Floor"),
    "cap": msg("Cap"),
    "points": msg("Points"),
    "bands": msg("Bands"),
    "up_to": msg("Up to"),
    "not_applicable": msg("Does not apply"),
    "conditions": msg("Conditions"),
    "test": msg("Comparison"),
    "value": msg("Value"),
    "among": msg("Accepted answers"),
    "group_by": msg("Awards are shared by"),
    "group_places": msg("Awards for"),
    "tie_breaks": msg("Tie-breaks"),
    "lot": msg("Lot number"),
    "scaling": msg("Scoring"),
    "deadline": msg("At the deadline"),
    "amount": msg("Amount"),
    "budget": msg("Budget"),
    "funds": msg("Funds"),
    "several_awards": msg("Several awards for one person"),
    "priority": msg("Comes first"),
    "shared": msg("Shared in proportion"),
    "currency": msg("Currency"),
    "papers": msg("Papers"),
    "size": msg("Paper size"),
    "form": msg("Serves as"),
    "heading": msg("Office’s heading"),
    "subject": msg("Scholarship"),
    "number": msg("Document number"),
    "town": msg("Town"),
    "date": msg("Date"),
    "signatories": msg("Signed by"),
    "role": msg("Position"),
    "staff_number": msg("Staff number"),
    "reserves": msg("Reserves listed"),
    "carried": msg("Further columns"),
    "blind": msg("Blind review"),
}
# What follows one of these in a path is the user's own word, or a number.
_COLLECTIONS = {"columns", "meanings", "points", "group_places", "criteria", "conditions", "tie_breaks", "bands"}
_COLLECTIONS |= {"panels", "calculations", "signatories", "funds", "priority"}
_METHODS = {"strategy", "method", "low", "medium", "high"}
_LABELS = {"seed", "lot"}  # numbers that count nothing, and so take no separators
_CHOICES: dict[str, Mapping[str, Message]] = {
    "kind": {kind.value: term(kind) for kind in Kind},
    "category": {category.value: term(category) for category in Category},
    "dashes": {"blank": msg("treated as blanks"), "nil": msg("none")},
    "suspects": {"flag": msg("pointed out"), "blank": msg("treated as blanks"), "accept": msg("taken as correct")},
    "blanks": {
        "estimate": msg("estimated"),
        "estimate-if-applies": msg("estimated where they apply"),
        "leave": msg("left blank"),
    },
    "better": {"higher": msg("higher is better"), "lower": msg("lower is better")},
    "test": {">=": msg("at least"), ">": msg("above"), "<=": msg("at most"), "<": msg("below")},
    "scaling": {"sliding": msg("Sliding scales"), "saw": msg("Simple additive weighting (SAW)")},
    "deadline": {"lowest": msg("an unanswered cell scores lowest"), "estimate": msg("estimates stand")},
    "size": SIZES,
    "form": FORMS,
}


def setting_name(path: Sequence[str]) -> Message:
    """Name a setting by its path in a settings file."""
    parts = {f"part{i}": part for i, (_, part) in enumerate(_steps(path))}
    return Message(_BETWEEN.join(f"{{{name}}}" for name in parts), parts)


def setting_value(path: Sequence[str], value: object) -> Message:
    """Write the value that a settings file holds under a path."""
    *_, (key, _) = _steps(path)
    if isinstance(value, bool):
        return msg("yes") if value else msg("no")
    if isinstance(value, list | tuple):
        return listing(setting_value(path, each) for each in value)
    if isinstance(value, int | float):
        return Message("{value}" if key in _LABELS else "{value:,.12g}", {"value": value})
    if key in _METHODS:
        with suppress(UserError):  # a method that does not exist is refused when the table is filled
            return label(str(value))
    return _CHOICES.get(key, {}).get(str(value)) or _quoted(value)


def in_plain_words(line: Message) -> Message:
    """Reword a line of history from a project that stored a setting's key. Any other line stays as it is."""
    if not isinstance(setting := line.params.get("setting"), str):
        return line
    path = setting.split(_BETWEEN)
    values = {name: setting_value(path, _decoded(str(own))) for name, own in line.params.items() if name != "setting"}
    return replace(line, params={"setting": setting_name(path), **values})


def _steps(path: Sequence[str]) -> Iterator[tuple[str, Message]]:
    """Each step's key and its words. The user's own word has no key."""
    key = ""
    for part in path:
        if key in _COLLECTIONS:
            key = ""
            yield key, _quoted(part) if part else msg("a blank")
        else:
            key = part
            yield key, NAMES.get(key, msg("Another setting"))


def _quoted(text: object) -> Message:
    return msg("“{text}”", text=text)


def _decoded(text: str) -> object:
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        return text
