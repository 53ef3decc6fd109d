"""Write a round's files. Each passes the guard first, which `overwrite` tells that the user has consented."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path

from msgspec import structs

from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.palette import LIGHT
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.charts.figures import Draw, save_figure
from eduamvm_core.imputation.draws import plausible_values
from eduamvm_core.project.storage import write_project
from eduamvm_core.reports.audit import changes_of
from eduamvm_core.reports.award_sheets import as_shown, export_ranking, export_requests
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.reports.completed import write_completed_tables
from eduamvm_core.reports.pdf.writing import write_applicant_sheet, write_report
from eduamvm_core.results.round import Round
from eduamvm_core.round.guard import ENDINGS, Output, check_outputs
from eduamvm_core.round.ranking import award_outcome, ranking_if_any
from eduamvm_core.settings.papers import Papers
from eduamvm_core.sheets.atomic import make_folder, write_atomically
from eduamvm_core.sheets.changes import Saved
from eduamvm_core.sheets.saving import save

_RANKING = 0.3  # its share of the bar, in a report


def saving_step(path: Path) -> Message:
    """The line of history for a saved spreadsheet."""
    return msg("Save the filled spreadsheet as {file}", file=path.name)


def save_spreadsheet(
    now: Round,
    path: Path,
    audit: Path | None = None,
    *,
    marks: bool = True,
    overwrite: bool = False,
    progress: Progress = SILENT,
) -> Saved:
    """Write the source again with its fills and corrections, and its audit.

    `audit` is for one more copy of that. Without `marks` no column `Estimated` is added.
    """
    check_outputs(now, [(Output.SPREADSHEET, path), (Output.AUDIT, audit)], overwrite=overwrite)
    table = now.table.in_source
    changes = changes_of(table, now.profile, now.filled, progress.cancel_only(0))
    return save(now.source, table, changes, path, progress, audit, marks=marks)


def save_project(now: Round, path: Path, *, overwrite: bool = False, progress: Progress = SILENT) -> None:
    """Write the whole round, with its award outcome."""
    check_outputs(now, [(Output.PROJECT, path)], overwrite=overwrite)
    outcome = now.outcome or award_outcome(now, progress.part(0, 0.8))
    write_project(replace(now, outcome=outcome), path, progress.part(0.8, 1), packed=True)


def save_settings(now: Round, path: Path, *, overwrite: bool = False, progress: Progress = SILENT) -> None:
    """Write the settings and the policy, for another round, which will have a number and a date of its own."""
    check_outputs(now, [(Output.SETTINGS, path)], overwrite=overwrite)
    undated = structs.replace(now.settings, papers=now.settings.papers.dated_as(Papers()))
    with write_atomically(path, progress) as file:
        file.write(undated.to_json())


def save_completed(now: Round, path: Path, count: int, *, overwrite: bool = False, progress: Progress = SILENT) -> None:
    """Write `count` completed tables, for a statistician's multiple-imputation analysis."""
    check_outputs(now, [(Output.COMPLETED, path)], overwrite=overwrite)
    each = islice(plausible_values(now.profile, now.filled, now.settings.seed, doubt_untested=False), count)
    write_completed_tables(path, now.table, now.profile, now.filled, each, count, progress)


def save_ranking(
    now: Round, path: Path, words: AwardWords, *, overwrite: bool = False, progress: Progress = SILENT
) -> None:
    """Write the ranked list as a workbook."""
    check_outputs(now, [(Output.RANKING, path)], overwrite=overwrite)
    export_ranking(path, as_shown(words, now.settings.papers), progress)


def save_requests(
    now: Round, path: Path, words: AwardWords, applicants: int, *, overwrite: bool = False, progress: Progress = SILENT
) -> None:
    """Write the request sheet, for the first so many applicants on the list to verify."""
    check_outputs(now, [(Output.REQUESTS, path)], overwrite=overwrite)
    export_requests(path, as_shown(words, now.settings.papers), applicants, progress)


def save_report(
    now: Round, path: Path, row: int | None = None, *, overwrite: bool = False, progress: Progress = SILENT
) -> int:
    """Write the committee's report on a filled round, or one page on the applicant in `row`. Returns the pages."""
    check_outputs(now, [(Output.REPORT, path)], overwrite=overwrite)
    with write_atomically(path) as file:  # first, so that a bad destination costs no waiting
        awards, rest = ranking_if_any(now, progress.part(0, _RANKING)), progress.part(_RANKING, 1)
        if row is None:
            return write_report(file, now, awards, rest)
        return write_applicant_sheet(file, now, awards, row, rest)


def save_chart(now: Round, path: Path, draw: Draw, *, overwrite: bool = False, progress: Progress = SILENT) -> None:
    """Write a chart in light colours, as for paper."""
    check_outputs(now, [(Output.CHART, path)], overwrite=overwrite)
    save_figure(draw(LIGHT), path)


def save_charts(now: Round, folder: Path, charts: Mapping[str, Draw], *, overwrite: bool = False) -> None:
    """Write each chart into a folder under its name, in every format."""
    paths = {name: [folder / f"{name}{ending}" for ending in ENDINGS[Output.CHART]] for name in charts}
    check_outputs(now, [(Output.CHART, path) for own in paths.values() for path in own], overwrite=overwrite)
    make_folder(folder)
    for name, draw in charts.items():
        figure = draw(LIGHT)
        for path in paths[name]:
            save_figure(figure, path)
