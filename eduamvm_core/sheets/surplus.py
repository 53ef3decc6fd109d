"""The cells past the last heading that a shifted row no longer needs, once it has been put back into its columns."""

from collections.abc import Iterable

from eduamvm_core.base.table import Cell, Layout, Table
from eduamvm_core.sheets.addresses import Area
from eduamvm_core.sheets.grid import display


def surplus_cells(table: Table, layout: Layout) -> list[Area]:
    """The cells beside the table whose contents the corrections have moved into their row.

    Left in place, they would make the saved row look shifted again, and moving it twice garbles it.
    """
    last, spilled, between = table.columns[-1], layout.surroundings.spilled, layout.separator or " "

    def joined(cells: Iterable[Cell]) -> str:
        return "".join(between + text for text in map(display, cells) if text)

    surplus = []
    for row in sorted(table.kept):
        number = table.row_numbers.item(row)
        if number not in spilled or not any(row in column.replaced for column in table.columns):
            continue
        end_in_file = [last.replaced.get(row, last.cell(row)), *spilled[number]]
        if joined(column.cell(row) for column in table.columns).endswith(joined(end_in_file)):
            places = (last.position + i for i, cell in enumerate(spilled[number], 1) if cell is not None)
            surplus += [Area(number - 1, place, number - 1, place) for place in places]
    return surplus
