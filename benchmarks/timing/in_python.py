"""Each feature as a program calls it: `AdaptiveImputer` for filling, and the core's functions for the rest."""

import pickle
from collections.abc import Callable
from functools import partial

from timing.stopwatch import Stopwatch
from timing.tables import HIGHER, LOWER, MadeUp, Real


def imputer(watch: Stopwatch, table: MadeUp | Real, method: str | None = None, numbers_only: bool = False) -> None:
    from eduamvm_core import AdaptiveImputer

    time_a_fill(watch, table, AdaptiveImputer(method=method, use_sensitive=True).fit_transform, numbers_only)


def time_a_fill(watch: Stopwatch, table: MadeUp | Real, fill: Callable, numbers_only: bool = False) -> None:
    from made_up import applicants, with_gaps
    from scoring import relative_error

    fill(with_gaps(applicants(60, 4)))  # loads the libraries
    truth, gappy = table.frames()
    if numbers_only:
        gappy = gappy.select_dtypes("number")
    with watch.lap("fill") as lap:
        filled = fill(gappy)
    lap.error = None if truth is None else relative_error(truth[gappy.columns], gappy, filled)


def without_sampling(watch: Stopwatch, table: MadeUp | Real, method: str | None) -> None:
    from eduamvm_core.imputation import column_groups
    from eduamvm_core.methods import regression, training

    column_groups.WIDE = regression.LEARNING_ROWS = training.SAMPLE_ROWS = 10**9
    imputer(watch, table, method)


def open_and_fill(watch: Stopwatch, table: MadeUp) -> None:
    """Leaves its results for `save`, whose memory is to be measured without the fill's."""
    table.path.with_suffix(".pickle").write_bytes(pickle.dumps(_open_and_fill(watch, table)))


def save(watch: Stopwatch, table: MadeUp) -> None:
    from eduamvm_core.round.outputs import save_spreadsheet

    with table.path.with_suffix(".pickle").open("rb") as file:
        _step(watch, "save", save_spreadsheet, pickle.load(file), table.path.with_stem("filled"))


def features(watch: Stopwatch, table: MadeUp) -> None:
    from msgspec.structs import replace

    from eduamvm_core.base.messages import Message
    from eduamvm_core.base.progress import SILENT
    from eduamvm_core.diagnostics.diagnosis import diagnose
    from eduamvm_core.evaluation.experiment import quick_design
    from eduamvm_core.profiling.profiler import profile_table
    from eduamvm_core.round import actions, outputs
    from eduamvm_core.round.ranking import rank
    from eduamvm_core.settings.policy import Criterion, Policy
    from eduamvm_core.study.experiment import run_study
    from eduamvm_core.study.timing import QUICK, kept_quick, quick_study_data

    policy = Policy(table.places, (Criterion(LOWER, 60, "lower"), Criterion(HIGHER, 40)))
    now, kept = _open_and_fill(watch, table), table.path.with_name("python.eduamvm")
    now = actions.revise(now, Message("Policy"), replace(now.settings, policy=policy))

    def study():
        data = quick_study_data(now.profile, HIGHER)
        run_study([data], now.settings, kept_quick(QUICK, [data]), SILENT, table.folder / f"python {table}")

    _step(watch, "save", outputs.save_spreadsheet, now, table.path.with_stem("filled"))
    _step(watch, "profile", profile_table, now.table, now.settings)
    evaluation = _step(watch, "evaluate", actions.measure, now, quick_design(now.profile))
    now = actions.with_evaluation(now, now, evaluation)
    _step(watch, "diagnose", diagnose, now.profile, now.table.row_numbers, now.fills)
    _step(watch, "awards", rank, now)
    _step(watch, "study", study)
    _step(watch, "report", outputs.save_report, now, table.path.with_suffix(".pdf"))
    _step(watch, "save project", partial(outputs.save_project, overwrite=True), now, kept)
    _step(watch, "open project", actions.open_round, kept)
    _step(watch, "reopen", actions.open_round, table.path.with_stem("filled"))


def experiment(watch: Stopwatch, table: MadeUp) -> None:
    from eduamvm_core.dataset.frames import table_of
    from eduamvm_core.evaluation.experiment import evaluate
    from eduamvm_core.evaluation.result import Design
    from eduamvm_core.profiling.profiler import profile_table
    from eduamvm_core.settings import Settings

    numbers, methods = table.frames()[0].select_dtypes("number"), ("published", "knn", "kmeans", "mice")
    for repeats in (2, 30):  # the first loads the libraries
        with watch.lap("experiment"):
            evaluate(profile_table(table_of(numbers), Settings()), Settings(), Design(repeats=repeats, methods=methods))


def _open_and_fill(watch: Stopwatch, table: MadeUp) -> object:
    import sklearn.tree  # noqa: F401 - loaded beforehand, as a peer's libraries are

    from eduamvm_core.round import actions

    return _step(watch, "fill", actions.fill, _step(watch, "open", actions.open_round, table.path))


def _step(watch: Stopwatch, name: str, work: Callable, *arguments: object) -> object:
    with watch.lap(name):
        return work(*arguments)
