"""How much the program takes on. Past a limit comes a refusal, before the memory is spent."""

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg

MB = 2**20

FILE_BYTES = 1000 * MB
UNPACKED_BYTES = 3000 * MB
PACKING_RATIO = 300  # real workbooks shrink 5 to 100 times when zipped
PIECE_BYTES = 64 * MB  # what is held whole: one row of a sheet, or a part such as the styles
TEXT_BYTES = 1000 * MB  # of the different texts of a workbook, which are held whole too
TEXTS = 10_000_000
NODES = 4_000_000  # elements and attributes of XML held at once, at up to 250 bytes each
PART_BYTES = 2000 * MB  # of a part that is written: more needs a kind of zip that older spreadsheet programs refuse
ROWS = 2_000_000
COLUMNS = 2_000
CELLS = 40_000_000
MARKS_COLUMNS = 20  # what the marks of the widest table can take, at 32,767 characters a cell

EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_TEXT = 32_767


def check_size(rows: int = 0, columns: int = 0, cells: int = 0, *, with_marks: bool = True) -> None:
    """Refuse a sheet that is too large. One that may have marks gets room for them, so that any save opens again."""
    if rows > ROWS:
        raise UserError(msg("The sheet has more than {limit:,} rows. Split it into smaller files.", limit=ROWS))
    if columns > COLUMNS + MARKS_COLUMNS * with_marks:
        raise UserError(msg("The sheet has more than {limit:,} columns. Remove those you do not need.", limit=COLUMNS))
    if max(cells, rows * columns) > CELLS + ROWS * with_marks:
        raise UserError(msg("The sheet has more than {limit:,} cells. Split it into smaller files.", limit=CELLS))


def check_width(columns: int) -> None:
    """Refuse a row that is wider than a sheet, counting its empty cells."""
    if columns > EXCEL_COLUMNS:
        check_size(columns=columns)


def check_written(size: int, limit: int) -> None:
    """Refuse to write what could not be opened again."""
    if size > limit:
        raise UserError(
            msg("With its audit, the filled table would be too large to open again. Split it into smaller files.")
        )


def check_excel_rows(rows: int) -> None:
    """Refuse more rows than a sheet of Excel has."""
    if rows > EXCEL_ROWS:
        raise UserError(msg("Excel holds at most {limit:,} rows in a sheet. Save as CSV.", limit=EXCEL_ROWS))


def check_excel_text(text: str) -> None:
    """Refuse a text that a workbook could only hold a part of."""
    if len(text) > EXCEL_TEXT:
        raise UserError(msg("Excel holds at most {limit:,} characters in a cell. Save as CSV.", limit=EXCEL_TEXT))


def check_unpacked(size: int, limit: int) -> None:
    """Refuse a workbook of which something has passed its limit once unpacked."""
    if size > limit:
        raise UserError(
            msg("The workbook is too large once unpacked. Copy the table into a new workbook and open that.")
        )
