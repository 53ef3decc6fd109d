"""Change a round's settings or corrections, and work out again just what the change makes stale."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from msgspec import structs

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.dataset.corrections import Corrections
from eduamvm_core.dataset.dataset import Dataset, profiled, read_dataset, with_answers
from eduamvm_core.imputation.answers import learn_from_answers
from eduamvm_core.imputation.calculated import with_calculated
from eduamvm_core.imputation.engine import Engine
from eduamvm_core.imputation.filling import fill
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.results.history import Entry, correction_changes, entry, settings_changes
from eduamvm_core.results.round import Round
from eduamvm_core.round.lock import refuse_if_closed, why_locked
from eduamvm_core.selection.rules import plan_by_rules
from eduamvm_core.selection.tested import tested
from eduamvm_core.settings import LEAVE_BLANK, ColumnSettings, ReadOptions, Settings

_USUAL = Settings()
_PROFILING = 0.2  # its share of the bar, where filling follows


@dataclass(frozen=True, eq=False)
class Change:
    """The state that one step of the history asks for."""

    step: Message
    settings: Settings
    corrections: Corrections
    filled: bool  # a filled table is filled again, so that what is shown always follows from what is set
    afresh: bool = False  # stored fills give way to new ones, though nothing else may change


def apply(before: Round, change: Change, progress: Progress = SILENT) -> Round:
    """The round after a change, which its history records. A closed round refuses it."""
    if why := why_refused(before, change):
        raise UserError(why)
    settings = change.settings
    dataset = _dataset_after(before, change, progress.part(0, _PROFILING if change.filled else 1))
    same_profile = dataset.unanswered is before.dataset.unanswered
    after = Round(
        dataset, settings, (*before.history, entry(change.step, differences(before, change))), closed=before.closed
    )
    if same_profile and settings.seed == before.settings.seed:
        after = replace(after, evaluation=before.evaluation)
    if same_profile and before.first_fills and _for_fills(settings) == _for_fills(before.settings):
        after = replace(after, program=before.program)
        if dataset.table is not before.table:
            return with_fills(after, before.first_fills)
        same_list = settings.policy == before.settings.policy and dataset is before.dataset
        outcome = before.outcome if same_list else None
        return replace(after, first_fills=before.first_fills, fills=before.fills, outcome=outcome)
    if not change.filled:
        return after
    return with_fills(after, fill_blanks(dataset.unanswered, settings, progress.part(_PROFILING, 1)))


def why_refused(before: Round, change: Change) -> Message | None:
    """Say why a closed round refuses a change. What its papers say may change, since they are made after closing."""
    same_settings = structs.replace(change.settings, papers=before.settings.papers) == before.settings
    same_fills = change.filled == bool(before.fills) and not change.afresh
    return None if same_settings and same_fills and change.corrections == before.corrections else why_locked(before)


def is_quick(before: Round, change: Change) -> bool:
    """Whether `apply` has nothing to read, profile or fill, so that a window need not hand it to a worker."""
    old, new = before.settings, change.settings
    same_dataset = change.corrections.same_but_for_rulings(before.corrections) and _keeps_profile(before, change)
    return same_dataset and (not change.filled or (bool(before.fills) and _for_fills(new) == _for_fills(old)))


def unfinished(before: Round, change: Change) -> Round:
    """Return the round to store while a change is being worked out: the decisions, and no result to show."""
    history = (*before.history, entry(change.step, differences(before, change)))
    return Round(replace(before.dataset, corrections=change.corrections), change.settings, history)


def moved_to(now: Round, target: Round, event: Entry) -> Round:
    """Go over to another state of the same round, as undo does. The history only ever grows."""
    if target.closed != now.closed:
        refuse_if_closed(now)
    still_valid = now.dataset.unanswered is target.dataset.unanswered and now.settings.seed == target.settings.seed
    evaluation = (now.evaluation if still_valid else None) or target.evaluation
    return replace(target, history=(*now.history, event), evaluation=evaluation, closed=now.closed)


def noted(before: Round, what: Message, details: Iterable[Message] = ()) -> Round:
    """The round with one more line of history."""
    return replace(before, history=(*before.history, entry(what, details)))


def differences(before: Round, after: Round | Change) -> list[Message]:
    """The corrections and settings that differ, in words."""
    datasets = [before.dataset, *([after.dataset] if isinstance(after, Round) else [])]
    cells = correction_changes(before.corrections, after.corrections, datasets)
    return [*cells, *settings_changes(before.settings, after.settings)]


def fill_blanks(profile: Profile, settings: Settings, progress: Progress = SILENT) -> Fills:
    """Choose a method for each column, and estimate or deduce its blanks."""
    return fill(Engine(profile, settings), plan_by_rules(profile, settings), tested, progress)


def with_fills(before: Round, first_fills: Fills) -> Round:
    """The round with these fills of its unanswered table, and with what its answers make of them."""
    taught = learn_from_answers(before.dataset.unanswered, first_fills, before.profile)
    return replace(before, first_fills=first_fills, fills=with_calculated(before.profile, taught, before.settings.seed))


def _dataset_after(before: Round, change: Change, progress: Progress) -> Dataset:
    old, settings, corrections = before.dataset, change.settings, change.corrections
    if not _keeps_table(before, settings.reading):
        return read_dataset(old.source, settings, old.roster, corrections, progress)
    if _keeps_profile(before, change):
        if corrections == old.corrections:
            return old
        if corrections.same_but_for_rulings(old.corrections):
            return replace(old, corrections=corrections)
        if answered := with_answers(old, corrections, settings):
            return answered
    return profiled(old.source, old.as_read, old.roster, corrections, settings, progress)


def _keeps_table(before: Round, reading: ReadOptions) -> bool:
    """Return whether these options read the same table.

    Naming the sheet or the heading row that was found anyway changes nothing.
    """
    old, layout = before.settings.reading, before.table.layout
    assert layout
    named = (reading.sheet or "").strip().casefold()
    same_sheet = layout.sheet is None or named == layout.sheet.strip().casefold()
    as_found = {
        "sheet": old.sheet if same_sheet else reading.sheet,
        "header_row": old.header_row if reading.header_row == layout.header_row else reading.header_row,
    }
    return structs.replace(reading, **as_found) == old


def _keeps_profile(before: Round, change: Change) -> bool:
    """A reading that is there for stored fills goes when they do, so that new fills have today's safeguards."""
    new, what_matters = change.settings, _for_fills if before.dataset.read_as_stored else _for_profile
    return (
        not change.afresh and _keeps_table(before, new.reading) and what_matters(new) == what_matters(before.settings)
    )


def _for_fills(settings: Settings) -> Settings:
    """Strip the settings of what no fill depends on. Whatever is not listed counts, so a new setting is safe."""
    return structs.replace(settings, policy=_USUAL.policy, answers=(), reading=_USUAL.reading, papers=_USUAL.papers)


def _for_profile(settings: Settings) -> Settings:
    """Strip the settings of what the profile does not depend on.

    A column's own method says whether its blanks are to be estimated, but which method it is does not matter.
    """
    columns = {
        name: own if own.method in (None, LEAVE_BLANK) else structs.replace(own, method="any")
        for name, own in settings.columns.items()
    }
    return structs.replace(
        _for_fills(settings),
        columns={name: own for name, own in columns.items() if own != ColumnSettings()},
        strategy=_USUAL.strategy,
        method=None,
        seed=_USUAL.seed,
    )
