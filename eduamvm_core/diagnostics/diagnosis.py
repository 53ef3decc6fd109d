"""All the diagnostics of a table: the one call that the window and the report make."""

from dataclasses import dataclass

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Layout
from eduamvm_core.diagnostics.distributions import KnownAndFilled, compare
from eduamvm_core.diagnostics.little import LittlesTest, littles_test
from eduamvm_core.diagnostics.patterns import Map, Pattern, cells_in, commonest_patterns, map_of
from eduamvm_core.diagnostics.predictors import Predictor, find_links
from eduamvm_core.imputation.columnwise import one_blas_thread
from eduamvm_core.imputation.encoding import canonical_rows
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.profiling.profile import Profile

MOST_TESTED = 50_000  # rows


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """All that was found out about a table's blanks.

    Columns are numbered as in the table. A cell that does not apply is not counted as blank.
    """

    names: tuple[str, ...]
    rows: int
    complete_rows: int
    blanks: dict[int, int]  # for each column that has some values and some empty cells
    not_applicable: int
    map: Map
    patterns: tuple[Pattern, ...]
    links: tuple[Predictor, ...] | None  # None if there was nothing to compare
    little: LittlesTest | Message  # or why it could not be run
    comparisons: tuple[KnownAndFilled, ...]  # the most filled first


def diagnose(
    profile: Profile, row_numbers: Ints, fills: Fills | None, layout: Layout | None = None, progress: Progress = SILENT
) -> Diagnosis:
    """Map the blanks, test whether they fall by chance, and compare any fills with the known values."""
    columns = profile.columns
    # A column that nobody filled in says nothing of who leaves blanks, and would leave no row complete.
    gappy = [j for j, column in enumerate(columns) if 0 < column.missing < column.applicants]
    filled = sorted(filter(fills.count, gappy), key=fills.count, reverse=True) if fills else []
    progress.report(0, msg("Looking for what predicts a blank"))
    sample = profile.of_rows(canonical_rows(profile)[:MOST_TESTED]) if profile.usable else profile
    with one_blas_thread():
        links = find_links(sample, progress.part(0.2, 0.5))
        progress.report(0.5, msg("Testing whether the blanks fall by chance"))
        little = littles_test(sample)
    counting = msg("Counting the blanks")
    progress.report(0.7, counting)
    blank = cells_in(profile, gappy, Status.BLANK)
    patterns = commonest_patterns(blank, gappy)
    comparing = progress.part(0.8, 1).over(filled, counting)
    comparisons = tuple(compare(columns[j], fills.of_column(j)[1]) for j in comparing) if fills else ()
    return Diagnosis(
        tuple(column.label for column in columns),
        columns[0].applicants,
        columns[0].applicants - int(blank.any(axis=1).sum()),
        {j: columns[j].count(Status.BLANK) for j in gappy},
        sum(column.count(Status.NOT_APPLICABLE) for column in columns),
        map_of(profile, row_numbers, layout),
        patterns,
        links,
        little,
        comparisons,
    )
