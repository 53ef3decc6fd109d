"""The look that all charts share, and turning them into pictures and files.

matplotlib is imported only on drawing, here and in every chart, so that the window can name a chart without loading it.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from eduamvm_core.base.arrays import Ints
from eduamvm_core.base.palette import Palette
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.sheets.atomic import write_atomically

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Draw = Callable[[Palette], "Figure"]

_UNKNOWN_SCRIPT = r"Glyph \d+ .* missing from font|Matplotlib currently does not support \w+ natively"


@contextmanager
def new_figure(palette: Palette, size: tuple[float, float] = (6.4, 4.0)) -> Iterator[Figure]:
    """Draw inside the block: matplotlib reads the style when it makes each part."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    from eduamvm_core.charts.ticks import localise_ticks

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
    localise_ticks(figure)


def picture_of(
    draw: Draw, palette: Palette, size: tuple[int, int], scale: float, progress: Progress = SILENT
) -> tuple[Ints, str]:
    """Its RGBA pixels and its title, for a screen with `scale` pixels to each point of `size`."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    figure = draw(palette)
    figure.set_size_inches(size[0] / figure.dpi, size[1] / figure.dpi)
    figure.set_dpi(figure.dpi * scale)
    pixels, (width, height) = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    return np.frombuffer(pixels, np.uint8).reshape(height, width, 4), figure.get_suptitle()


def save_figure(figure: Figure, path: Path) -> None:
    """Write a figure in the format that the name's ending says."""
    with write_atomically(path) as file:
        figure.savefig(file, format=path.suffix.lower().lstrip("."), dpi=200)
