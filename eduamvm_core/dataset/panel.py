"""One score from reviewers who each read some applicants. A mark is the applicant's worth plus its reader's lean."""

from dataclasses import dataclass, replace

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.profile import ColumnProfile, Profile, Reading
from eduamvm_core.profiling.typed import column_named
from eduamvm_core.settings import Category, Kind, Panel

_DECIMALS = 2
_LEAST_SPREAD = 1e-6  # of the leans, as a share of the noise, below which they are all taken as none


@dataclass(frozen=True, eq=False)
class PanelFit:
    """What a panel's marks say of the applicants and of the reviewers."""

    columns: tuple[int, ...]  # the reviewers', in the table
    marks: Floats  # by applicant and reviewer; NaN where none was given
    leans: Floats  # how far above the other reviewers each one marks the same applicants
    lean_errors: Floats  # their standard errors; NaN where nothing shows how far readers disagree
    noise: float  # the deviation of one mark, once its reader's lean is allowed for
    groups: Ints  # for each reviewer, the first of those with whom shared applicants connect them

    @property
    def readings(self) -> Ints:
        """How many marks each applicant has."""
        return np.asarray(np.count_nonzero(~np.isnan(self.marks), axis=1))

    @property
    def averages(self) -> Floats:
        """The plain average of each applicant's marks."""
        return _row_means(self.marks)

    @property
    def scores(self) -> Floats:
        """Each applicant's average, with every reader's lean taken out."""
        return _row_means(self.marks - self.leans)


def fit_panel(profile: Profile, panel: Panel) -> PanelFit:
    """Find each reviewer's lean from the applicants that they share with others. A doubtful lean is drawn toward 0."""
    columns = _reviewers(profile, panel)
    marks = np.column_stack([profile.columns[j].values for j in columns])
    read = (~np.isnan(marks)).astype(float)
    readings = np.maximum(read.sum(axis=1, keepdims=True), 1)
    # Least squares with each applicant's own worth solved away, which leaves one equation for each reviewer.
    overlap = np.diag(read.sum(axis=0)) - read.T @ (read / readings)
    excess = np.nansum(marks - _row_means(marks)[:, None], axis=0)
    inverse = np.linalg.pinv(overlap, hermitian=True, rcond=1e-9)
    leans, groups = inverse @ excess, _groups(read.T @ read > 0)
    comparisons = len(columns) - len(np.unique(groups))
    spare = (readings - 1).sum() - comparisons
    if spare <= 0:
        return PanelFit(columns, marks, np.zeros(len(columns)), np.full(len(columns), np.nan), np.nan, groups)
    adjusted = marks - leans
    noise = np.nansum((adjusted - _row_means(adjusted)[:, None]) ** 2) / spare
    spread = max((leans @ leans - noise * inverse.trace()) / comparisons, _LEAST_SPREAD * noise)
    if noise:
        leans = np.linalg.lstsq(overlap + noise / spread * np.eye(len(columns)), excess)[0]
    return PanelFit(columns, marks, leans, np.sqrt(noise * inverse.diagonal().clip(0)), float(np.sqrt(noise)), groups)


def panel_column(profile: Profile, panel: Panel) -> ColumnProfile:
    """The panel's score as a column. It is blank where nobody gave a mark, or where one of the marks is in doubt."""
    fit = fit_panel(profile, panel)
    own = np.array([profile.columns[j].states for j in fit.columns])
    scores = np.where((own == Status.SUSPECT).any(axis=0), np.nan, fit.scores.round(_DECIMALS))
    states = np.where(np.isnan(scores), Status.BLANK, Status.KNOWN).astype(np.uint8)
    states[own[0] == Status.LEFT_OUT] = Status.LEFT_OUT
    why = msg("The average of the reviewers’ marks, allowing for harsh and kind readers.")
    reading = Reading(Kind.NUMBER, stored=True, decimals=_DECIMALS)
    column = ColumnProfile(panel.name, reading, scores, states, Category.ACADEMIC, False, False, why)
    return replace(column, derived_from=fit.columns, is_panel=True)


def _reviewers(profile: Profile, panel: Panel) -> tuple[int, ...]:
    columns = tuple(dict.fromkeys(column_named(profile, name) for name in panel.columns))
    if len(columns) < 2:
        raise UserError(msg("The panel {name} needs the columns of two reviewers or more.", name=panel.name))
    for column in (profile.columns[j] for j in columns):
        if not column.kind.is_numeric and column.kind is not Kind.EMPTY:
            raise UserError(msg("{column} does not hold numbers, so it cannot be a reviewer’s.", column=column.label))
    return columns


def _row_means(marks: Floats) -> Floats:
    counts = np.count_nonzero(~np.isnan(marks), axis=1)
    return np.where(counts, np.nansum(marks, axis=1) / np.maximum(counts, 1), np.nan)


def _groups(share_applicants: Bools) -> Ints:
    linked = share_applicants | np.eye(len(share_applicants), dtype=bool)
    while ((further := linked @ linked) != linked).any():
        linked = further
    return np.asarray(linked.argmax(axis=1))
