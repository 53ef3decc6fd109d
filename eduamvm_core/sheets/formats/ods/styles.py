"""An OpenDocument's cell styles: what they show, and highlighted copies of them."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import count

from lxml import etree

from eduamvm_core.sheets.changes import HIGHLIGHT
from eduamvm_core.sheets.formats.ods.markup import child, tag
from eduamvm_core.sheets.formats.package import Element
from eduamvm_core.sheets.grid import Look

_NAME, _PARENT, _FAMILY = tag("style:name"), tag("style:parent-style-name"), tag("style:family")
_DATA_STYLE, _BACKGROUND = tag("style:data-style-name"), tag("fo:background-color")
_CELL_PROPERTIES = tag("style:table-cell-properties")
_NUMBER_STYLES = [tag(f"number:{kind}-style") for kind in ("number", "percentage", "currency", "text")]


class OdsStyles:
    """The styles of a document, and those that a save adds."""

    def __init__(self) -> None:
        self._cell_styles: dict[str, Element] = {}
        self._automatic: set[str] = set()
        self._formats: dict[str, str] = {}  # by the name of the data style
        self._taken: set[str] = set()
        self._names = map("amvm{}".format, count(1))
        self._variants: dict[tuple[str, Look], str] = {}
        self.hidden_tables: set[str] = set()
        self.added = etree.Element("added")

    def learn(self, styles: Element) -> None:
        """Take in a list of styles."""
        for style in styles.iterchildren(tag("style:style"), *_NUMBER_STYLES):
            name = style.get(_NAME, "")
            self._taken.add(name)
            if style.tag in _NUMBER_STYLES:
                # With a style for negative numbers, that for the others is named in a map.
                mapped = [
                    self._formats.get(m.get(tag("style:apply-style-name"), "")) for m in style.iter(tag("style:map"))
                ]
                self._formats[name] = next(filter(None, mapped), _excel_format(style))
            elif style.get(_FAMILY) == "table-cell":
                self._cell_styles[name] = deepcopy(style)
                if styles.tag == tag("office:automatic-styles"):
                    self._automatic.add(name)
            elif any(properties.get(tag("table:display")) == "false" for properties in style):
                self.hidden_tables.add(name)

    def look(self, name: str) -> Look:
        """What a cell style shows."""
        lineage = list(self._lineage(name))
        data_style = next(filter(None, (style.get(_DATA_STYLE) for style in lineage)), "")
        colours = (p.get(_BACKGROUND) for style in lineage for p in style.iterchildren(_CELL_PROPERTIES))
        return Look(self._formats.get(data_style, ""), next(filter(None, colours), "").upper() == f"#{HIGHLIGHT}")

    def variant(self, name: str, look: Look) -> str:
        """A style that has this look, and is otherwise the same."""
        if (name, look) not in self._variants:
            old = self.look(name)
            self._variants[name, look] = name if look == old else self._restyled(name, old, look)
        return self._variants[name, look]

    def bold(self) -> str:
        """The name of a new style for headings."""
        style = self._derived("")
        child(style, "style:text-properties", {"fo:font-weight": "bold"})
        return style.get(_NAME, "")

    def column(self, characters: int) -> str:
        """The name of a new style for a column of this width."""
        style = child(self.added, "style:style", {"style:name": self._new_name(), "style:family": "table-column"})
        child(style, "style:table-column-properties", {"style:column-width": f"{characters * 2}mm"})
        return style.get(_NAME, "")

    def _restyled(self, name: str, old: Look, look: Look) -> str:
        style = self._derived(name)
        if look.number_format != old.number_format:
            style.attrib.pop(_DATA_STYLE, "")
            for data_style, code in self._formats.items():
                if code == look.number_format:
                    style.set(_DATA_STYLE, data_style)
                    break
        properties = style.find(_CELL_PROPERTIES)
        if properties is None:
            style.insert(0, properties := etree.Element(_CELL_PROPERTIES))
        properties.set(_BACKGROUND, f"#{HIGHLIGHT.lower()}" if look.highlighted else "transparent")
        return style.get(_NAME, "")

    def _derived(self, name: str) -> Element:
        """An automatic style cannot be a parent, so it is copied."""
        if name in self._automatic:
            self.added.append(style := deepcopy(self._cell_styles[name]))
        else:
            style = child(self.added, "style:style", {"style:family": "table-cell"})
            style.set(_PARENT, name or "Default")
        style.set(_NAME, self._new_name())
        return style

    def _new_name(self) -> str:
        return next(name for name in self._names if name not in self._taken)

    def _lineage(self, name: str) -> Iterator[Element]:
        seen = set()
        while name in self._cell_styles and name not in seen:
            seen.add(name)
            yield self._cell_styles[name]
            name = self._cell_styles[name].get(_PARENT, "")


def _excel_format(style: Element) -> str:
    code = ""
    for part in style:
        if part.tag == tag("number:number"):
            places, grouped = part.get(tag("number:decimal-places")), part.get(tag("number:grouping")) == "true"
            digits = "0" * min(max(int(part.get(tag("number:min-integer-digits"), 1)), 1), 30)
            if places is None and not grouped and len(style) == len(digits) == 1:
                return ""
            code += ("#,##0" if grouped else digits) + ("." + "0" * min(int(places or 0), 30)).rstrip(".")
        elif part.tag == tag("number:scientific-number"):
            code += "0.00E+00"
        elif part.tag == tag("number:text-content"):
            code += "@"
        elif text := (part.text or "").replace('"', ""):
            code += text if text.strip() == "%" and style.tag == tag("number:percentage-style") else f'"{text}"'
    return code if "0" in code or "@" in code else ""
