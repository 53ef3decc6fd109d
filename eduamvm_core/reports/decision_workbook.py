"""The decision as a workbook: the same paper on its first sheet, and its scores as formulas on the others."""

from collections.abc import Mapping, Sequence
from textwrap import wrap
from typing import BinaryIO

from eduamvm_core.base.progress import Progress
from eduamvm_core.reports.award_sheets import DECISION_SHEETS
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.reports.pdf.blocks import AwardTable, Block, Letterhead, Role, Signatures, Text
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_core.reports.score_formulas import score_format, write_scores
from eduamvm_core.sheets.addresses import letters
from eduamvm_core.sheets.formats.xlsx.styled import Formula, StyledSheet, styled_workbook

_LINE = 15  # points of height
_NARROWEST, _WIDEST, _PAGE = 6, 36, 95  # characters
_BOXED = {"border": 1, "border_color": "#BBBBBB", "text_wrap": True, "valign": "top"}
_HEADED = _BOXED | {"bold": True, "bg_color": "#EEEEEE"}
_LOOKS: dict[Role, dict[str, object]] = {
    Role.CENTRED_TITLE: {"bold": True, "font_size": 14, "align": "center"},
    Role.CENTRED: {"align": "center"},
    Role.LEAD: {"bold": True},
    Role.SUBHEADING: {"bold": True},
    Role.NOTE: {"font_size": 8, "font_color": "#666666"},
}


def write_workbook(file: BinaryIO, blocks: Sequence[Block], words: AwardWords, size: str, progress: Progress) -> None:
    """Write the decision's blocks, with each score linked to the formulas that give it."""
    with styled_workbook(file, list(map(str, DECISION_SHEETS))) as (front, scores, scales):
        letter = _Letter(front, blocks, write_scores(scores, scales, words, progress), score_format(words))
        for block in blocks:
            letter.add(block)
        for sheet in (front, scores, scales):
            sheet.set_page(size, headed=sheet is scores)


class _Letter:
    """Lays blocks down one sheet. A table's figures keep to the right, and its last text takes the spare columns."""

    def __init__(self, sheet: StyledSheet, blocks: Sequence[Block], scores: Mapping[int, Formula], shown: str) -> None:
        self._sheet, self._scores, self._score_format, self._row = sheet, scores, shown, 0
        tables = [block for block in blocks if isinstance(block, ResultTable)]
        self._count = max([3, *(len(table.headings) + self._indent(table) for table in tables)])
        widths = [_NARROWEST] * self._count
        for table in tables:
            for j, (first, last) in enumerate(self._spans(table)):
                if first == last:
                    longest = max(map(len, [*table.headings[j].split(), *(line[j] for line in table.rows)]), default=0)
                    widths[first] = max(widths[first], min(longest + 4, _WIDEST))
        spare = max(_PAGE - sum(widths), 0) / (self._count - 1)
        self._widths = [widths[0], *(width + spare for width in widths[1:])]
        sheet.set_widths(dict(enumerate(self._widths)))

    def add(self, block: Block) -> None:
        if isinstance(block, str):
            self._text(block)
        elif isinstance(block, Text):
            self._row += block.role is Role.SUBHEADING
            self._text(f"{'• ' * (block.role is Role.BULLET)}{block.words}", **_LOOKS.get(block.role, {}))
        elif isinstance(block, Letterhead):
            for i, line in enumerate(block.lines, 1):
                self._text(line, align="center", bold=i == 1, bottom=2 * (i == len(block.lines)))
            self._row += 1
        elif isinstance(block, Signatures):
            self._signatures(block)
        elif isinstance(block, ResultTable):
            self._table(block)

    def _text(self, text: str, **look: object) -> None:
        self._sheet.put_across(self._row, 0, self._count - 1, text, text_wrap=True, valign="top", **look)
        self._end_row([(text, 0, self._count - 1)], 6 * (look.get("font_size") == 14))

    def _end_row(self, texts: Sequence[tuple[str, int, int]], more: float = 0) -> None:
        lines = max(len(wrap(text, int(sum(self._widths[first : last + 1])))) for text, first, last in texts)
        self._sheet.set_height(self._row, max(lines, 1) * _LINE + more)
        self._row += 1

    @staticmethod
    def _indent(table: ResultTable) -> int:
        """The first column is narrow, for the lists' running numbers."""
        return int(not isinstance(table, AwardTable))

    def _spans(self, table: ResultTable) -> list[tuple[int, int]]:
        sizes = [1] * len(table.headings)
        sizes[0] += self._indent(table)
        sizes[max(table.text_columns - 1, 0)] += self._count - sum(sizes)
        return [(sum(sizes[:j]), sum(sizes[: j + 1]) - 1) for j in range(len(sizes))]

    def _table(self, table: ResultTable) -> None:
        self._row += 1
        if table.title:
            self._text(table.title, bold=True)
        self._line(table, table.headings, {}, _HEADED)
        top, amount = self._row, table.amount if isinstance(table, AwardTable) else None
        sign = table.currency.replace('"', "") if isinstance(table, AwardTable) else ""
        money = f'"{sign}"' * bool(sign) + ("#,##0.00" if amount and amount % 1 else "#,##0")
        for i, line in enumerate(table.rows):
            figures: dict[int, tuple[float | Formula, str]] = {}
            if isinstance(table, AwardTable):
                figures = {0: (i + 1, "0"), table.text_columns: (self._scores[table.applicants[i]], self._score_format)}
                figures |= {} if amount is None else {len(line) - 1: (amount, money)}
            self._line(table, line, figures, _BOXED)
        if amount is not None:
            column = letters(self._count - 1)
            total = Formula(f"SUM({column}{top + 1}:{column}{self._row})", amount * len(table.rows))
            self._line(table, table.total, {len(table.total) - 1: (total, money)}, _HEADED)
        if table.caption:
            self._text(table.caption, **_LOOKS[Role.NOTE])

    def _line(
        self,
        table: ResultTable,
        texts: Sequence[str],
        figures: Mapping[int, tuple[float | Formula, str]],
        look: Mapping[str, object],
    ) -> None:
        spans = [(text, *span) for text, span in zip(texts, self._spans(table), strict=True)]
        for j, (text, first, last) in enumerate(spans):
            cell, shown = figures.get(j, (text, "@"))
            align = "left" if j < table.text_columns else "right"
            self._sheet.put_across(self._row, first, last, cell, num_format=shown, align=align, **look)
        self._end_row(spans)

    def _signatures(self, block: Signatures) -> None:
        self._row += 1
        self._text(block.when, align="right")
        half = sum(self._widths) / 2
        middle = min(range(1, self._count), key=lambda j: abs(sum(self._widths[:j]) - half))
        for pair in block.pairs():
            for person, span in zip(pair, ((0, middle - 1), (middle, self._count - 1)), strict=True):
                for down, text in zip((0, 4, 5), block.lines(person), strict=True):
                    self._sheet.put_across(self._row + down, *span, text, align="center", bold=down == 4)
            self._row += 7
