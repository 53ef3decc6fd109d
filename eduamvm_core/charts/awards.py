"""Scores and their ranges around the cut-off."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from eduamvm_core.awards.decision import Decision
from eduamvm_core.awards.ranking import Verdict
from eduamvm_core.charts.figures import new_figure
from eduamvm_core.messages import tr
from eduamvm_core.palette import LIGHT, Palette
from eduamvm_core.reports.awards import VERDICTS

_FEWEST, _MOST = 15, 90  # applicants on each side of the cut-off


def cut_off_chart(decision: Decision, group: int = 0, palette: Palette = LIGHT) -> Figure:
    ranking, places, name = decision.ranking, int(decision.rubric.places[group]), decision.rubric.groups[group]
    rows = ranking.order[(ranking.group[ranking.order] == group) & ~ranking.ineligible[ranking.order]]
    last = min(places, len(rows))
    in_doubt = np.flatnonzero(ranking.verdict[rows] == Verdict.DEPENDS)
    before, after = np.clip([last - in_doubt.min(initial=last) + 8, in_doubt.max(initial=0) - last + 8], _FEWEST, _MOST)
    rows = rows[max(last - before, 0) : last + after]
    looks = {
        Verdict.IN: (palette.good, "o"),
        Verdict.DEPENDS: (palette.series[4], "D"),
        Verdict.OUT: (palette.muted, "x"),
        Verdict.INCOMPLETE: (palette.series[3], "s"),
    }
    with new_figure(palette, (7.2, 3.4)) as figure:
        axes = figure.add_subplot()
        figure.suptitle(
            tr("Scores around the cut-off: {group}", group=name) if name else tr("Scores around the cut-off"),
            x=0.01,
            ha="left",
        )
        for verdict, (colour, marker) in looks.items():
            if len(own := rows[ranking.verdict[rows] == verdict]):
                ranks, face = ranking.rank[own], "none" if verdict is Verdict.INCOMPLETE else colour
                axes.vlines(ranks, ranking.low[own], ranking.high[own], color=colour, linewidth=1.2, alpha=0.55)
                axes.plot(ranks, ranking.score[own], marker, ms=4, color=colour, mfc=face, label=str(VERDICTS[verdict]))
        low, middle, high = ranking.cut_offs[group]
        if not np.isnan(middle):
            axes.axhspan(low, high, color=palette.accent, alpha=0.15, linewidth=0)
            axes.axhline(middle, color=palette.accent, linewidth=1, zorder=1, label=tr("Cut-off score"))
        axes.axvline(last + 0.5, color=palette.text, linewidth=0.9, linestyle="--", label=tr("Last place"))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_xlabel(tr("Rank. Where something is missing, a line spans the score 9 times in 10."))
        axes.set_ylabel(tr("Score"))
        axes.margins(x=0.015)
        axes.grid(axis="y")
        figure.legend(loc="outside right center")
    return figure
