"""The EDU-AMVM paper's Figures 3 and 4."""

from __future__ import annotations

from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from eduamvm_core.base.messages import tr, with_local_marks
from eduamvm_core.base.palette import LIGHT, Palette
from eduamvm_core.charts.figures import new_figure
from eduamvm_core.evaluation.result import RMSE, Evaluation
from eduamvm_core.methods.registry import label
from eduamvm_core.settings import Strategy

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def degradation_chart(evaluation: Evaluation, palette: Palette = LIGHT) -> Figure:
    """Draw how each method's error changes from few gaps to many."""
    from matplotlib.ticker import PercentFormatter

    methods, change, (low, high) = evaluation.design.methods, evaluation.change(), evaluation.change_spread()
    places = np.arange(len(methods))
    with new_figure(palette) as figure:
        figure.suptitle(tr("How the error changes from few gaps to many"), x=0.02, ha="left")
        axes = figure.add_subplot()
        axes.barh(places, change, 0.62, color=palette.series)
        axes.hlines(places, low, high, color=palette.text, linewidth=1)
        axes.axvline(0, color=palette.muted, linewidth=0.8)
        for place, end in zip(places, np.maximum(np.maximum(high, change), 0), strict=True):
            words = with_local_marks(f"{change[place]:+.1f}%")
            axes.annotate(words, (end, place), (5, 0), textcoords="offset points", va="center")
        # A poor method changes little too, so the errors themselves stand beside the change.
        errors = axes.secondary_yaxis("right")
        pairs = evaluation.pooled()[..., RMSE].T
        errors.set_yticks(places, [with_local_marks(f"{few:.2f} → {many:.2f}") for few, many in pairs])
        errors.set_ylabel(tr("RMSE, lower is better"))
        axes.set_yticks(places, [str(label(method)) for method in methods])
        axes.xaxis.set_major_formatter(PercentFormatter())
        axes.set_xlabel(tr("Change in RMSE. Lines span the middle 80% of the repeats."))
        axes.use_sticky_edges = False
        axes.margins(x=0.32)
        axes.invert_yaxis()
        axes.grid(axis="x")
    return figure


def radar_chart(evaluation: Evaluation, palette: Palette = LIGHT) -> Figure:
    """Draw each method's three errors with many gaps as a triangle."""
    errors = evaluation.pooled()[-1]
    scaled = np.nan_to_num(errors / np.fmax(errors.max(axis=0), 1e-12))
    angles = np.pi / 2 - np.arange(4) * 2 * np.pi / 3
    with new_figure(palette) as figure:
        figure.suptitle(tr("Errors with many gaps: a smaller triangle is better"), x=0.02, ha="left")
        axes = figure.add_subplot(aspect="equal")
        axes.set_axis_off()
        x, y = np.cos(angles), np.sin(angles)
        for step in (0.25, 0.5, 0.75, 1):
            axes.plot(step * x, step * y, color=palette.line, linewidth=0.8)
        for step in (0.5, 1):
            axes.text(
                0, -0.02 - step / 2, with_local_marks(f"{step:g}"), ha="center", va="top", size=7, color=palette.muted
            )
        names = ("RMSE", "MAE", tr("MAPE (none)") if np.isnan(errors[:, 2]).all() else "MAPE")
        for name, tip_x, tip_y in zip(names, x, y, strict=False):
            axes.plot([0, tip_x], [0, tip_y], color=palette.line, linewidth=0.8)
            axes.text(tip_x, tip_y + np.sign(tip_y) * 0.09, name, ha="center", va="center")
        styles = zip(cycle(palette.series), cycle("osD^vPX"))
        for method, sizes, (colour, marker) in zip(evaluation.design.methods, scaled, styles, strict=False):
            ring, leading = np.append(sizes, sizes[0]), method in tuple(Strategy)
            width, order = (2.2, 4) if leading else (1, 3)
            axes.plot(
                ring * x, ring * y, marker=marker, ms=4, color=colour, lw=width, zorder=order, label=str(label(method))
            )
            if method == Strategy.TESTED:
                axes.fill(ring * x, ring * y, color=colour, alpha=0.12)
        axes.margins(0.08)
        figure.legend(loc="outside right center")
        figure.supxlabel(tr("Each measure is scaled so that the worst method has 1."), size=9, color=palette.muted)
    return figure


EVALUATION_CHARTS = {"degradation": degradation_chart, "radar": radar_chart}
