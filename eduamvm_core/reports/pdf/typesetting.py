"""Blocks as pages. Everything wraps, so that no language and no heading can run off the paper."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from reportlab.lib.enums import TA_CENTER, TA_RIGHT
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import (
    BaseDocTemplate,
    CondPageBreak,
    Frame,
    HRFlowable,
    Image,
    KeepTogether,
    LongTable,
    PageTemplate,
    Paragraph,
    Spacer,
    Table,
)

from eduamvm_core import __version__
from eduamvm_core.base.messages import msg, spoken, tr
from eduamvm_core.base.palette import LIGHT
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.shortening import short
from eduamvm_core.reports.pdf.blocks import Block, Facts, Letterhead, Role, Signatures, Text
from eduamvm_core.reports.pdf.fonts import BOLD, REGULAR, STAND_IN, escaped, load_fonts, printable, width
from eduamvm_core.reports.result_table import ResultTable

_MARGIN, _PADDING = 50, 4  # in points
_PAGES = {"a4": A4, "letter": LETTER}
_FACT_SHARES = 0.24, 0.76
_ROOM_TO_SIGN = 46
_DPI = 200
_LONGEST_CELL = 500  # characters
_ROWS_MEASURED = 200


@dataclass(frozen=True)
class Pdf:
    """A finished PDF file's bytes, and its number of pages."""

    data: bytes
    pages: int


def typeset(
    blocks: Sequence[Block], title: str, paper: str, size: float = 9.5, progress: Progress = SILENT, kind: str = ""
) -> Pdf:
    """Set blocks as pages, with body text of `size` points and the title in each footer. `kind` is for the guard."""
    load_fonts()
    page = _PAGES[paper]
    across, down = page[0] - 2 * _MARGIN, page[1] - 2 * _MARGIN - 6
    setter, file, doing = _Setter(size, across), BytesIO(), msg("Writing the report")
    # The signatures share a page with the line above them, and with the small print below.
    last = next((i - 1 for i, block in enumerate(blocks) if i and isinstance(block, Signatures)), len(blocks))
    story = [part for block in progress.part(0, 0.8).over(blocks[:last], doing) for part in setter.parts(block)]
    if ending := [part for block in blocks[last:] for part in setter.parts(block)]:
        story.append(KeepTogether(ending))
    if setter.lacked_letters:
        story += setter.parts(Text(tr("□ stands for a letter that this report’s font cannot print."), Role.NOTE))

    def foot(canvas: Any, document: Any) -> None:
        progress.report(0.9, doing)
        canvas.setFont(REGULAR, 7)
        canvas.setFillColor(LIGHT.muted)
        canvas.drawString(_MARGIN, _MARGIN - 18, printable(short(title, 90)))
        canvas.drawRightString(_MARGIN + across, _MARGIN - 18, tr("Page {page}", page=document.page))

    frame = Frame(_MARGIN, _MARGIN, across, down, 0, 0, 0, 0)
    about = {"title": printable(title), "author": "", "subject": kind, "creator": f"EDU-AMVM {__version__}"}
    document = BaseDocTemplate(file, pagesize=page, initialFontName=REGULAR, lang=spoken().code, **about)
    document.addPageTemplates(PageTemplate(frames=[frame], onPage=foot))
    document.build(story)
    return Pdf(file.getvalue(), document.page)


class _Setter:
    def __init__(self, size: float, across: float) -> None:
        def style(scale: float, font: str = REGULAR, colour: str = LIGHT.text, **more: object) -> Any:
            own = {"fontName": font, "fontSize": size * scale, "leading": size * scale * 1.35, "textColor": colour}
            return ParagraphStyle("", bulletFontName=font, bulletFontSize=size, **own, **more)

        self.lacked_letters = False
        self._size, self._across = size, across
        self._body = style(1, spaceAfter=size / 2)
        self._roles = {
            Role.TITLE: style(1.9, BOLD, spaceAfter=size / 2),
            Role.HEADING: style(1.35, BOLD, LIGHT.accent, spaceBefore=1.4 * size, spaceAfter=size / 2),
            Role.SUBHEADING: style(1, BOLD, spaceBefore=size * 0.8, spaceAfter=size / 3),
            Role.CENTRED_TITLE: style(1.45, BOLD, alignment=TA_CENTER, spaceAfter=size / 3),
            Role.CENTRED: style(1.05, alignment=TA_CENTER, spaceAfter=size * 0.6),
            Role.LEAD: style(1.05, BOLD, spaceAfter=size / 2),
            Role.BULLET: style(1, leftIndent=12, spaceAfter=size / 4),
            Role.NOTE: style(0.85, colour=LIGHT.muted, spaceAfter=size / 2),
        }
        self._centred = {font: style(1, font, alignment=TA_CENTER) for font in (REGULAR, BOLD)}
        self._office = style(1.3, BOLD, alignment=TA_CENTER)
        self._cells = {
            (font, right): style(0.85, font, alignment=TA_RIGHT if right else 0)
            for font in (REGULAR, BOLD)
            for right in (False, True)
        }

    def parts(self, block: Block) -> Iterator[Any]:
        if isinstance(block, str):
            yield self._paragraph(block, self._body)
        elif isinstance(block, Text):
            if block.role in (Role.HEADING, Role.SUBHEADING):  # never alone at the foot of a page
                yield CondPageBreak(11 * self._size)
            yield self._paragraph(str(block.words), self._roles[block.role], "•" if block.role is Role.BULLET else None)
        elif isinstance(block, Facts):
            yield self._grid(list(block.pairs.items()), 2, headed=False)
        elif isinstance(block, ResultTable):
            yield from self._table(block)
        elif isinstance(block, Letterhead):
            for i, line in enumerate(block.lines):
                yield self._paragraph(line, self._centred[REGULAR] if i else self._office)
            yield HRFlowable("100%", 1.5, color=LIGHT.text, spaceBefore=self._size / 2, spaceAfter=self._size)
        elif isinstance(block, Signatures):
            yield from (Spacer(0, self._size), *self._signatures(block), Spacer(0, self._size))
        else:
            yield _picture(block, self._across)

    def _signatures(self, block: Signatures) -> Iterator[Any]:
        def line(texts: Iterable[str], font: str = REGULAR) -> list[Any]:
            return [self._paragraph(short(text, _LONGEST_CELL), self._centred[font]) for text in texts]

        look = [("FONTNAME", (0, 0), (-1, -1), REGULAR), ("VALIGN", (0, 0), (-1, -1), "TOP")]
        tight = [(f"{side}PADDING", (0, 0), (-1, -1), 0) for side in ("TOP", "BOTTOM")]
        for i, pair in enumerate(block.pairs()):
            roles, names, numbers = zip(*map(block.lines, pair), strict=True)
            room = [Spacer(0, _ROOM_TO_SIGN), ""]
            cells = [line(["", "" if i else block.when]), line(roles), room, line(names, BOLD), line(numbers)]
            yield Table(cells, [self._across / 2] * 2, style=look + tight, spaceBefore=self._size)

    def _table(self, table: ResultTable) -> Iterator[Any]:
        if table.title:
            yield CondPageBreak(8 * self._size)
            yield self._paragraph(table.title, self._roles[Role.SUBHEADING])
        lines = [table.headings, *table.rows, *filter(None, [table.total])]
        yield self._grid(lines, table.text_columns, headed=True, totalled=bool(table.total))
        # Paper has no hover, so the headings are explained below.
        explained = [f"{heading}: {meaning}" for heading, meaning in table.explanations.items()]
        if notes := " ".join(filter(None, [table.caption, *explained])):
            yield self._paragraph(notes, self._roles[Role.NOTE])

    def _grid(self, lines: Iterable[Sequence[str]], text_columns: int, headed: bool, totalled: bool = False) -> Any:
        texts = [[short(cell, _LONGEST_CELL) for cell in line] for line in lines]
        fonts = [[BOLD if (i if headed else j) == 0 else REGULAR for j in range(len(texts[0]))] for i in (0, 1)]
        bold = {0, len(texts) - 1} if totalled else {0}
        cells = [
            [
                self._paragraph(text, self._cells[fonts[i not in bold][j], j >= text_columns])
                for j, text in enumerate(line)
            ]
            for i, line in enumerate(texts)
        ]
        look = [
            ("FONTNAME", (0, 0), (-1, -1), REGULAR),
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("LINEBELOW", (0, 0), (-1, -1), 0.4, LIGHT.line),
            *((f"{side}PADDING", (0, 0), (-1, -1), _PADDING) for side in ("LEFT", "RIGHT")),
            *((f"{side}PADDING", (0, 0), (-1, -1), self._size / 4) for side in ("TOP", "BOTTOM")),
            *([("BACKGROUND", (0, 0), (-1, 0), LIGHT.window)] if headed else []),
            *([("BACKGROUND", (0, -1), (-1, -1), LIGHT.window), ("NOSPLIT", (0, -2), (-1, -1))] if totalled else []),
        ]
        widths = [share * self._across for share in _FACT_SHARES]
        if headed:
            measured = [*texts[:_ROWS_MEASURED], texts[-1]]
            widths = _column_widths(measured, fonts, 0.85 * self._size, self._across, totalled)
        return LongTable(cells, widths, style=look, repeatRows=int(headed), spaceAfter=self._size / 2)

    def _paragraph(self, text: str, style: Any, bullet: str | None = None) -> Any:
        markup = escaped(text)
        self.lacked_letters |= markup.count(STAND_IN) > text.count(STAND_IN)
        return Paragraph(markup, style, bullet)


def _column_widths(
    texts: list[list[str]], fonts: list[list[str]], size: float, across: float, totalled: bool
) -> list[float]:
    """Each column gets its longest word. The rest of the room goes first to those that need little to fit one line."""

    def widest(j: int, whole: bool) -> float:
        pieces = ((i, part) for i, line in enumerate(texts) for part in ([line[j]] if whole else line[j].split()))
        bold = {0, len(texts) - 1} if totalled else {0}
        return max((width(part, size, fonts[i not in bold][j]) for i, part in pieces), default=0) + 2 * _PADDING + 1

    least, most = (np.array([widest(j, whole) for j in range(len(texts[0]))]) for whole in (False, True))
    if most.sum() <= across:
        return list(map(float, most * across / most.sum()))
    caps = np.arange(across, 0, -1)[:, None]
    if least.sum() > across:  # the longest words have to break
        tries = np.minimum(least, caps)
    else:
        tries = np.maximum(least, np.minimum(most, caps * np.sqrt(np.minimum(most / across, 1.5))))
    widths = tries[np.argmax(tries.sum(axis=1) <= across)]
    return list(map(float, widths * across / widths.sum()))


def _picture(figure: Figure, room: float) -> Any:
    file, (across, down) = BytesIO(), figure.get_size_inches()
    figure.savefig(file, format="png", dpi=_DPI)
    file.seek(0)
    scale = min(room / across, 72 * 0.95)
    image = Image(file, across * scale, down * scale, mask=None)
    image.spaceBefore = image.spaceAfter = 6
    return image
