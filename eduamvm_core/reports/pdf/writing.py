"""The two reports as files. matplotlib and reportlab load only when one is written, and so never in the window."""

from pathlib import Path

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.reports.pdf.subject import Subject
from eduamvm_core.sheets.atomic import write_atomically

# Type size, lines of a list and letters of a text, from the roomiest. The last fits whatever the sheet holds.
_SQUEEZES = ((9.5, 40, 400), (8.5, 40, 300), *((7.5, lines, 200) for lines in (40, 30, 24, 18, 12, 8, 5)), (7, 3, 80))


def check_report_name(destination: Path) -> None:
    if destination.suffix.lower() != ".pdf":
        raise UserError(msg("A report’s name has to end in .pdf."))


def write_report(destination: Path, subject: Subject, progress: Progress = SILENT) -> int:
    """For the committee and the auditor. Returns the number of pages."""
    from eduamvm_core.reports.pdf.committee import TITLE, committee_report
    from eduamvm_core.reports.pdf.typesetting import typeset

    check_report_name(destination)
    with write_atomically(destination) as file:  # first, so that a bad destination costs no waiting
        blocks = committee_report(subject, progress.part(0, 0.75))
        pdf = typeset(blocks, f"{TITLE}: {subject.source.path.name}", progress=progress.part(0.75, 1))
        file.write(pdf.data)
    return pdf.pages


def write_applicant_sheet(destination: Path, subject: Subject, row: int, progress: Progress = SILENT) -> int:
    """`row` is the table's, from 0. Returns the number of pages."""
    from eduamvm_core.reports.pdf.applicant import TITLE, ApplicantSheet
    from eduamvm_core.reports.pdf.typesetting import typeset

    check_report_name(destination)
    with write_atomically(destination) as file:
        sheet = ApplicantSheet(subject, row, progress)
        for size, lines, letters in _SQUEEZES:
            pdf = typeset(sheet.blocks(lines, letters), f"{TITLE}: {sheet.who}", size)
            if pdf.pages == 1:
                break
        file.write(pdf.data)
    return pdf.pages
