"""Decide which columns are learned from, and whose blanks hide a value. Without evidence, a column waits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.progress import Progress
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.amounts import possible_codes, predictable
from eduamvm_core.profiling.blank_patterns import NOTICEABLE, BlankPatterns
from eduamvm_core.profiling.headings import Hint, hints
from eduamvm_core.profiling.levels import level_key
from eduamvm_core.profiling.not_applicable import NotApplicableFinder, with_rule
from eduamvm_core.profiling.panels import is_a_reviewers
from eduamvm_core.profiling.profile import Cause, ColumnProfile, Profile, Wait
from eduamvm_core.profiling.scales import could_be_about_anything
from eduamvm_core.profiling.sensitive import is_harmless
from eduamvm_core.settings import LEAVE_BLANK, ColumnSettings, Kind, Settings

_OFTEN_BLANK = 0.2  # from here on, a measurement's form alone is too little evidence
_MUCH_BLANK = 1 / 3  # the paper's worst column lacks 29%
_MOSTLY_BLANK = 0.5  # the same for a GPA, which every student has
_MOSTLY_ONES = 0.35  # of a count that never says 0: its zeros are then probably the blanks
_ZEROS_PER_ONE = 0.75  # the fewest blanks for each 1 that could be those zeros
_MANY_ZEROS = 0.2  # of an amount's known cells, from which having none is usual
_MOSTLY_ZEROS = 0.5  # the same, from which even a rare blank is likelier none than unknown
_USUAL_FAMILY, _THIN = 3, 0.7  # a count's median, and its 1s over its commonest value, where it thins out towards 0
_SPIKE = 3  # times the next commonest value, which a count's zeros do not reach
_FEW_VALUES = 12  # up to which a column that everyone has may be the office's label, such as the intake year
_SURE = 3.0  # standard errors
_EXPLAINED = 0.02  # the least share of another column's variance that is worth calling a prediction
_WEIGHING = msg("Profiling the columns")


def weigh_blanks(columns: Sequence[ColumnProfile], settings: Settings, progress: Progress) -> list[ColumnProfile]:
    """Returns the columns with what is learned from, which blanks do not apply, and which wait, and why."""
    columns = list(columns)
    usable = {j: column for j, column in enumerate(columns) if not column.set_aside}
    own = {j: settings.column(column.name) for j, column in usable.items()}
    undecided = {j for j in usable if not _is_vouched_for(own[j], settings)}
    codes = possible_codes(usable) & {j for j in undecided if not own[j].kind} if undecided else set()
    for j, column in usable.items():
        unknown = j in codes or (j in undecided and _needs_permission(column, settings))
        by_default = not unknown or (is_harmless(column.name) and j not in codes)
        columns[j] = replace(column, may_teach=by_default if own[j].learn is None else bool(own[j].learn))
    if not settings.blanks_are_gaps:
        for j in _idle(columns):
            columns[j] = replace(columns[j], idle=True)

    deciders = {j: c for j, c in enumerate(columns) if j in usable or (c.sensitive and undecided)}
    finder = NotApplicableFinder(deciders, progress.cancel_only(0))
    follows = {}
    for j in progress.over(list(usable), _WEIGHING):
        if not own[j].always_applies and own[j].blanks != "estimate":
            rule = finder.certain_rule(j, zeros_count=not settings.blanks_are_gaps)
            rule = rule or (None if settings.blanks_are_gaps else finder.likely_rule(j))
            columns[j] = with_rule(columns[j], rule, columns)
            if rule and not rule.certain:
                follows[j] = rule.by
            elif j in undecided and (by := finder.blanks_follow(j, columns[j])) is not None:
                follows[j] = by

    waits = _waits(columns, undecided, codes, follows, settings) if undecided else {}
    left = [j for j in usable if own[j].blanks == "leave" or own[j].method == LEAVE_BLANK]
    shared_out = _shared_out(columns, left)
    for j in left:
        why = msg("You chose to leave this column's blanks as they are.")
        waits[j] = Wait(Cause.CHOSEN, why, shared_out=j in shared_out)
    for j in usable:
        if is_a_reviewers(columns[j], settings):
            why = msg("This reviewer of the panel gave no mark, so there is none to estimate.")
            waits[j] = Wait(Cause.CHOSEN, why, shared_out=True)
    return [replace(column, waits=waits[j]) if j in waits else column for j, column in enumerate(columns)]


def _shared_out(columns: list[ColumnProfile], among: list[int]) -> set[int]:
    marks = {j: columns[j] for j in among if columns[j].kind.is_numeric}
    if len(marks) < 2:
        return set()
    patterns = BlankPatterns(marks, [column.blank for column in columns], columns[0].states != Status.LEFT_OUT)
    return {j for members in patterns.shared_out() for j in members}


def weigh_joined(columns: Sequence[ColumnProfile], settings: Settings) -> list[ColumnProfile]:
    """Returns further columns of another file, whose blanks stay: not being in it may mean having nothing."""
    why = msg("The column comes from a joined file, so its blanks stay unless you choose to estimate them.")
    columns, usable = list(columns), {j: column for j, column in enumerate(columns) if not column.set_aside}
    codes = possible_codes(usable) if usable else set()
    for j, column in usable.items():
        own = settings.column(column.name)
        allowed = _is_vouched_for(own, settings) or not (j in codes or _needs_permission(column, settings))
        waits = None if is_told_to_estimate(own, settings) else Wait(Cause.CHOSEN, why)
        columns[j] = replace(column, may_teach=allowed if own.learn is None else own.learn, waits=waits)
    return columns


def is_told_to_estimate(own: ColumnSettings, settings: Settings) -> bool:
    """Returns whether the user has said that a column's blanks are unknown values."""
    if own.blanks == "leave" or own.method == LEAVE_BLANK:
        return False
    return bool(own.blanks or own.method or own.always_applies or settings.estimate_all or settings.blanks_are_gaps)


def _is_vouched_for(own: ColumnSettings, settings: Settings) -> bool:
    """Leaving one column's blanks does not take back what `estimate_all` allows: to learn from it."""
    return settings.estimate_all or settings.blanks_are_gaps or is_told_to_estimate(own, settings)


def _needs_permission(column: ColumnProfile, settings: Settings) -> bool:
    """Whether it holds answers that nothing shows to be an amount, a mark or a band of one."""
    own = settings.column(column.name)
    if column.sensitive or own.sensitive is False:  # whoever turns a sensitive column on has given it
        return False
    if column.kind is not Kind.ORDERED or own.kind or own.order:
        return column.kind is Kind.CATEGORY
    keys = [level_key(level.label) for level in column.reading.levels]
    return could_be_about_anything(keys) and (column.category_is_guess or len(keys) == 2)


def _waits(
    columns: Sequence[ColumnProfile],
    undecided: set[int],
    codes: set[int],
    follows: Mapping[int, int],
    settings: Settings,
) -> dict[int, Wait]:
    """A cause that several columns share comes first, so that one answer settles them all."""
    # Whoever answered nothing has skipped no section in particular.
    rows = Profile(tuple(columns)).has_something_to_go_on | settings.fill_empty_rows
    unexplained = [_unexplained(column, columns) for column in columns]
    patterns = BlankPatterns({j: c for j, c in enumerate(columns) if not c.sensitive}, unexplained, rows)
    waits: dict[int, Wait] = {}
    for members in patterns.sections():
        why = msg("The same applicants left other columns blank too, so this part may not apply to them.")
        waits |= dict.fromkeys(members, _waiting(Cause.SECTION, why, members))
    for members in patterns.shared_out():
        why = msg("Applicants have only some of several like columns, so there may never have been a value here.")
        waits |= dict.fromkeys(members, _waiting(Cause.SHARED_OUT, why, members))
    for members in patterns.not_done():
        why = msg("Some applicants lack many of several like columns, as when work is not handed in.")
        waits |= dict.fromkeys(members, _waiting(Cause.NOT_DONE, why, members))
    unsupported = _often_blank_without_evidence(columns, undecided - waits.keys() - codes)
    for j in undecided - waits.keys():
        column = columns[j]
        much_blank = _is_much_blank(column, unexplained[j], rows)
        if much_blank and _is_far_from_zero(column):
            waits[j] = _waiting(Cause.MUCH_BLANK, msg("So much of this column is blank that it may not apply to all."))
        elif much_blank:
            waits[j] = _waiting(Cause.MAYBE_NONE, msg("So much of this column is blank that a blank may mean none."))
        elif j in unsupported or _may_leave_out_none(column):
            waits[j] = _waiting(Cause.MAYBE_NONE, msg("Here a blank may well mean none."))
        elif j in follows:
            why = msg("Who left this blank depends on {column}, so it may not apply.", column=columns[follows[j]].label)
            waits[j] = _waiting(Cause.GROUP, why, (follows[j],))
        elif j in codes:
            waits[j] = _waiting(Cause.CODE, msg("These numbers may be codes rather than amounts."))
        elif _needs_permission(column, settings):
            waits[j] = _waiting(Cause.ANSWER, msg("An answer of this kind is not guessed."))
    return {j: wait for j, wait in waits.items() if j in undecided}


def _waiting(cause: Cause, why: Message, columns: tuple[int, ...] = ()) -> Wait:
    return Wait(cause, msg("{why} It stays blank until you say what a blank means.", why=why), columns)


def _unexplained(column: ColumnProfile, columns: Sequence[ColumnProfile]) -> Bools:
    """A rule does not explain the blanks of those who left its deciding column blank too."""
    rule = column.applies_unless
    return column.blank & ~np.isin(columns[rule.by].values, rule.values) if rule else column.blank


def _is_much_blank(column: ColumnProfile, unexplained: Bools, rows: Bools) -> bool:
    """A short list may be above the limit by chance, so where most answered it is allowed one standard error more."""
    blanks = np.count_nonzero(unexplained & rows)
    asked = blanks + max(int(np.count_nonzero(~column.blank & rows)) - column.without_place, 0)
    share = _MOSTLY_BLANK if Hint.GPA in hints(column.name) else _MUCH_BLANK
    allowance = np.sqrt(share * (1 - share) * asked) if column.missing <= column.asked / 2 else 0
    return bool(blanks > share * asked + allowance)


def _is_far_from_zero(column: ColumnProfile) -> bool:
    """Then a blank is likelier a test that was not taken than a 0."""
    if not column.kind.is_numeric or not (deviation := np.nanstd(column.values)):
        return False
    return bool(np.nanmean(column.values) > _SURE * deviation and np.nanmin(column.values) > 1)


def _often_blank_without_evidence(columns: Sequence[ColumnProfile], among: set[int]) -> set[int]:
    """The amounts that could be 0, where neither the heading nor another column speaks for a hidden value."""
    doubtful = [
        j
        for j in among
        if (column := columns[j]).kind.is_numeric and column.share_missing > _OFTEN_BLANK and column.category_is_guess
        if np.nanmin(column.values) > 0 and not _is_far_from_zero(column) and not _has_too_few_ones(column)
    ]
    ranked = {j: c.values for j, c in enumerate(columns) if not c.set_aside and c.kind is not Kind.CATEGORY}
    return set(doubtful) - predictable(doubtful, ranked)


def _has_too_few_ones(column: ColumnProfile) -> bool:
    """A count that thins out towards 1 would have even fewer zeros, so its many blanks are not those."""
    values, counts = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
    is_count = column.kind is Kind.INTEGER and values[0] == 1 and values[-1] <= _FEW_VALUES
    peaks_late = np.nanmedian(column.values) >= _USUAL_FAMILY and counts[0] <= _THIN * counts.max()
    return bool(is_count and peaks_late and column.count(Status.BLANK) > counts[0])


def _may_leave_out_none(column: ColumnProfile) -> bool:
    """The heading invites a blank, many have none of it, or nobody typed the 0 that it should often hold."""
    heading = hints(column.name)
    if Hint.IF_ANY in heading:
        return bool(column.count(Status.BLANK))
    if heading & {Hint.GPA, Hint.SCORE, Hint.FROM_ONE}:
        return False
    if column.share_missing < NOTICEABLE:
        return column.category_is_guess and _is_mostly_zero(column)
    if not column.kind.is_numeric:
        return Hint.EXTRA in heading
    values, counts = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
    lowest, next_commonest, known = counts[0], counts[1:].max(initial=0), counts.sum()
    if values[0] == 0:  # of the many who have none, some type 0 and others nothing
        return bool(lowest >= _MANY_ZEROS * known and lowest > _SPIKE * next_commonest)
    ones_lead = values[0] == 1 and lowest > max(_MOSTLY_ONES * known, next_commonest)
    zeros_would_fit = ones_lead and column.count(Status.BLANK) >= _ZEROS_PER_ONE * lowest
    return bool(values[0] > 0 and (Hint.EXTRA in heading or zeros_would_fit))


def _is_mostly_zero(column: ColumnProfile) -> bool:
    """Of points or amounts. On a short scale, 0 is only the lowest step."""
    if not column.kind.is_numeric or not column.count(Status.BLANK):
        return False
    known = column.values[~np.isnan(column.values)]
    return bool(np.mean(known == 0) > _MOSTLY_ZEROS and known.max() > _FEW_VALUES)


def _idle(columns: Sequence[ColumnProfile]) -> list[int]:
    """The columns that say nothing about an applicant: constants, and labels that all have and that predict nothing."""
    learned = {j: column for j, column in enumerate(columns) if column.learned_from}
    idle = [j for j, column in learned.items() if np.nanmin(column.values) == np.nanmax(column.values)]
    varying = {j: column for j, column in learned.items() if j not in idle}
    known = sum((column.states == Status.KNOWN).astype(np.int16) for column in varying.values())
    labels = {j: c for j, c in varying.items() if not c.missing and _has_few_values(c)}
    others = [column for j, column in varying.items() if j not in labels]
    if len(others) < 2 or not np.any(known == len(labels)):  # then nobody has only labels
        return idle
    return idle + [j for j, label in labels.items() if not any(_predicts(label.values, other) for other in others)]


def _has_few_values(column: ColumnProfile) -> bool:
    return column.kind is Kind.CATEGORY or len(np.unique(column.values)) <= _FEW_VALUES


def _predicts(label: Floats, other: ColumnProfile) -> bool:
    """Whether the other column's mean differs between the label's groups by more than chance."""
    both = ~np.isnan(label) & ~np.isnan(other.values)
    values, groups = other.values[both], np.unique(label[both], return_inverse=True)[1]
    if not both.any() or not groups.any() or not values.std():
        return False
    sums = np.bincount(groups, (values - values.mean()) / values.std())
    explained, freedom = (sums**2 / np.bincount(groups)).sum(), groups.max()
    return bool(explained > freedom + max(_SURE * np.sqrt(2 * freedom) + _SURE, _EXPLAINED * len(values)))
