"""Scores and their ranges around the cut-off."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from eduamvm_core.awards.decision import Decision
from eduamvm_core.awards.ranking import VERDICTS, Verdict
from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.messages import tr
from eduamvm_core.base.palette import LIGHT, Palette
from eduamvm_core.charts.figures import new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_EACH_SIDE = 15  # of the cut-off, at least
_MOST = 160


@dataclass(frozen=True, eq=False)
class AroundCutOff:
    """The few applicants whom the chart shows."""

    group: str
    last: int  # the rank of the last award
    step: int  # one applicant in so many is shown
    cut_off: Floats  # low end, middle and high end
    ranks: Ints
    verdicts: Ints
    scores: Floats  # (applicant, low end, expected and high end)


def around_cut_off(decision: Decision, group: int) -> AroundCutOff:
    """Choose the applicants to show: all whose verdict is open, and a few on each side."""
    ranking, places, name = decision.ranking, int(decision.rules.places[group]), decision.rules.groups[group]
    rows = ranking.of_group(group)
    rows = rows[~ranking.ineligible[rows] & ~decision.draws.absent[rows] & (ranking.placed | ~ranking.excused)[rows]]
    last = min(places, len(rows))
    in_doubt = np.flatnonzero(np.isin(ranking.verdict[rows], (Verdict.DEPENDS, Verdict.PROVISIONAL, Verdict.TIED)))
    start, stop = in_doubt.min(initial=last) - _EACH_SIDE // 2, in_doubt.max(initial=last) + _EACH_SIDE // 2
    rows = rows[max(min(start, last - _EACH_SIDE), 0) : max(stop, last + _EACH_SIDE)]
    step = len(rows) // _MOST + 1
    rows = rows[::step]
    scores = np.column_stack([ranking.low[rows], ranking.score[rows], ranking.high[rows]])
    return AroundCutOff(name, last, step, ranking.cut_offs[group], ranking.rank[rows], ranking.verdict[rows], scores)


def cut_off_chart(shown: AroundCutOff, palette: Palette = LIGHT) -> Figure:
    """Draw each applicant's score and range against their rank, with the cut-off."""
    from matplotlib.ticker import MaxNLocator

    name, step = shown.group, shown.step
    looks = {
        Verdict.IN: (palette.good, "o"),
        Verdict.PROVISIONAL: (palette.series[1], "^"),
        Verdict.TIED: (palette.text, "P"),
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
            if (own := shown.verdicts == verdict).any():
                ranks, face = shown.ranks[own], "none" if verdict is Verdict.INCOMPLETE else colour
                lows, scores, highs = shown.scores[own].T
                axes.vlines(ranks, lows, highs, color=colour, linewidth=1.2, alpha=0.55)
                axes.plot(ranks, scores, marker, ms=4, color=colour, mfc=face, label=str(VERDICTS[verdict]))
        low, middle, high = shown.cut_off
        if not np.isnan(middle):
            axes.axhspan(low, high, color=palette.accent, alpha=0.15, linewidth=0)
            axes.axhline(middle, color=palette.accent, linewidth=1, zorder=1, label=tr("Cut-off score"))
        axes.axvline(shown.last + 0.5, color=palette.text, linewidth=0.9, linestyle="--", label=tr("Last award"))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        rank = tr("Rank") if step == 1 else tr("Rank (1 applicant in {step:,} is shown)", step=step)
        axes.set_xlabel(tr("{rank}. A line holds the true score 9 times in 10.", rank=rank))
        axes.set_ylabel(tr("Score"))
        axes.margins(x=0.015)
        axes.grid(axis="y")
        figure.legend(loc="outside right center")
    return figure
