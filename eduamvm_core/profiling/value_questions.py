"""Ask about known cells that look wrong, and about those that can be read in two ways."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.messages import Message, listing, msg, plural, sentences
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Cell
from eduamvm_core.profiling.distinct_values import DistinctValues
from eduamvm_core.profiling.faults import Fault, Suspect
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.profiling.questions import Option, Question, Topic
from eduamvm_core.profiling.reading import numbers_as_read
from eduamvm_core.settings import ColumnSettings, Meaning, Settings

_EXAMPLES = 3
_QUOTED = 30  # characters
_WORDS_ASKED_APART = 3  # in one column; rarer ones join its other odd cells
_COMMON = 0.05  # of the rows, from which a word is likelier to say "nothing" than "unknown"
_WORDS = (Fault.WORD, Fault.STRAY)
_RECURRING = (Fault.CODE, Fault.NO_MARK, *_WORDS)  # these will mean the same next year, so the answer is a setting
_DASH = "-"


@dataclass(frozen=True, eq=False)
class _Column:
    """All that is known of one column."""

    index: int
    profile: ColumnProfile
    distinct: DistinctValues
    own: ColumnSettings


@dataclass(frozen=True, eq=False)
class _Doubt:
    """The cells of a column that hold one thing and have one fault."""

    column: _Column
    typed: str  # as a setting names it
    number: float  # NaN for a word
    suspect: Suspect
    rows: list[int]


class _Changes:
    """Gathers what one option does."""

    def __init__(self) -> None:
        self.cells: dict[tuple[int, int], Cell] = {}
        self._meanings: dict[_Column, dict[str, Meaning]] = defaultdict(dict)
        self._lists: dict[tuple[_Column, str], list[str]] = defaultdict(list)

    def propose(self, doubt: _Doubt) -> None:
        if math.isnan(doubt.suspect.proposed):
            self.leave(doubt)
        else:
            self._correct(doubt, doubt.column.profile.reading.cell(doubt.suspect.proposed))

    def blank(self, doubt: _Doubt) -> None:
        if doubt.suspect.fault in _RECURRING:
            self._meanings[doubt.column][doubt.typed] = None
        else:
            self._correct(doubt, None)

    def zero(self, doubt: _Doubt) -> None:
        self._meanings[doubt.column][doubt.typed] = 0.0

    def confirm(self, doubt: _Doubt) -> None:
        """Only these values: `suspects: "accept"` would let next year's mistakes through."""
        if doubt.column.profile.kind.has_levels:
            self._lists[doubt.column, "levels"].append(doubt.typed)
        elif math.isnan(doubt.number):
            self.leave(doubt)
        elif doubt.suspect.fault in _RECURRING:
            self._meanings[doubt.column][doubt.typed] = doubt.number
        else:
            self._correct(doubt, doubt.column.distinct.column.cell(doubt.rows[0]))

    def leave(self, doubt: _Doubt) -> None:
        self._lists[doubt.column, "left_as_typed"].append(doubt.typed)

    def _correct(self, doubt: _Doubt, cell: Cell) -> None:
        self.cells |= {(row, doubt.column.index): cell for row in doubt.rows}

    def settings(self) -> dict[int, dict[str, object]]:
        """Each field holds what the user said before too, since it replaces that."""
        fields: dict[int, dict[str, object]] = defaultdict(dict)
        for column, meanings in self._meanings.items():
            fields[column.index]["meanings"] = column.own.meanings | meanings
        for (column, name), more in self._lists.items():
            fields[column.index][name] = (*getattr(column.own, name), *more)
        return dict(fields)


def value_questions(
    profiles: Sequence[ColumnProfile], distinct: Sequence[DistinctValues], settings: Settings
) -> list[Question]:
    """Returns the questions about the values of these columns."""
    columns = [
        _Column(j, profile, distinct[j], settings.column(profile.name))
        for j, profile in enumerate(profiles)
        if not (profile.sensitive and profile.set_aside)
    ]
    by_word: dict[tuple[str, Fault], list[_Doubt]] = defaultdict(list)
    by_fault: dict[Fault | int, list[_Doubt]] = defaultdict(list)
    doubts = [_doubts(column) for column in columns]
    repeated = {_word_of(doubt) for own in doubts for doubt in _repeated_words(own)}
    for own in doubts:
        others = [doubt for doubt in own if _word_of(doubt) not in repeated]
        faults = {doubt.suspect.fault for doubt in others}
        for doubt in own:
            if _word_of(doubt) in repeated:
                by_word[_word_of(doubt)].append(doubt)
            else:  # columns with one and the same fault are asked about together
                by_fault[doubt.suspect.fault if len(faults) == 1 else doubt.column.index].append(doubt)
    return [
        *(_about_odd_cells(each, profiles, distinct) for each in by_fault.values()),
        *map(_about_a_word, by_word.values()),
        *_about_dashes(columns),
        *_about_decimal_marks(columns),
    ]


def _doubts(column: _Column) -> list[_Doubt]:
    """The commonest first. A range needs no answer, and a formula cannot be corrected."""
    if column.own.suspects != "flag" or not column.profile.suspects:
        return []
    distinct, left = column.distinct, set(map(level_key, column.own.left_as_typed))
    rows_of: dict[tuple[str | float, Fault, int], list[int]] = defaultdict(list)
    for row, suspect in column.profile.suspects.items():
        if suspect.fault is not Fault.RANGE and not distinct.locked[row]:
            alone = row if suspect.fault is Fault.UNLIKELY else -1  # each has a reading of its own
            rows_of[distinct.key(distinct.of_row[row]), suspect.fault, alone].append(row)
    numbers, doubts = numbers_as_read(distinct, column.profile.reading), []
    for (key, _, _), rows in rows_of.items():
        i = distinct.of_row[rows[0]]
        typed = str(distinct.cell(i)).strip() if isinstance(key, str) else f"{key:.15g}"
        typed = typed if isinstance(key, str) else typed.replace(".", distinct.numerals.style.decimal)
        if level_key(typed) not in left:
            doubts.append(_Doubt(column, typed, float(numbers[i]), column.profile.suspects[rows[0]], rows))
    return sorted(doubts, key=lambda doubt: (-len(doubt.rows), doubt.typed))


def _word_of(doubt: _Doubt) -> tuple[str, Fault]:
    return level_key(doubt.typed), doubt.suspect.fault


def _repeated_words(doubts: Sequence[_Doubt]) -> list[_Doubt]:
    words = [each for each in doubts if each.suspect.fault in _WORDS and math.isnan(each.suspect.proposed)]
    return [word for word in words if len(word.rows) > 1][:_WORDS_ASKED_APART]


def _about_a_word(doubts: Sequence[_Doubt]) -> Question:
    among_numbers, count = doubts[0].suspect.fault is Fault.WORD, _count(doubts)
    found = msg(
        "{count:,} cells of {columns} say {word}.",
        count=count,
        columns=_names(doubt.column for doubt in doubts),
        word=quoted(doubts[0].typed),
    )
    blank = _option(msg("The value is unknown: treat them as blanks"), _Changes.blank, doubts)
    leave = _option(_leave_them(count), _Changes.leave, doubts)
    if among_numbers:
        zero = _option(msg("These {count:,} cells are 0", count=count), _Changes.zero, doubts)
        is_common = count >= _COMMON * sum(len(doubt.column.profile.states) for doubt in doubts)
        text = sentences([found, msg("That is not a number. What does it mean?")])
        return _question(text, [zero, blank, leave] if is_common else [blank, zero, leave], doubts)
    answer = _option(msg("It is an answer of its own, after the others"), _Changes.confirm, doubts)
    text = sentences([found, msg("That has no place among the other answers. What does it mean?")])
    return _question(text, [blank, leave, answer], doubts)


def _about_odd_cells(
    doubts: Sequence[_Doubt], profiles: Sequence[ColumnProfile], distinct: Sequence[DistinctValues]
) -> Question:
    def example(doubt: _Doubt) -> object:
        row, suspect = doubt.rows[0], doubt.suspect
        shown: object = quoted(doubt.column.distinct.column.cell(row))
        if (k := suspect.contradicted_by) is not None:
            other = quoted(distinct[k].column.cell(row))
            shown = msg("{typed} where {column} is {other}", typed=shown, column=profiles[k].label, other=other)
        if math.isnan(suspect.proposed):
            return shown
        return msg("{typed} (probably {value})", typed=shown, value=doubt.column.profile.reading.show(suspect.proposed))

    parts = []
    for fault, _ in Counter(doubt.suspect.fault for doubt in doubts).most_common():
        own = [doubt for doubt in doubts if doubt.suspect.fault is fault]
        examples = list(dict.fromkeys(map(example, own[:_EXAMPLES]))) + [msg("others")] * (len(own) > _EXAMPLES)
        parts.append(_finding(fault, _count(own), _names(doubt.column for doubt in own), listing(examples)))
    proposed = _count(doubt for doubt in doubts if not math.isnan(doubt.suspect.proposed))
    count, options = _count(doubts), []
    if proposed:
        every = plural("Take the likely reading", "Take the likely readings", count)
        some = msg("Take the likely readings ({count:,}), and leave the rest", count=proposed)
        options.append(_option(every if proposed == count else some, _Changes.propose, doubts))
    options.append(_option(plural("Treat it as a blank", "Treat them as blanks", count), _Changes.blank, doubts))
    if any(doubt.column.profile.kind.has_levels or not math.isnan(doubt.number) for doubt in doubts):
        options.append(_option(plural("It is correct", "They are correct", count), _Changes.confirm, doubts))
    options.append(_option(_leave_them(count), _Changes.leave, doubts))
    return _question(sentences([*parts, msg("What should be done?")]), options, doubts)


def _finding(fault: Fault, count: int, columns: Message, examples: Message) -> Message:
    return plural(
        "In {columns}, {count:,} cell holds {fault}: {examples}.",
        "In {columns}, {count:,} cells hold {fault}: {examples}.",
        count,
        columns=columns,
        fault=fault.described,
        examples=examples,
    )


def _about_dashes(columns: Sequence[_Column]) -> Iterator[Question]:
    dashed = [each for each in columns if each.profile.count(Status.NIL) and _DASH not in each.own.left_as_typed]
    if not dashed:
        return
    count = sum(column.profile.count(Status.NIL) for column in dashed)
    text = msg(
        "{count:,} dashes in {columns} run in blocks, and nobody has a 0 there. What does a dash mean?",
        count=count,
        columns=_names(dashed),
    )
    left = {column.index: {"left_as_typed": (*column.own.left_as_typed, _DASH)} for column in dashed}
    options = (
        Option(msg("They mean 0"), _for_each(dashed, {"dashes": "nil"})),
        Option(msg("They are blanks"), _for_each(dashed, {"dashes": "blank"})),
        Option(_leave_them(count), left),
    )
    rows = np.flatnonzero(np.any([column.profile.states == Status.NIL for column in dashed], axis=0))
    yield Question(Topic.VALUES, text, options, tuple(left), rows, count)


def _about_decimal_marks(columns: Sequence[_Column]) -> Iterator[Question]:
    alike: dict[tuple[str, str], list[_Column]] = defaultdict(list)
    for column in columns:
        if column.profile.kind.is_numeric and (example := column.distinct.numerals.ambiguous):
            alike[example[-4], column.distinct.numerals.style.decimal].append(column)
    for (mark, chosen), same in alike.items():
        example, other = str(same[0].distinct.numerals.ambiguous), "," if mark == "." else "."
        meanings = {mark: f"{float(example.replace(',', '.')):g}", other: example.replace(mark, "")}
        rejected = other if chosen == mark else mark
        text = msg(
            "“{example}” in {columns} could mean {chosen} or {other}. It was read as {chosen}. Which is right?",
            example=example,
            columns=_names(same),
            chosen=meanings[chosen],
            other=meanings[rejected],
        )
        options = tuple(
            Option(msg("It means {value}", value=meanings[each]), _for_each(same, {"decimal": each}))
            for each in (chosen, rejected)
        )
        weight = sum(column.profile.count(Status.KNOWN) for column in same)
        yield Question(Topic.VALUES, text, options, tuple(column.index for column in same), weight=weight)


def _leave_them(count: int) -> Message:
    return plural("Leave it as typed", "Leave them as typed", count)


def _for_each(columns: Sequence[_Column], fields: Mapping[str, object]) -> dict[int, Mapping[str, object]]:
    return {column.index: fields for column in columns}


def _option(label: Message, act: Callable[[_Changes, _Doubt], None], doubts: Sequence[_Doubt]) -> Option:
    changes = _Changes()
    for doubt in doubts:
        act(changes, doubt)
    return Option(label, changes.settings(), cells=changes.cells)


def _question(text: Message, options: Sequence[Option], doubts: Sequence[_Doubt]) -> Question:
    columns = tuple(dict.fromkeys(doubt.column.index for doubt in doubts))
    rows = np.unique([row for doubt in doubts for row in doubt.rows])
    return Question(Topic.VALUES, text, tuple(options), columns, rows, _count(doubts))


def _count(doubts: Iterable[_Doubt]) -> int:
    return sum(len(doubt.rows) for doubt in doubts)


def _names(columns: Iterable[_Column]) -> Message:
    names = list(dict.fromkeys(column.profile.label for column in columns))
    if len(names) <= _EXAMPLES + 1:
        return listing(names)
    return listing([*names[:_EXAMPLES], msg("{count:,} more columns", count=len(names) - _EXAMPLES)])


def quoted(cell: Cell) -> str:
    """Returns a cell as a sentence quotes it."""
    return f"“{cell:.15g}”" if isinstance(cell, float) else f"“{str(cell).strip()[:_QUOTED]}”"
