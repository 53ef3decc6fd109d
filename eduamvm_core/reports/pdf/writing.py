"""The two reports as files. matplotlib and reportlab load only when one is written, and so never in the window."""

from typing import BinaryIO

from eduamvm_core.base.messages import Message
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.results.round import Round

# Type size, lines of a list and letters of a text, from the roomiest. The last fits whatever the sheet holds.
_SQUEEZES = ((9.5, 40, 400), (8.5, 40, 300), *((7.5, lines, 200) for lines in (40, 30, 24, 18, 12, 8, 5)), (7, 3, 80))


def write_report(file: BinaryIO, now: Round, awards: AwardWords | Message | None, progress: Progress = SILENT) -> int:
    """Write the report for the committee and the auditor. Returns the number of pages.

    `awards` is the ranking, or why the policy gives none, or None without a policy.
    """
    from eduamvm_core.reports.pdf.committee import TITLE, committee_report
    from eduamvm_core.reports.pdf.typesetting import typeset

    blocks = committee_report(now, awards, progress.part(0, 0.7))
    pdf = typeset(blocks, f"{TITLE}: {now.source.path.name}", progress=progress.part(0.7, 1))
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
        pdf = typeset(sheet.blocks(lines, letters), f"{TITLE}: {sheet.who}", size)
        if pdf.pages == 1:
            break
    file.write(pdf.data)
    return pdf.pages
