"""Give out the funds in order. In every draw, on the list and at the deadline, each takes from those who are left."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from eduamvm_core.awards.allocation import RANKING
from eduamvm_core.awards.deadline import DeadlineOutcome, deadline_scores
from eduamvm_core.awards.draws import Draws
from eduamvm_core.awards.field import Field
from eduamvm_core.awards.ordering import sorted_by
from eduamvm_core.awards.people import NOBODY
from eduamvm_core.awards.ranking import Ranking, Verdict, expected_scores, rank, ranks_in
from eduamvm_core.awards.scores import DECIMALS, Scores
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.awards.simulation import AwardSimulation
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.rulings import Ruling, RulingKind

Contest = tuple[AwardSimulation, Ranking]  # for one fund


def rulings_in_force(draws: Draws, rulings: Mapping[int, Ruling]) -> dict[int, Ruling]:
    """Return the rulings by the row under which each person competes. One on that very row has the last word."""
    rows = sorted((row for row in rulings if draws.counted[row] != NOBODY), key=lambda row: not draws.absent[row])
    return {int(draws.counted[row]): rulings[row] for row in rows}


def give_out(
    draws: Draws, rules: ScoringRules, rulings: Mapping[int, Ruling], progress: Progress = SILENT
) -> tuple[Ranking, list[Contest]]:
    """Return the ranking over all the funds, and each fund's own."""
    group, nobody = _likeliest_groups(draws, rules), np.zeros(len(draws.twin), bool)
    chosen, ruled_out = np.zeros((len(rules.funds), len(group)), bool), nobody.copy()
    for row, ruling in rulings.items():
        if ruling.kind is RulingKind.CHOSEN:
            chosen[rules.fund_named(ruling.fund) or 0, row] = True
        else:
            ruled_out[row] = True
    one_each, contests = not rules.policy.several_awards, list[Contest]()
    field = Field(group, nobody, ruled_out | (chosen.any(axis=0) & one_each), (), nobody, nobody, nobody, nobody)
    for f, fund in enumerate(rules.funds):
        share = progress.part(f / len(chosen), (f + 1) / len(chosen))
        own, passes_on = replace(field, chosen=chosen[f], excused=field.excused | chosen[f]), f + 1 < len(chosen)
        simulation = AwardSimulation(draws, fund, own, share.part(0, 0.75), passes_on and one_each)
        contests.append((simulation, rank(simulation, share.part(0.75, 1))))
        if passes_on and one_each:
            field = _after(field, *contests[-1])
    if rules.funds == (rules,):
        return contests[0][1], contests
    return _over_all(Scores(draws, rules, progress.cancel_only()), contests, progress.cancel_only()), contests


def _likeliest_groups(draws: Draws, rules: ScoringRules) -> Ints:
    if rules.group_by is None:
        return np.zeros(len(draws.twin), int)
    column = draws.columns[rules.group_by]
    known = column.best[~np.isnan(column.best)].astype(int)
    return np.nan_to_num(column.best, nan=int(np.bincount(known, minlength=1).argmax())).astype(int)


def _after(field: Field, simulation: AwardSimulation, ranking: Ranking) -> Field:
    possible = (ranking.chance > 0) | ranking.placed | ranking.undecided | ranking.rests_on_others
    return replace(
        field,
        excused=field.excused | ranking.secure,
        taken=(*field.taken, *simulation.allocation.winners),
        on_the_list=field.on_the_list | ranking.placed,
        at_deadline=field.at_deadline | ranking.deadline.won,
        may_be_taken=field.may_be_taken | possible,
        questioned=field.questioned | ranking.questioned,
    )


def _over_all(scores: Scores, contests: list[Contest], progress: Progress) -> Ranking:
    """`scores` are by the criteria alone, without the lead that a priority group has in a fund's own ranking."""
    funds = tuple(ranking for _, ranking in contests)
    first, draws = funds[0], scores.draws

    def in_any(name: str) -> Bools:
        return np.asarray(np.any([getattr(fund, name) for fund in funds], axis=0))

    ineligible, placed = np.all([fund.ineligible for fund in funds], axis=0), in_any("placed")
    deciding: dict[int, Bools] = {}
    for fund in funds:
        for j, cells in fund.deciding.items():
            deciding[j] = (cells & (ineligible | ~fund.ineligible)) | deciding.get(j, False)
    open_cells = np.array(list(deciding.values())).sum(axis=0, dtype=np.int16)
    chances = np.array([fund.chance for fund in funds])
    chance = chances.max(axis=0) if scores.rules.policy.several_awards else chances.sum(axis=0).clip(max=1)
    points, score, low, high = expected_scores(scores)

    held = np.array([fund.placed for fund in funds]).argmax(axis=0)
    rank_there = np.array([fund.rank for fund in funds])[held, np.arange(len(held))]
    keys: list[Floats | Ints | Bools] = [first.group, draws.absent, ~placed, held, np.where(placed, rank_there, 0)]
    keys += [first.excused & ~placed, -np.max([fund.claim for fund in funds], axis=0), ~in_any("listed"), ineligible]
    order = sorted_by([*keys, np.argsort(first.by_score)], progress, RANKING)
    outcomes = [fund.deadline for fund in funds]
    won = np.any([own.won for own in outcomes], axis=0)
    tied, level = (np.any([getattr(own, name) for own in outcomes], axis=0) for name in ("tied", "on_the_cut_off"))
    return replace(
        first,
        order=order,
        rank=ranks_in(order, first.group),
        chance=chance.round(DECIMALS),
        verdict=_verdicts(funds, placed, in_any("undecided")),
        placed=placed,
        points=points,
        score=score,
        low=low,
        high=high,
        ineligible=ineligible,
        deciding=deciding,
        open_cells=open_cells,
        incomplete=np.any([fund.incomplete & ~fund.ineligible for fund in funds], axis=0),
        undecided=in_any("undecided"),
        rests_on_others=in_any("rests_on_others") & (open_cells == 0) & bool(open_cells.any()),
        questioned=in_any("questioned"),
        deadline=DeadlineOutcome(deadline_scores(scores)[0], won, tied & ~won, level),
        cut_offs=np.full(first.cut_offs.shape, np.nan),  # there is no one score that wins
        places=sum(fund.places for fund in funds),
        listed=in_any("listed"),
        chosen=in_any("chosen"),
        secure=in_any("secure"),
        parts=funds,
    )


def _verdicts(funds: tuple[Ranking, ...], placed: Bools, undecided: Bools) -> Ints:
    """A holder is in only if each of their awards is. Anyone else has the most open of their verdicts."""
    each = np.array([fund.verdict for fund in funds])
    unsettled = (np.array([fund.placed for fund in funds]) & (each != Verdict.IN)).any(axis=0)
    verdicts = {
        Verdict.IN: placed & ~unsettled,
        Verdict.PROVISIONAL: placed & undecided,
        Verdict.INCOMPLETE: ~placed & (each == Verdict.INCOMPLETE).any(axis=0),
        Verdict.TIED: (each == Verdict.TIED).any(axis=0),
        Verdict.DEPENDS: placed | (each == Verdict.DEPENDS).any(axis=0),
    }
    return np.select(list(verdicts.values()), list(verdicts), Verdict.OUT).astype(np.uint8)
