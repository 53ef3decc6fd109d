"""Each feature as a command, from its start to its exit. Each includes opening, and `fill` saves a project too."""

from timing.stopwatch import Stopwatch
from timing.tables import HIGHER, LOWER, MadeUp, Real


def fill(watch: Stopwatch, table: MadeUp | Real, method: str | None = None) -> None:
    options = ("--method", method) if method else ()
    watch.command("fill", "fill", table.path, "-o", table.path.with_stem("filled"), "--use-sensitive", *options)


def features(watch: Stopwatch, table: MadeUp) -> None:
    source, project = table.path, table.path.with_name("command.eduamvm")
    policy = "--places", table.places, "--lower", f"{LOWER}=60", "--higher", f"{HIGHER}=40"
    watch.command("open", "profile", source)
    watch.command("fill", "fill", source, "-o", source.with_stem("filled"), "--project", project)
    watch.command("open project", "profile", project)
    watch.command("evaluate", "evaluate", source, *_quick(table))
    watch.command("awards", "awards", project, *policy)
    watch.command("study", "study", source, "--target", HIGHER, "--quick", "--checkpoints", source.with_suffix(""))
    watch.command("report", "report", project, "-o", source.with_suffix(".pdf"))


def _quick(table: MadeUp) -> tuple[object, ...]:
    """The options for the window's quick check."""
    from eduamvm_core.evaluation.experiment import quick_design
    from eduamvm_core.round.actions import open_round
    from eduamvm_core.settings import Settings

    design = quick_design(open_round(table.path, Settings()).profile)
    return "--repeats", design.repeats, "--rows", design.most_rows
