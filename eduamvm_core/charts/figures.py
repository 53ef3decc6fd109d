"""The look that all charts share, and saving them."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import Formatter, PercentFormatter, ScalarFormatter

from eduamvm_core.errors import UserError
from eduamvm_core.messages import msg, with_local_marks
from eduamvm_core.palette import Palette
from eduamvm_core.sheets.atomic import write_atomically

FORMATS = ("png", "svg", "pdf")
_UNKNOWN_SCRIPT = r"Glyph \d+ .* missing from font|Matplotlib currently does not support \w+ natively"


@contextmanager
def new_figure(palette: Palette, size: tuple[float, float] = (6.4, 4.0)) -> Iterator[Figure]:
    """Draw inside the block: matplotlib reads the style when it makes each part."""
    # A letter that the font lacks is drawn as a box. That happens after the block, so the filter has to outlast it.
    warnings.filterwarnings("ignore", _UNKNOWN_SCRIPT)
    with rc_context(
        {
            "text.parse_math": False,  # users' headings hold dollar signs
            "font.size": 9,
            "text.color": palette.text,
            "figure.facecolor": palette.surface,
            "axes.facecolor": palette.surface,
            "axes.edgecolor": palette.line,
            "axes.labelcolor": palette.muted,
            "axes.titlelocation": "left",
            "axes.titlesize": 10.5,
            "axes.titleweight": "bold",
            "figure.titlesize": 10.5,
            "figure.titleweight": "bold",
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.axisbelow": True,
            "grid.color": palette.line,
            "xtick.color": palette.line,
            "ytick.color": palette.line,
            "xtick.labelcolor": palette.text,
            "ytick.labelcolor": palette.text,
            "legend.frameon": False,
        }
    ):
        figure = Figure(size, layout="constrained")
        yield figure
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if isinstance(numbers := axis.get_major_formatter(), ScalarFormatter | PercentFormatter):
            axis.set_major_formatter(_LocalTicks(numbers))


class _LocalTicks(Formatter):
    """matplotlib's own `use_locale` needs the locale to be installed, and misses percentages."""

    def __init__(self, english: Formatter) -> None:
        self._english = english

    def __call__(self, x: float, pos: int | None = None) -> str:
        return with_local_marks(self._english(x, pos))

    def set_locs(self, locs: list[float]) -> None:
        self._english.set_locs(locs)

    def get_offset(self) -> str:
        return with_local_marks(self._english.get_offset())


def save_figure(figure: Figure, path: Path) -> None:
    kind = path.suffix.lower().lstrip(".")
    if kind not in FORMATS:
        raise UserError(msg("A chart's name has to end in .png, .svg or .pdf."))
    with write_atomically(path) as file:
        figure.savefig(file, format=kind, dpi=200)


def save_in_every_format(figures: Mapping[str, Figure], folder: Path) -> None:
    for name, figure in figures.items():
        for kind in FORMATS:
            save_figure(figure, folder / f"{name}.{kind}")
