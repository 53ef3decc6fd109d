"""The papers as files. matplotlib and reportlab load only when one is written, and so never in the window."""

from typing import BinaryIO

from eduamvm_core.base.messages import Message
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.results.round import Round

DECISION_MARK = "EDU-AMVM decision"  # in the file's properties, so that no report replaces it unasked
# Type size, lines of a list and letters of a text, from the roomiest. The last fits whatever the sheet holds.
_SQUEEZES = ((9.5, 40, 400), (8.5, 40, 300), *((7.5, lines, 200) for lines in (40, 30, 24, 18, 12, 8, 5)), (7, 3, 80))


def write_report(file: BinaryIO, now: Round, awards: AwardWords | Message | None, progress: Progress = SILENT) -> int:
    """Write the report for the committee and the auditor. Returns the number of pages.

    `awards` is the ranking, or why the policy gives none, or None without a policy.
    """
    from eduamvm_core.reports.pdf.committee import committee_report, title_of
    from eduamvm_core.reports.pdf.typesetting import typeset

    blocks = committee_report(now, awards, progress.part(0, 0.7))
    pdf = typeset(
        blocks, f"{title_of(awards)}: {now.source.path.name}", now.settings.papers.size, progress=progress.part(0.7, 1)
    )
    file.write(pdf.data)
    return pdf.pages


def write_applicant_sheet(
    file: BinaryIO, now: Round, awards: AwardWords | Message | None, row: int, progress: Progress = SILENT
) -> int:
    """Write one page about the applicant in the table's `row`. Returns the number of pages."""
    from eduamvm_core.reports.pdf.applicant import TITLE, ApplicantSheet
    from eduamvm_core.reports.pdf.typesetting import typeset

    sheet = ApplicantSheet(now, awards, row)
    for size, lines, letters in _SQUEEZES:
        pdf = typeset(sheet.blocks(lines, letters), f"{TITLE}: {sheet.who}", now.settings.papers.size, size)
        if pdf.pages == 1:
            break
    file.write(pdf.data)
    return pdf.pages


def write_decision(file: BinaryIO, now: Round, words: AwardWords, as_workbook: bool, progress: Progress) -> None:
    """Write the decision to sign."""
    from eduamvm_core.reports.decision_workbook import write_workbook
    from eduamvm_core.reports.pdf.decision import TITLES, decision_paper
    from eduamvm_core.reports.pdf.typesetting import typeset

    papers, blocks = now.settings.papers, decision_paper(now, words)
    if as_workbook:
        write_workbook(file, blocks, words, papers.size, progress)
    else:
        title = " · ".join(filter(None, [str(TITLES[papers.form]), papers.number or papers.subject]))
        file.write(typeset(blocks, title, papers.size, progress=progress, kind=DECISION_MARK).data)
