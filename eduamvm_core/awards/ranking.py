"""Rank by the chance of a place, then by expected score, and give each applicant a verdict.

A mean score alone would pull blanks toward the middle.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from eduamvm_core.awards.allocation import RANKING, Rivals
from eduamvm_core.awards.deadline import DeadlineOutcome, at_deadline
from eduamvm_core.awards.open_questions import hanging_on_questions
from eduamvm_core.awards.ordering import sorted_by
from eduamvm_core.awards.scores import DECIMALS, RANGE, Scores, total
from eduamvm_core.awards.simulation import AwardSimulation
from eduamvm_core.awards.ties import LAST
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.status import Status

IN_FROM, OUT_UP_TO = 0.95, 0.05


class Verdict(IntEnum):
    """How far an applicant's outcome is settled. Projects store these numbers."""

    IN = 0  # holds a place, and would whatever their own open cells turn out to be
    DEPENDS = 1
    OUT = 2  # unlikely to get a place, and gets none at the deadline
    INCOMPLETE = 3  # something that the policy needs was neither known nor filled, or the row is held back
    PROVISIONAL = 4  # holds a place, which their own open cells could cost them
    TIED = 5  # nothing but the order of the rows puts them on one side of the cut-off


VERDICTS = {
    Verdict.IN: msg("In"),
    Verdict.PROVISIONAL: msg("Provisional"),
    Verdict.TIED: msg("Tied"),
    Verdict.DEPENDS: msg("Depends"),
    Verdict.OUT: msg("Out"),
    Verdict.INCOMPLETE: msg("Incomplete"),
}


@dataclass(frozen=True, eq=False)
class Ranking:
    """The list as it stands. Arrays have an entry for each of the table's rows."""

    order: Ints  # the rows, group by group and best first
    group: Ints  # the likeliest, where it is not known
    rank: Ints  # from 1, within the group
    chance: Floats
    verdict: Ints
    placed: Bools  # gets a place if the list is taken as it stands
    points: dict[int, Floats]  # expected, by the column of each criterion. An unfilled cell has the lowest
    score: Floats  # their sum
    low: Floats  # the score's 90% range
    high: Floats
    ineligible: Bools  # by known values
    deciding: dict[int, Bools]  # by column, the cells that bear on an outcome and are not known
    open_cells: Ints  # how many of those each row has
    incomplete: Bools  # one that gives points, eligibility or a group has no estimate either
    undecided: Bools  # their own open cells, at their best or worst, can change their outcome
    rests_on_others: Bools  # they have no open cell, but someone else's can change their outcome
    questioned: Bools  # their outcome turns on an open question, such as which rows are in the round
    deadline: DeadlineOutcome
    cut_offs: Floats  # for each group: the low end, middle and high end of the last winning score; NaN if none
    places: int  # that can be given away; fewer than the policy's where too few are eligible
    claim: Floats  # the chance without the help of an unfilled cell, by which the list goes
    by_score: Ints  # the rows, group by group, by priority, score and tie-breaks alone
    listed: Bools  # can be given an award as the list stands
    excused: Bools  # does not compete, because of a ruling or an earlier fund's award
    chosen: Bools  # by the committee
    secure: Bools  # wins in every draw and at the deadline, whatever their own open cells turn out to be
    parts: tuple["Ranking", ...] = ()  # of each fund, where the policy has funds or priority groups

    @property
    def funds(self) -> tuple["Ranking", ...]:
        """Each fund's own ranking. Its scores include the lead of a priority group, so they are not for showing."""
        return self.parts or (self,)

    @property
    def fund(self) -> Ints:
        """The first fund from which each row gets an award; 0 too without one."""
        return np.asarray(np.argmax([own.placed for own in self.funds], axis=0))

    def count(self, verdict: Verdict) -> int:
        """Return how many applicants have a verdict."""
        return int(np.count_nonzero(self.verdict == verdict))

    def of_group(self, group: int) -> Ints:
        """Return a group's rows, best first."""
        return self.order[np.count_nonzero(self.group < group) : np.count_nonzero(self.group <= group)]

    @property
    def settled(self) -> int:
        """How many awards are settled, or decided by the committee."""
        return sum(fund.count(Verdict.IN) for fund in self.funds)


def rank(simulation: AwardSimulation, progress: Progress = SILENT) -> Ranking:
    """Put the applicants in order, give one fund's awards to the first, and judge how sure each outcome is."""
    draws, rules, scores, allocation = simulation.draws, simulation.rules, simulation.scores, simulation.allocation
    field, group, places = simulation.field, simulation.field.group, simulation.places
    deadline = at_deadline(scores, field, progress.part(0, 0.1))
    level = (allocation.on_the_cut_off > 0) | deadline.on_the_cut_off
    deciding = {j: own & level for j, own in scores.ties.open_cells.items()} | scores.open_cells
    deciding = {j: own & ~field.excused for j, own in deciding.items()}
    open_cells = np.array(list(deciding.values())).sum(axis=0, dtype=np.int16)
    doubtful, incomplete = np.flatnonzero(open_cells), np.any(list(scores.unfilled.values()), axis=0) & ~field.excused

    sure, could_win = allocation.won.copy(), np.zeros(len(group), bool)
    sure[doubtful] = simulation.holds_at_worst(doubtful, group[doubtful], progress.part(0.1, 0.3))
    could_win[doubtful] = simulation.could_win(doubtful, group[doubtful], progress.part(0.3, 0.5))
    # Nobody is ranked on values drawn at large: those only keep the others' chances honest.
    chance, claim = allocation.chance.round(DECIMALS), allocation.chance.round(DECIMALS)
    unfilled = np.any([own & (draws.columns[j].status > Status.ESTIMATED) for j, own in deciding.items()], axis=0)
    # Whoever misses an earlier fund's award on the list claims this one in the draws where they got that one too.
    claimants = np.flatnonzero((unfilled & (chance > 0)) | ((scores.share_taken > 0) & ~field.on_the_list))
    cautious = simulation.wins_without_unfilled(claimants, progress.part(0.5, 0.7))
    claim[claimants] = np.where(unfilled[claimants], cautious, np.maximum(cautious, chance[claimants]))
    for figure in (chance, claim):
        figure[doubtful] = alike_for_twins(figure[doubtful], draws.twin[doubtful])
    points, score, low, high = expected_scores(scores)

    listed = scores.sometimes_eligible & ~field.on_the_list
    merit = [-score, *(-key for key in scores.ties.fixed(LAST, estimates_stand=True))]
    keys: list[Floats | Ints | Bools] = [group, draws.absent, field.excused | field.on_the_list, -claim, ~listed]
    keys += [scores.ineligible, *merit]
    order = sorted_by(keys, progress.part(0.7, 1), RANKING)
    ranks = ranks_in(order, group)
    placed = (ranks <= places[group]) & listed
    undecided = (open_cells > 0) & (could_win | placed) & (sure < 1)
    rivals = draws.rivals + _ahead_if_none(simulation, undecided & ~placed)
    questioned = listed & hanging_on_questions(rules.profile, rivals, group, placed, ranks - places[group])
    questioned |= listed & placed & field.questioned
    held_back = np.isin(np.arange(len(group)), list(rules.profile.held_back))

    verdicts = {
        Verdict.IN: (placed & (sure >= IN_FROM) & deadline.won & ~questioned) | field.chosen,
        Verdict.OUT: field.excused,
        Verdict.PROVISIONAL: placed & undecided,
        Verdict.INCOMPLETE: (incomplete & ~scores.ineligible) | held_back,
        Verdict.TIED: (open_cells == 0) & ((allocation.tied >= IN_FROM) | _parted_by_row_order(keys, order, placed)),
        Verdict.DEPENDS: placed
        | questioned
        | deadline.won
        | deadline.tied
        | (np.maximum(chance, allocation.won + allocation.tied) > OUT_UP_TO),
    }
    verdict = np.select(list(verdicts.values()), list(verdicts), Verdict.OUT).astype(np.uint8)
    hopeful = np.bincount(group[placed | (undecided & ~field.on_the_list)], minlength=len(places))
    if field.chosen.any():  # they are listed after those who win by rank
        chance[field.chosen], placed = 1, placed | field.chosen
        order = order[np.lexsort([~placed[order], group[order]])]
        ranks = ranks_in(order, group)
    return Ranking(
        *(order, group, ranks, chance, verdict, placed, points, score, low, high, scores.ineligible),
        deciding=deciding,
        open_cells=open_cells,
        incomplete=incomplete,
        undecided=undecided,
        rests_on_others=(open_cells == 0) & simulation.can_be_moved(group) & ~field.excused,
        questioned=questioned,
        deadline=deadline,
        cut_offs=_cut_offs(allocation.last_in),
        places=int(np.minimum(hopeful, places).sum() + field.chosen.sum()),
        claim=claim,
        by_score=sorted_by([group, *merit], progress.cancel_only(), RANKING),
        listed=listed,
        excused=field.excused,
        chosen=field.chosen,
        secure=placed & (sure >= 1) & deadline.won,
    )


def expected_scores(scores: Scores) -> tuple[dict[int, Floats], Floats, Floats, Floats]:
    """Return the expected points by column, their sum, and the ends of its range."""
    doubtful = np.flatnonzero(np.any(list(scores.open_cells.values()), axis=0))
    points, low, high = {j: own.copy() for j, own in scores.points.items()}, scores.low.copy(), scores.high.copy()
    for figure in (low, high, *points.values()):
        figure[doubtful] = alike_for_twins(figure[doubtful], scores.draws.twin[doubtful])
    score, incomplete = total(list(points.values())), np.any(list(scores.unfilled.values()), axis=0)
    low, high = np.where(incomplete, np.minimum(low, score), low), np.where(incomplete, np.maximum(high, score), high)
    return points, score, low, high


def ranks_in(order: Ints, group: Ints) -> Ints:
    """Return each row's rank within its group, from 1."""
    ranks = np.empty(len(order), int)
    ranks[order] = np.arange(len(order)) - np.searchsorted(group[order], group[order]) + 1
    return ranks


def alike_for_twins(figures: Floats, twins: Ints) -> Floats:
    """Return the figures with each applicant's averaged over their twins, who differ only by the luck of the draws."""
    return np.asarray((np.bincount(twins, figures)[twins] / np.bincount(twins)[twins]).round(DECIMALS))


def _ahead_if_none(simulation: AwardSimulation, hopeful: Bools) -> Ints:
    """How many could pass each row if their blanks mean "none". Among answers that cannot be drawn: nobody gave it."""
    scores, waiting = simulation.scores, np.zeros(len(hopeful), bool)
    for j, rule in simulation.rules.columns.items():
        if rule.column.reading.levels:
            waiting |= simulation.draws.columns[j].cells.maybe_none & scores.open_cells[j] & hopeful
    return np.asarray(waiting.sum() - np.searchsorted(np.sort(scores.highest[waiting]), scores.lowest))


def _parted_by_row_order(keys: list[Floats | Ints | Bools], order: Ints, placed: Bools) -> Bools:
    """Those who agree in every key of the list, where only some of them are placed."""
    kind = np.empty(len(order), int)
    kind[order] = np.cumsum(np.append(False, np.any([key[order][1:] != key[order][:-1] for key in keys], axis=0)))
    given = np.bincount(kind, placed)
    return np.asarray(((given > 0) & (given < np.bincount(kind)))[kind])


def _cut_offs(last_in: Rivals) -> Floats:
    given = [scores[np.isfinite(scores)] for scores in last_in.scores]
    return np.array([np.quantile(own, (RANGE[0], 0.5, RANGE[1])) if len(own) else [np.nan] * 3 for own in given])
