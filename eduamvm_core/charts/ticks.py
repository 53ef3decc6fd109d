"""Numbers along an axis, with the marks of the user's language."""

from matplotlib.figure import Figure
from matplotlib.ticker import Formatter, PercentFormatter, ScalarFormatter

from eduamvm_core.base.messages import with_local_marks


def localise_ticks(figure: Figure) -> None:
    """Make a figure's axes write numbers with the marks of the user's language."""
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
