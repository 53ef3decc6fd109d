"""The parts of a workbook, and the cells of its sheets."""

import posixpath
from collections.abc import Iterable
from functools import lru_cache
from itertools import compress
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from eduamvm_core.base.arrays import Bools
from eduamvm_core.base.messages import Message
from eduamvm_core.base.progress import READING, SILENT, Progress
from eduamvm_core.base.table import Mark
from eduamvm_core.sheets.addresses import Area, parse_area, position
from eduamvm_core.sheets.dates import is_date_format, to_iso
from eduamvm_core.sheets.formats.package import Element, Package, parse
from eduamvm_core.sheets.formats.xlsx.markup import Rows, SheetStream, attributes, hidden_rows, string_of, text_of
from eduamvm_core.sheets.formats.xlsx.strings import shared_strings
from eduamvm_core.sheets.formats.xlsx.styles import XlsxStyles
from eduamvm_core.sheets.grid import Batch, Grid, GridBuilder

CONTENT_TYPES = "[Content_Types].xml"
_NUMBER, _SHARED, _BOOLEAN, _ERROR, _DATE, _TEXT = range(6)
_TYPES = {"n": _NUMBER, "s": _SHARED, "b": _BOOLEAN, "e": _ERROR, "d": _DATE, "str": _TEXT, "inlineStr": _TEXT}
_MARKS = np.array([0, 0, Mark.BOOLEAN, Mark.ERROR, Mark.DATE, 0], np.uint8)


class PartLink(NamedTuple):
    """A part that another refers to."""

    kind: str  # such as worksheet or styles
    part: str


class XlsxBook:
    """An xlsx or xlsm workbook, whose sheets are read when they are asked for."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.part = workbook_part(package)
        self.root = package.tree(self.part)
        self.links = links(package, self.part)
        self.format = "xlsm" if b"macroEnabled.main" in package.read(CONTENT_TYPES) else "xlsx"
        entries = [(entry, self.links.get(link_id(entry))) for entry in self.root.iterfind("{*}sheets/{*}sheet")]
        self.sheet_parts = {
            entry.get("name", ""): link.part for entry, link in entries if link and link.kind == "worksheet"
        }
        self.sheets = tuple(self.sheet_parts)
        self.all_sheets = [entry.get("name", "") for entry, _ in entries]  # with those that hold only a chart
        self.hidden = frozenset(e.get("name", "") for e, _ in entries if e.get("state", "visible") != "visible")
        self.styles_part = self._linked("styles")
        no_styles = f'<styleSheet xmlns="{self.root.tag[1:].partition("}")[0]}"/>'
        self.styles = XlsxStyles(package.tree(self.styles_part) if self.styles_part else parse(no_styles))
        self._is_date = np.array([is_date_format(look.number_format) for look in self.styles.looks] + [False])
        self._from_1904 = any(e.get("date1904") in ("1", "true") for e in self.root.iterfind("{*}workbookPr"))
        self._strings: list[str] | None = None

    def stream(self, sheet: str, progress: Progress, doing: Message) -> SheetStream:
        """The rows of a sheet, as XML."""
        return SheetStream(self.package.blocks(self.sheet_parts[sheet], progress, doing))

    def grid(self, sheet: str, progress: Progress = SILENT, first_rows: int | None = None) -> Grid:
        self._load_strings(progress.cancel_only(0))
        builder = GridBuilder()
        stream = self.stream(sheet, progress, READING)
        for rows in stream:
            builder.add(self._batch(rows, builder))
            builder.result_areas += _result_areas(rows.formulas)
            builder.hidden += hidden_rows(rows)
            if first_rows and builder.row_count >= first_rows and not stream.tail:
                break
        else:
            merges = stream.surroundings().iterfind("{*}mergeCells/{*}mergeCell")
            builder.merges = [parse_area(merge.get("ref", "")) for merge in merges]
        return builder.finish(self.styles.looks, progress)

    def _linked(self, kind: str) -> str:
        return next((part for own, part in self.links.values() if own == kind and part in self.package), "")

    def _load_strings(self, progress: Progress) -> None:
        if self._strings is None:
            part = self._linked("sharedStrings")
            self._strings = shared_strings(self.package, part, progress) if part else []

    def _batch(self, rows: Rows, builder: GridBuilder) -> Batch:
        count = len(rows.values)
        styles, types = np.divmod(np.fromiter(map(_style_and_type, rows.attributes), int, count), len(_MARKS))
        styles = np.minimum(styles, len(self.styles.looks))
        held = np.fromiter(map(bool, rows.values), bool, count)
        numbers, codes = np.full(count, np.nan), np.full(count, -1, np.int32)
        marks = _MARKS[types] * held

        def values(which: Bools) -> Iterable[str]:
            return compress(rows.values, which.tolist()) if which.any() else ()  # type: ignore[arg-type]

        numeric, shared, boolean = (held & (types == kind) for kind in (_NUMBER, _SHARED, _BOOLEAN))
        written = held & (types > _BOOLEAN)
        numbers[numeric] = np.fromiter(map(float, values(numeric)), float)
        codes[shared] = builder.codes(map((self._strings or []).__getitem__, map(int, values(shared))))
        codes[boolean] = builder.codes("TRUE" if value in ("1", "true") else "FALSE" for value in values(boolean))
        codes[written] = builder.codes(map(text_of, values(written)))
        if any(rows.rich_texts):
            rich = np.fromiter(map(bool, rows.rich_texts), bool, count)
            codes[rich] = builder.codes(string_of(parse(xml)) for xml in rows.rich_texts if xml)
        if any(rows.formulas):
            marks[np.fromiter(map(bool, rows.formulas), bool, count)] |= Mark.FORMULA.value
        dated = np.flatnonzero(numeric & self._is_date[styles])
        dates = builder.codes(
            to_iso(days, self.styles.looks[style].number_format, self._from_1904) or ""
            for days, style in zip(numbers[dated].tolist(), styles[dated].tolist(), strict=True)
        )
        dated, dates = dated[dates >= 0], dates[dates >= 0]
        numbers[dated], codes[dated], marks[dated] = np.nan, dates, marks[dated] | Mark.DATE.value
        row_numbers = np.fromiter(map(int, rows.numbers), int, count)
        return Batch(
            row_numbers - 1, np.fromiter(map(position, rows.letters), int, count), numbers, codes, marks, styles
        )


def workbook_part(package: Package) -> str:
    """The name of the main part. Empty where the zip is no Office file."""
    return next((link.part for link in links(package, "").values() if link.kind == "officeDocument"), "")


def links_part(part: str) -> str:
    """The name of the part that lists what a part refers to."""
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def links(package: Package, part: str) -> dict[str, PartLink]:
    """The parts that a part refers to, by the ids that it uses for them."""
    if links_part(part) not in package:
        return {}
    return {
        entry.get("Id", ""): PartLink(
            entry.get("Type", "").rpartition("/")[2],
            posixpath.normpath(posixpath.join("/", posixpath.dirname(part), unquote(entry.get("Target", ""))))[1:],
        )
        for entry in package.tree(links_part(part))
    }


def link_id(entry: Element) -> str:
    """The id by which an element refers to a part."""
    return next((str(value) for name, value in entry.items() if str(name).endswith("}id")), "")


def result_area(formula: str) -> Area | None:
    """The cells that an array formula or a data table fills: all but the first hold no formula of their own."""
    if ' t="array"' not in formula and ' t="dataTable"' not in formula:
        return None
    area = attributes(formula.partition(">")[0]).get("ref")
    return parse_area(area) if area else None


def _result_areas(formulas: list[str | None]) -> list[Area]:
    return [area for area in map(result_area, filter(None, formulas)) if area and area[:2] != area[2:]]


@lru_cache(4096)
def _style_and_type(xml: str) -> int:
    found = attributes(xml)
    return abs(int(found.get("s") or 0)) * len(_MARKS) + _TYPES[found.get("t", "n")]
