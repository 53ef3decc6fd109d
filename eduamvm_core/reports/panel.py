"""A panel of reviewers in words: who leans which way, and whom to read once more."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from eduamvm_core.awards.readings import chances_of_turning
from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.messages import figure, listing, plural, tr
from eduamvm_core.dataset.identity import Identity
from eduamvm_core.dataset.panel import PanelFit, fit_panel
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.reports.awards import NONE, AwardWords
from eduamvm_core.reports.questions import row_data
from eduamvm_core.reports.result_table import Lines, ResultTable
from eduamvm_core.settings import Panel

_WORTH_A_READING = 0.1  # the chance that it changes an outcome
_TOO_UNSURE = 0.5  # a lean's standard error, in deviations of one mark, from which it rests on a few applicants
_SURE = 2  # standard errors


def lean_table(profile: Profile, fit: PanelFit) -> ResultTable:
    """Each reviewer's lean, under the sentence that sums them up."""
    names = [profile.columns[j].label for j in fit.columns]
    read = np.count_nonzero(~np.isnan(fit.marks), axis=0)
    rows = [
        [name, figure(count, ","), _mark(np.nansum(marks) / count if count else np.nan), _lean(lean, error)]
        for name, count, marks, lean, error in zip(names, read, fit.marks.T, fit.leans, fit.lean_errors, strict=True)
    ]
    headings = [tr("Reviewer"), tr("Applicants read"), tr("Average mark"), tr("Lean")]
    about = tr("How far above the other reviewers this one marks the same applicants. It is taken out of each mark.")
    return ResultTable(_summary(names, fit), headings, rows, 1, _doubts(names, fit, read), {headings[-1]: about})


def score_table(identity: Identity, fit: PanelFit, rows: Ints) -> ResultTable:
    """Some applicants' panel scores beside their plain averages."""
    figures = fit.readings, fit.averages, fit.scores

    def line(row: int) -> list[str]:
        readings, average, score = (each[row] for each in figures)
        return [identity.label(row), str(readings), _mark(average), _mark(score)]

    headings = [tr("Applicant"), tr("Readings"), tr("Plain average"), tr("Panel score")]
    return ResultTable("", headings, Lines(rows, line))


@dataclass(frozen=True, eq=False)
class RankedPanel:
    """A panel whose score a ranking goes by."""

    words: AwardWords
    column: int
    fit: PanelFit

    @cached_property
    def turning(self) -> Floats:
        """Each row's chance that one more reading changes their outcome."""
        return chances_of_turning(self.words.decision, self.column, self.fit)

    @cached_property
    def worth_reading(self) -> Ints:
        """The rows whose outcome one more reading may well change, the likeliest first."""
        order = self.words.decision.ranking.order
        rows = order[self.turning[order] >= _WORTH_A_READING - 1e-9]
        return np.asarray(rows[np.argsort(-self.turning[rows], kind="stable")])

    def leans(self) -> ResultTable:
        """The table of the reviewers."""
        return lean_table(self.words.decision.rules.profile, self.fit)

    def readings(self, most: int | None = None) -> ResultTable:
        """The table of those whose place one more reading would settle."""
        rows = self.worth_reading[:most]
        scores = score_table(self.words.identity, self.fit, rows)

        def line(place: int) -> list[str]:
            who, *figures = scores.rows[place]
            return [who, self.words.verdict(rows[place]), *figures, f"{self.turning[rows[place]]:.0%}"]

        title = plural(
            "{count:,} applicant is so near the cut-off that one more reading could settle their award.",
            "{count:,} applicants are so near the cut-off that one more reading could settle their awards.",
            len(self.worth_reading),
        )
        headings = [scores.headings[0], tr("Verdict"), *scores.headings[1:], tr("Chance of a change")]
        return ResultTable(str(title), headings, Lines(range(len(rows)), line), 2, applicants=rows)

    def data(self) -> dict[str, Any]:
        """The figures for a command's JSON."""
        fit, columns = self.fit, self.words.decision.rules.profile.columns
        reviewers = zip(fit.columns, fit.leans.tolist(), fit.lean_errors.tolist(), fit.groups.tolist(), strict=True)
        figures = fit.readings, fit.averages, fit.scores, self.turning.round(2)
        lines = zip(*(each.tolist() for each in figures), strict=True)
        keys = "readings", "average", "score", "chance_of_change"
        return {
            "name": columns[self.column].name,
            "reviewers": [
                {"column": columns[j].name, "lean": lean, "error": error, "group": group}
                for j, lean, error, group in reviewers
            ],
            "caution": self.leans().caption or None,
            "applicants": [
                row_data(self.words.table, row) | dict(zip(keys, line, strict=True)) for row, line in enumerate(lines)
            ],
        }


def ranked_panels(words: AwardWords) -> list[RankedPanel]:
    """The panels among a ranking's criteria."""
    profile = words.decision.rules.profile
    return [
        RankedPanel(words, j, fit_panel(profile, panel))
        for j, rule in words.decision.rules.columns.items()
        if rule.criteria and (panel := _panel_of(profile, j))
    ]


def _panel_of(profile: Profile, j: int) -> Panel | None:
    column = profile.columns[j]
    reviewers = tuple(profile.columns[k].name for k in column.derived_from)
    return Panel(column.name, reviewers) if column.is_panel else None


def _summary(names: list[str], fit: PanelFit) -> str:
    if not (np.abs(fit.leans) > _SURE * fit.lean_errors).any():
        return tr("No reviewer is clearly harsher or kinder than the others.")
    return tr(
        "{kind} marks the same applicants {gap} higher than {harsh} does. The panel score allows for that.",
        kind=names[fit.leans.argmax()],
        harsh=names[fit.leans.argmin()],
        gap=_mark(float(np.ptp(fit.leans))),
    )


def _doubts(names: list[str], fit: PanelFit, read: Ints) -> str:
    groups = [[names[k] for k in np.flatnonzero(fit.groups == group)] for group in set(fit.groups[read > 0])]
    if len(groups) > 1:
        return tr(
            "These groups of reviewers share no applicant: {groups}. So a harsh group cannot be told from weak "
            "applicants, and scores from different groups may not be comparable. Have some applicants read by both.",
            groups="; ".join(str(listing(group)) for group in sorted(groups)),
        )
    unsure = ~(fit.lean_errors <= _TOO_UNSURE * fit.noise) & (read > 0)
    if unsure.any():
        return tr(
            "Too few applicants are shared with {reviewers} to measure a lean well, so it is only partly allowed for.",
            reviewers=listing(name for name, own in zip(names, unsure, strict=True) if own),
        )
    return ""


def _mark(value: float) -> str:
    return NONE if np.isnan(value) else figure(value, ",.2f")


def _lean(lean: float, error: float) -> str:
    return NONE if np.isnan(error) else f"{figure(lean, '+,.2f')} ± {_mark(_SURE * error)}"
