"""The map of the blanks, their patterns and predictors, and known against filled values."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import fill
from typing import TYPE_CHECKING

import numpy as np

from eduamvm_core.base.messages import figure as number
from eduamvm_core.base.messages import tr
from eduamvm_core.base.palette import LIGHT, Palette
from eduamvm_core.base.shortening import short_labels
from eduamvm_core.charts.figures import new_figure
from eduamvm_core.diagnostics.diagnosis import Diagnosis
from eduamvm_core.diagnostics.distributions import KnownAndFilled

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_WIDTH = 7.2
_MOST_COLUMNS, _MOST_LINKS, _ACROSS = 16, 5, 2


def map_chart(diagnosis: Diagnosis, palette: Palette = LIGHT) -> Figure:
    """Draw where in the sheet the blanks lie."""
    from matplotlib.colors import to_rgb
    from matplotlib.patches import Patch

    cells, blanks = diagnosis.map, diagnosis.blanks
    columns = sorted(sorted(blanks, key=lambda j: -blanks[j])[:_MOST_COLUMNS])
    colours = {tr("Not blank"): palette.line, tr("Blank"): palette.series[1], tr("Does not apply"): palette.series[0]}
    blank, exempt = cells.blank[columns], cells.not_applicable[columns]
    picture = np.stack([1 - blank - exempt, blank, exempt], axis=2) @ np.array(list(map(to_rgb, colours.values())))
    title = tr("Where the blanks are")
    if len(columns) < len(blanks):
        title = tr("Where the blanks are: the {count} columns with most", count=len(columns))
    with new_figure(palette, (_WIDTH, 1.3 + 0.2 * len(columns))) as figure:
        figure.suptitle(title, x=0.01, ha="left")
        axes = figure.add_subplot()
        axes.imshow(picture.clip(0, 1), aspect="auto", interpolation="nearest")
        axes.hlines(np.arange(len(columns) - 1) + 0.5, *axes.get_xlim(), color=palette.surface, linewidth=2)
        _name_rows(axes, [diagnosis.names[j] for j in columns])
        ticks = np.unique(np.linspace(0, len(cells.first_rows) - 1, 5).astype(int))
        axes.set_xticks(ticks, [cells.first_rows[tick] for tick in ticks])
        banded = len(cells.first_rows) < diagnosis.rows
        axes.set_xlabel(tr("Row. A stronger colour means more blanks.") if banded else tr("Row"))
        keys = [Patch(color=colour, label=name) for name, colour in colours.items()]
        figure.legend(handles=keys[: 3 if exempt.any() else 2], loc="outside lower center", ncols=3)
    return figure


def patterns_chart(diagnosis: Diagnosis, palette: Palette = LIGHT) -> Figure:
    """Draw the commonest sets of columns that are blank together."""
    patterns = diagnosis.patterns
    columns = sorted(list(dict.fromkeys(j for pattern in patterns for j in pattern.columns))[:_MOST_COLUMNS])
    blank = np.array([[j in pattern.columns for pattern in patterns] for j in columns])
    with new_figure(palette, (_WIDTH, 1.9 + 0.2 * len(columns))) as figure:
        figure.suptitle(tr("The commonest patterns"), x=0.01, ha="left")
        top, axes = figure.subplots(2, sharex=True, height_ratios=(4, len(columns) + 1))
        sizes = [pattern.rows for pattern in patterns]
        top.bar_label(top.bar(range(len(sizes)), sizes, 0.6, color=palette.series[0]), list(map(number, sizes)), size=8)
        top.set_ylim(0, 1.45 * max(sizes))
        top.set_axis_off()
        for cells, colour, size in ((~blank, palette.line, 14), (blank, palette.series[1], 42)):
            axes.scatter(*np.nonzero(cells)[::-1], size, color=colour)
        _name_rows(axes, [diagnosis.names[j] for j in columns])
        axes.set_xticks([])
        axes.set_xlim(-0.6, max(len(patterns), 5) - 0.4)
        axes.set_xlabel(tr("Bars count applicants. Large dots are their blanks."), loc="right")
    return figure


def links_chart(diagnosis: Diagnosis, palette: Palette = LIGHT) -> Figure:
    """Draw the share of blanks inside and outside each group that predicts them."""
    clearest = {link.column: link for link in reversed(diagnosis.links or ())}
    links = [link for link in diagnosis.links or () if clearest[link.column] is link][:_MOST_LINKS]
    bars = (
        (tr("Blank there"), [link.share for link in links], palette.series[1]),
        (tr("Blank elsewhere"), [link.share_elsewhere for link in links], palette.muted),
    )
    with new_figure(palette, (_WIDTH, 0.9 + 0.6 * len(links))) as figure:
        figure.suptitle(tr("Which columns predict a blank"), x=0.01, ha="left")
        axes = figure.add_subplot()
        for i, (name, shares, colour) in enumerate(bars):
            drawn = axes.barh(np.arange(len(links)) + 0.36 * (i - 0.5), shares, 0.34, color=colour, label=name)
            axes.bar_label(drawn, [number(share, ".0%") for share in shares], padding=3, size=8)
        _name_rows(axes, [diagnosis.names[link.column] for link in links])
        groups = [fill(tr("where {group}", group=link.group), 44, max_lines=2, placeholder="…") for link in links]
        labels = short_labels(diagnosis.names, 44)
        names = [f"{labels[link.column]}\n{group}" for link, group in zip(links, groups, strict=True)]
        axes.set_yticks(range(len(links)), names)
        axes.set_xticks([])
        axes.margins(x=0.18)
        figure.legend(loc="outside lower center", ncols=2)
    return figure


def distributions_chart(comparisons: Sequence[KnownAndFilled], palette: Palette = LIGHT) -> Figure:
    """Draw each column's filled values over its known ones."""
    across = min(len(comparisons), _ACROSS)
    down = -(-len(comparisons) // across)
    with new_figure(palette, (_WIDTH, 0.7 + 1.7 * down)) as figure:
        figure.suptitle(tr("Known against filled values"), x=0.01, ha="left")
        titles = short_labels([comparison.name for comparison in comparisons], 66 // across)
        for i, (comparison, title) in enumerate(zip(comparisons, titles, strict=True), 1):
            axes = figure.add_subplot(down, across, i)
            axes.set_title(title, size=9, weight="normal")
            (_draw_levels if comparison.levels else _draw_numbers)(axes, comparison, palette, 4 if across > 1 else 5)
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def _draw_numbers(axes: Axes, comparison: KnownAndFilled, palette: Palette, ticks: int) -> None:
    from matplotlib.ticker import FuncFormatter, MaxNLocator

    known, filled, edges = comparison.known.shares, comparison.filled.shares, comparison.edges
    axes.stairs(known, edges, fill=True, color=palette.series[0], alpha=0.45, label=tr("Known"))
    axes.stairs(filled, edges, color=palette.series[1], linewidth=1.8, label=tr("Filled"))
    ticks -= len(comparison.reading.show(float(edges[-1]))) > 9  # sums of money need more room
    axes.xaxis.set_major_locator(MaxNLocator(ticks, steps=(1, 2, 5, 10), integer=comparison.reading.decimals <= 0))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: comparison.reading.show(float(value))))
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=(1, 2, 5, 10)))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda share, _: number(share, ".0%")))
    axes.tick_params(labelsize=8)
    axes.grid(axis="y")


def _draw_levels(axes: Axes, comparison: KnownAndFilled, palette: Palette, ticks: int) -> None:
    from matplotlib.ticker import FuncFormatter, MaxNLocator

    known, filled = comparison.known.shares, comparison.filled.shares
    places = np.arange(len(known))
    axes.barh(places - 0.2, known, 0.38, color=palette.series[0], alpha=0.45, label=tr("Known"))
    axes.barh(places + 0.2, filled, 0.38, color=palette.series[1], label=tr("Filled"))
    names = [*map(comparison.reading.show, comparison.levels), tr("the rest")][: len(known)]
    _name_rows(axes, short_labels(names, 4 * ticks))
    axes.xaxis.set_major_locator(MaxNLocator(ticks, steps=(1, 2, 5, 10)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda share, _: number(share, ".0%")))
    axes.tick_params(labelsize=8)
    axes.grid(axis="x")


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), short_labels(names, 26), size=8)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines[:].set_visible(False)
