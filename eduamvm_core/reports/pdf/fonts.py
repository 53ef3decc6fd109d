"""The embedded font, and text made safe for it."""

import html
import re
import unicodedata
from functools import cache
from pathlib import Path

import matplotlib
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

REGULAR, BOLD = "DejaVuSans", "DejaVuSans-Bold"
STAND_IN = "□"
_AFTER_CURRENCY = re.compile(r"(?:(?<=Rp)|(?<=[$€£])) (?=\d)")


@cache
def load_fonts() -> frozenset[int]:
    """Register the regular and the bold font, and return the characters that both have."""
    folder = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
    regular, bold = (TTFont(name, str(folder / f"{name}.ttf")) for name in (REGULAR, BOLD))
    for font in (regular, bold):
        pdfmetrics.registerFont(font)
    return frozenset(regular.face.charToGlyph) & frozenset(bold.face.charToGlyph)


def printable(text: str) -> str:
    """Return a text on one line, with a stand-in for each letter that the font cannot print."""
    return "".join(map(_printed, unicodedata.normalize("NFC", " ".join(text.split()))))


def escaped(text: str) -> str:
    """Return a printable text as the XML that reportlab's paragraphs take."""
    return _AFTER_CURRENCY.sub("\N{NO-BREAK SPACE}", html.escape(printable(text), quote=False))


def width(text: str, size: float, font: str = REGULAR) -> float:
    """Measure a text as it will be printed, in points."""
    return float(pdfmetrics.stringWidth(printable(text), font, size))


@cache
def _printed(character: str) -> str:
    if unicodedata.category(character) in ("Cc", "Cf"):
        return ""
    # The font has Hebrew and Arabic letters, but they would come out backwards, as someone else's name.
    backwards = unicodedata.bidirectional(character) in ("R", "AL")
    return character if ord(character) in load_fonts() and ord(character) <= 0xFFFF and not backwards else STAND_IN
