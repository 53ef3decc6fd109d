"""Each feature as a program calls it: `AdaptiveImputer` for filling, and the core's functions for the rest."""

import pickle
from collections.abc import Callable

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
    from eduamvm_core.round.actions import save_filled

    with table.path.with_suffix(".pickle").open("rb") as file:
        _step(watch, "save", save_filled, *pickle.load(file), table.path.with_stem("filled"))


def features(watch: Stopwatch, table: MadeUp) -> None:
    from eduamvm_core import use_cases
    from eduamvm_core.awards.decision import decide
    from eduamvm_core.awards.draws import draw_applicants
    from eduamvm_core.awards.scoring import ScoringRules
    from eduamvm_core.base.progress import SILENT
    from eduamvm_core.diagnostics.diagnosis import diagnose
    from eduamvm_core.evaluation.experiment import evaluate, quick_design
    from eduamvm_core.profiling.profiler import profile_table
    from eduamvm_core.project import Project, load_project, save_project
    from eduamvm_core.project.reporting import subject_of
    from eduamvm_core.reports.pdf.writing import write_report
    from eduamvm_core.settings import Settings
    from eduamvm_core.settings.policy import Criterion, Policy
    from eduamvm_core.study.experiment import run_study
    from eduamvm_core.study.timing import QUICK, kept_quick, quick_study_data

    policy = Policy(table.places, (Criterion(LOWER, 60, "lower"), Criterion(HIGHER, 40)))
    settings, kept = Settings(policy=policy), table.path.with_name("python.eduamvm")
    opened, fills = _open_and_fill(watch, table)
    profile = opened.profile

    def awards():
        draws = draw_applicants(opened.source, opened.table, profile, fills, policy.columns, settings.seed)
        decide(draws, ScoringRules(profile, policy))

    def study():
        subject = quick_study_data(profile, HIGHER)
        run_study([subject], settings, kept_quick(QUICK, [subject]), SILENT, table.folder / f"python {table}")

    _step(watch, "save", use_cases.save_filled, opened, fills, table.path.with_stem("filled"))
    _step(watch, "profile", profile_table, opened.table, settings)
    evaluation = _step(watch, "evaluate", evaluate, profile, settings, quick_design(profile))
    _step(watch, "diagnose", diagnose, profile, opened.table.row_numbers, fills)
    _step(watch, "awards", awards)
    _step(watch, "study", study)
    project = Project(opened, settings, {}, fills, evaluation)
    report = table.path.with_suffix(".pdf")
    _step(watch, "report", lambda: write_report(report, subject_of(project)))
    _step(watch, "save project", save_project, project, kept)
    _step(watch, "open project", load_project, kept)
    _step(watch, "reopen", use_cases.open_file, table.path.with_stem("filled"), Settings())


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


def _open_and_fill(watch: Stopwatch, table: MadeUp) -> tuple[object, object]:
    import sklearn.tree  # noqa: F401 - loaded beforehand, as a peer's libraries are

    from eduamvm_core.settings import Settings
    from eduamvm_core.round.actions import fill_blanks, open_file

    opened = _step(watch, "open", open_file, table.path, Settings())
    return opened, _step(watch, "fill", fill_blanks, opened.profile, Settings())


def _step(watch: Stopwatch, name: str, work: Callable, *arguments: object) -> object:
    with watch.lap(name):
        return work(*arguments)
