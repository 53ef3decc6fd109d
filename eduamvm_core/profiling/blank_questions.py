"""Ask what blanks mean, and what may be learned from. Columns with one cause share a question."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from eduamvm_core.base.messages import Message, either, listing, msg, plural, sentences, tr
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.panels import proposed_panel
from eduamvm_core.profiling.profile import AppliesUnless, Cause, ColumnProfile
from eduamvm_core.profiling.questions import Option, Question, Topic
from eduamvm_core.settings import ColumnSettings, Meaning, Settings

_EXAMPLES = 3
_NAMED = 8  # columns that a question names
_MOST_SINGLY = 4  # questions on one column each; more are asked as one
_NO = {"no", "n", "none", "false", "tidak", "tidakada", "belum", "não", "nenhum", "non", "nein", "hayır", "yok", "нет"}

_Group = Mapping[int, ColumnProfile]


def blank_questions(columns: Sequence[ColumnProfile], settings: Settings) -> Iterator[Question]:
    """Yields a question for each cause that keeps blanks waiting, and one on what may be learned from."""
    groups: dict[tuple[Cause, object], dict[int, ColumnProfile]] = defaultdict(dict)
    ruled: dict[AppliesUnless, dict[int, ColumnProfile]] = defaultdict(dict)
    for j, column in enumerate(columns):
        rule, wait = column.applies_unless, column.waits
        if not wait or wait.cause is Cause.CHOSEN:
            continue
        if rule and not rule.certain and (wait.cause is Cause.GROUP or not column.count(Status.BLANK)):
            ruled[rule][j] = column
        elif column.count(Status.BLANK):
            is_declaration = wait.cause is Cause.ANSWER and len(column.reading.levels) <= 2
            groups[wait.cause, wait.columns or is_declaration][j] = column

    ask = _Asker(columns, settings)
    for (cause, _), group in groups.items():
        if cause is Cause.MAYBE_NONE and len(group) <= _MOST_SINGLY:
            yield from (ask.about_waiting(cause, {j: column}) for j, column in group.items())
        else:
            yield ask.about_waiting(cause, group)
    yield from (ask.about_rule(rule, group) for rule, group in ruled.items())
    unasked = {j: c for j, c in enumerate(columns) if _awaits_permission(c, settings.column(c.name))}
    if unasked and any(column.estimated and column.count(Status.BLANK) for column in columns):
        yield _about_learning(unasked)


class _Asker:
    def __init__(self, columns: Sequence[ColumnProfile], settings: Settings) -> None:
        self._columns, self._settings = columns, settings

    def about_waiting(self, cause: Cause, group: _Group) -> Question:
        none, unknown = self._none(group), _option(msg("Unknown, so estimate it"), group, blanks="estimate-if-applies")
        leave = _option(msg("Leave it blank"), group, blanks="leave")
        options: tuple[Option, ...] = (none, unknown, leave)
        if cause is Cause.SHARED_OUT:
            why = msg("Each applicant has only some of them, as when reviewers share out the reading.")
            panels = (*self._settings.panels, proposed_panel(self._columns, self._settings, list(group)))
            combine = Option(msg("Not read: make one score of them"), general={"panels": panels})
            options = (combine, leave, unknown) if len(group) > 1 else (leave, unknown)
        elif cause is Cause.SECTION:
            why = msg("The same applicants left several columns blank, as when a part of a form is skipped.")
            options = (leave, none, unknown)
        elif cause is Cause.NOT_DONE:
            why = msg("Some applicants lack many of several like columns, as when work is not handed in.")
        elif cause is Cause.GROUP:
            wait = next(iter(group.values())).waits
            assert wait
            why = msg("Who did so depends on {column}.", column=_quoted(self._columns[wait.columns[0]].label))
            options = (leave, none, unknown)
        elif cause is Cause.CODE:
            examples = _examples(group, plain=True)
            why = msg("Numbers such as {examples} may be codes, which cannot be estimated.", examples=examples)
            options = (leave, _option(msg("They are amounts, so estimate them"), group, blanks="estimate-if-applies"))
        elif cause is Cause.ANSWER:
            why = msg("Answers such as {examples} are guessed only if you say so.", examples=_examples(group))
            options = (leave, unknown, none)
        else:
            why = msg("The others gave answers such as {examples}.", examples=_examples(group))
            options = (leave, unknown, none) if cause is Cause.MUCH_BLANK else options
        return _question(group, why, options)

    def about_rule(self, rule: AppliesUnless, group: _Group) -> Question:
        by = self._columns[rule.by]
        values = either(_quoted(by.reading.show(value)) for value in rule.values)
        why = msg("Hardly anyone answered where {column} is {values}.", column=_quoted(by.label), values=values)
        options = (
            _option(msg("It does not apply to them"), group, blanks="estimate-if-applies"),
            self._none(group),
            _option(msg("Unknown, so estimate it"), group, blanks="estimate"),
            _option(msg("Leave it blank"), group, blanks="leave"),
        )
        return _question(group, why, options)

    def _none(self, group: _Group) -> Option:
        """A cell that is blanked later is unknown, and is left: it must not raise the question again."""
        changes = {
            j: {"meanings": self._settings.column(column.name).meanings | {"": _none_in(column)}, "blanks": "leave"}
            for j, column in group.items()
        }
        return Option(msg("None"), changes)


def _question(group: _Group, why: Message, options: tuple[Option, ...]) -> Question:
    rows = np.flatnonzero(np.logical_or.reduce([column.blank for column in group.values()]))
    counts = {"all": max(column.asked for column in group.values()), "columns": _names(group)}
    if len(group) == 1:
        opening = msg("{count:,} of {all:,} left {columns} blank.", count=len(rows), **counts)
    else:
        opening = msg("{count:,} of {all:,} have blanks in {columns}.", count=len(rows), **counts)
    text = sentences([opening, why, msg("What does a blank mean there?")])
    return Question(Topic.BLANKS, text, options, tuple(group), rows, sum(column.missing for column in group.values()))


def _awaits_permission(column: ColumnProfile, own: ColumnSettings) -> bool:
    """Where there are blanks to ask about, that answer settles this too: only what is estimated is learned from."""
    if column.set_aside or column.learned_from or column.count(Status.BLANK) or own.blanks or own.learn is not None:
        return False
    return bool(np.nanmin(column.values) < np.nanmax(column.values))


def _about_learning(group: _Group) -> Question:
    text = plural(
        "May {columns}, with answers such as {examples}, help to estimate other columns? "
        "Say no if it tells anything sensitive, such as sex, ethnicity, religion or health.",
        "May {columns}, with answers such as {examples}, help to estimate other columns? "
        "Say no if any of them tells anything sensitive, such as sex, ethnicity, religion or health.",
        len(group),
        columns=listing(_quoted(column.label) for column in group.values()),  # all, since each needs the permission
        examples=_examples(group, plain=True),
    )
    options = (
        _option(msg("No, do not learn from it"), group, learn=False),
        _option(msg("Yes, learn from it"), group, learn=True),
    )
    return Question(Topic.BLANKS, text, options, tuple(group))


def _option(label: Message, group: _Group, **changes: object) -> Option:
    return Option(label, dict.fromkeys(group, changes))


def _none_in(column: ColumnProfile) -> Meaning:
    """0 among numbers. Among words, the column's own word for it, if it has one."""
    levels = column.reading.levels
    if all(isinstance(level.keys[0], float) for level in levels):
        return 0.0
    return next((level.label for level in levels if level_key(level.label) in _NO), tr("None"))


def _names(group: _Group) -> Message:
    names: list[object] = [_quoted(column.label) for column in group.values()]
    if len(names) > _NAMED + 1:
        names[_NAMED:] = [msg("{count:,} more columns", count=len(names) - _NAMED)]
    return listing(names)


def _examples(group: _Group, plain: bool = False) -> Message:
    """The commonest answers of the first columns, in turn. With `plain`, numbers are written as codes are."""
    turns: list[tuple[int, str]] = []
    for column in list(group.values())[:_EXAMPLES]:
        values, counts = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
        commonest = values[np.argsort(-counts, kind="stable")[:_EXAMPLES]].tolist()
        show = "{:.12g}".format if plain and column.kind.is_numeric else column.reading.show
        turns += enumerate(map(show, commonest))
    examples = dict.fromkeys(text for _, text in sorted(turns, key=lambda pair: pair[0]))
    return listing(map(_quoted, list(examples)[:_EXAMPLES]))


def _quoted(text: str) -> str:
    return f"“{text}”"
