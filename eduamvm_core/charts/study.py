"""The uncertainty paper's Figure 2: a model's performance and its uncertainty against completeness."""

from __future__ import annotations

from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from eduamvm_core.base.messages import tr
from eduamvm_core.base.palette import LIGHT, Palette
from eduamvm_core.charts.figures import Draw, new_figure
from eduamvm_core.methods.registry import label
from eduamvm_core.study.aggregation import recommend, summed
from eduamvm_core.study.design import LEVELS
from eduamvm_core.study.models import Measure
from eduamvm_core.study.names import MEASURE_NAMES, model_name
from eduamvm_core.study.result import Context, Study

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BEST = 5  # as in the paper; ten lines cannot be told apart


def completeness_chart(study: Study, context: Context, measure: Measure, palette: Palette = LIGHT) -> Figure:
    from matplotlib.ticker import PercentFormatter

    completeness, medians = 1 - np.array(LEVELS), context.medians(measure)
    with new_figure(palette) as figure:
        title = tr("{measure}: {model}", measure=MEASURE_NAMES[measure], model=model_name(context))
        figure.suptitle(title, x=0.02, ha="left")
        axes = figure.add_subplot()
        styles = zip(cycle(palette.series), cycle("osD^vPX"))
        for place, (method, (colour, marker)) in enumerate(zip(_shown(study), styles, strict=False)):
            width, order = (1.1, 3) if place else (2.4, 4)
            own = medians[:, study.design.methods.index(method)]
            axes.plot(
                completeness, own, marker=marker, ms=4, c=colour, lw=width, zorder=order, label=str(label(method))
            )
        axes.axhline(context.baseline(measure), color=palette.text, lw=1, ls="--", label=tr("Undamaged"))
        axes.set_xticks(completeness)
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.ticklabel_format(axis="y", style="plain", useOffset=False)
        axes.set_xlabel(tr("Completeness of the training rows"))
        axes.grid(axis="y")
        figure.legend(loc="outside right center")
    return figure


def study_charts(study: Study) -> dict[str, Draw]:
    """Each context's two, by a name for its file."""
    charts: dict[str, Draw] = {}
    for context in study.contexts:
        table = f"table{study.scopes.index(context.scope) + 1}-" if len(study.scopes) > 1 else ""
        for measure in (study.measures[0], study.measures[-1]):
            name = f"{table}{context.model}-{'selected' if context.selected else 'all'}-{measure}"
            charts[name] = partial(completeness_chart, study, context, measure)
    return charts


def _shown(study: Study) -> list[str]:
    """The recommended method, the next best, and the mean to compare with: the same colours in every chart."""
    ranked = [name for name, _ in study.ranked(summed(study.contexts, study.measures[0]))]
    best = list(dict.fromkeys([recommend(study).method, *ranked]))[:_BEST]
    return best + [name for name in ranked if name == "mean" and name not in best]
