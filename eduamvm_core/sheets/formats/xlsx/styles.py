"""A workbook's cell styles: what they show, and copies of them that differ in one thing."""

from collections.abc import Hashable
from copy import deepcopy
from functools import cache

from lxml import etree

from eduamvm_core.sheets.changes import HIGHLIGHT
from eduamvm_core.sheets.formats.package import Element
from eduamvm_core.sheets.grid import Look

# The formats that a workbook names by number alone (ECMA-376 part 1, 18.8.30). East Asian dates count as dates.
_BUILT_IN = {
    **{0: "", 1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?"},
    **{5: "$#,##0_);($#,##0)", 6: "$#,##0_);[Red]($#,##0)"},
    **{7: "$#,##0.00_);($#,##0.00)", 8: "$#,##0.00_);[Red]($#,##0.00)"},
    **{13: "# ??/??", 14: "mm-dd-yy", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM"},
    **{19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "m/d/yy h:mm", 37: "#,##0 ;(#,##0)"},
    **{38: "#,##0 ;[Red](#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;[Red](#,##0.00)"},
    **{41: "_(* #,##0_)", 42: "_($* #,##0_)", 43: "_(* #,##0.00_)", 44: "_($* #,##0.00_)"},
    **{45: "mm:ss", 46: "[h]:mm:ss", 47: "mmss.0", 48: "##0.0E+0", 49: "@"},
    **dict.fromkeys([*range(27, 37), *range(50, 59)], "yyyy/m/d"),
}
_FIRST_CUSTOM = 164
# The lists of a style sheet in their required order, each with what it must at least hold.
_LISTS = {
    "numFmts": [],
    "fonts": ["font"],
    "fills": ["fill", "fill"],
    "borders": ["border"],
    "cellStyleXfs": ["xf"],
    "cellXfs": ["xf"],
}


class XlsxStyles:
    """The cell styles of a workbook, to which a save adds."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self._formats = _BUILT_IN | {
            int(entry.get("numFmtId", 0)): "" if (code := entry.get("formatCode", "")).lower() == "general" else code
            for entry in root.iterfind("{*}numFmts/{*}numFmt")
        }
        yellow = {
            str(i)
            for i, fill in enumerate(root.iterfind("{*}fills/{*}fill"))
            if any(colour.get("rgb", "").upper().endswith(HIGHLIGHT) for colour in fill.iter("{*}fgColor"))
        }
        self.looks = [
            Look(self._formats.get(int(style.get("numFmtId", 0)), ""), style.get("fillId") in yellow)
            for style in root.iterfind("{*}cellXfs/{*}xf")
        ] or [Look()]
        self._variants: dict[tuple[int, Look], int] = {}
        self._entries = cache(lambda name: list(self._list(name)))  # lxml finds a child only by walking to it
        self._places: dict[str, dict[Hashable, int]] = {}

    def look(self, style: int) -> Look:
        """What a style shows."""
        return self.looks[style] if style < len(self.looks) else Look()

    def variant(self, style: int, look: Look) -> int:
        """A style that has this look, and is otherwise the same."""
        if (style, look) not in self._variants:
            old = self.look(style)
            copy = deepcopy(self._entries("cellXfs")[style if style < len(self.looks) else 0])
            if look.highlighted != old.highlighted:
                copy.attrib.update({"fillId": str(self._highlight() if look.highlighted else 0), "applyFill": "1"})
            if look.number_format != old.number_format:
                copy.attrib.update({"numFmtId": str(self._format_id(look.number_format)), "applyNumberFormat": "1"})
            self._variants[style, look] = style if look == old else self._index("cellXfs", copy)
        return self._variants[style, look]

    def bold(self) -> int:
        """A style for headings."""
        font, style = deepcopy(self._list("fonts")[0]), deepcopy(self._list("cellXfs")[0])
        if font.find("{*}b") is None:
            font.insert(0, self._new("b"))
        style.attrib.update({"fontId": str(self._index("fonts", font)), "applyFont": "1"})
        return self._index("cellXfs", style)

    def _highlight(self) -> int:
        fill, pattern = self._new("fill"), self._new("patternFill", patternType="solid")
        pattern.extend([self._new("fgColor", rgb=f"FF{HIGHLIGHT}"), self._new("bgColor", indexed="64")])
        fill.append(pattern)
        return self._index("fills", fill)

    def _format_id(self, code: str) -> int:
        known = next((number for number, own in self._formats.items() if own == code), None)
        if known is not None:
            return known
        number = max(_FIRST_CUSTOM, max(self._formats) + 1)
        self._formats[number] = code
        self._index("numFmts", self._new("numFmt", numFmtId=str(number), formatCode=code))
        return number

    def _index(self, name: str, entry: Element) -> int:
        """The place of such an entry in a list, added if need be, so that saving again adds nothing."""
        entries = self._entries(name)
        if name not in self._places:
            self._places[name] = {_content(known): i for i, known in reversed(list(enumerate(entries)))}
        place = self._places[name].setdefault(_content(entry), len(entries))
        if place == len(entries):
            parent = self.root.findall(f"{{*}}{name}")[0]
            parent.append(entry)
            entries.append(entry)
            parent.set("count", str(len(entries)))
        return place

    def _list(self, wanted: str) -> Element:
        place = 0
        for name, least in _LISTS.items():
            entries = self.root.find(f"{{*}}{name}")
            if entries is None and (least or name == wanted):
                self.root.insert(place, entries := self._new(name))
            if entries is not None:
                entries.extend([self._least(tag) for tag in least[len(entries) :]])
                place = self.root.index(entries) + 1
        return self.root.findall(f"{{*}}{wanted}")[0]

    def _least(self, tag: str) -> Element:
        entry = self._new(tag)
        if tag == "fill":
            entry.append(self._new("patternFill", patternType="none"))
        return entry

    def _new(self, tag: str, **attributes: str) -> Element:
        return etree.Element(etree.QName(etree.QName(self.root).namespace, tag), attributes)


def _content(entry: Element) -> Hashable:
    return tuple((element.tag, frozenset(element.items())) for element in entry.iter())
