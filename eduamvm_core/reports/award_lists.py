"""The reserve list and the list of decisions, and the order in which a list of applicants can be sorted."""

from collections.abc import Callable

import numpy as np

from eduamvm_core.awards.award_list import fund_lists
from eduamvm_core.awards.ranking import VERDICTS
from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.messages import figure, tr
from eduamvm_core.base.rulings import RULING_WORDS
from eduamvm_core.dataset.dataset import Dataset
from eduamvm_core.dataset.finding import name_index
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.reports.result_table import Lines, ResultTable

_MOST_WORDED = 5000  # lines that can all be put into words for sorting without a pause that one would notice


def reserve_table(words: AwardWords) -> ResultTable:
    """Return each fund's reserves, in the order in which they would move up."""
    funds = fund_lists(words.decision)
    rows = np.concatenate([fund.reserves for fund in funds])
    starts = np.cumsum([0, *(len(fund.reserves) for fund in funds)])
    several, grouped = len(funds) > 1, words.decision.rules.group_by is not None

    def line(at: int) -> list[str]:
        row, fund = int(rows[at]), int(starts.searchsorted(at, "right")) - 1
        within = [*[funds[fund].name] * several, *[words.group(row) or ""] * grouped]
        return [
            figure(at - starts[fund] + 1),
            words.identity.label(row),
            *within,
            words.score(row),
            words.rests_on(row),
        ]

    within = [*[tr("Fund")] * several, *[tr("Group")] * grouped]
    headings = [tr("Reserve"), tr("Applicant"), *within, tr("Score"), tr("Rests on")]
    about = {tr("Reserve"): tr("The order in which they move up when an award is freed.")}
    return ResultTable(tr("Reserves"), headings, Lines(range(len(rows)), line), len(headings), "", about, rows)


def rulings_table(words: AwardWords) -> ResultTable:
    """Return what has been decided about particular applicants, a line for each person."""
    rulings = words.decision.rulings
    rows = sorted(rulings)
    funded = any(own.fund for own in rulings.values())
    lines = [
        [words.identity.label(row), str(RULING_WORDS[own.kind]), *[own.fund] * funded, own.reason]
        for row, own in zip(rows, map(rulings.__getitem__, rows), strict=True)
    ]
    headings = [tr("Applicant"), tr("Decision"), *[tr("Fund")] * funded, tr("Reason")]
    return ResultTable(tr("Decisions"), headings, lines, len(headings), applicants=rows)


def sort_key(words: AwardWords, dataset: Dataset, table: ResultTable, column: int) -> Floats | None:
    """Return a number for each line by which a column sorts, or None for words in a list too long to sort by them."""
    ranking, rows = words.decision.ranking, np.asarray(table.applicants, int)
    keys: dict[str, Callable[[], Floats | Ints]] = {
        tr("Rank"): lambda: ranking.rank[rows],
        tr("Reserve"): lambda: np.arange(len(rows)),
        tr("Applicant"): lambda: name_index(dataset).turns[rows],
        tr("Score"): lambda: ranking.score[rows],
        tr("Chance"): lambda: ranking.chance[rows],
        tr("Award"): lambda: 1 - ranking.placed[rows],
        tr("Column"): lambda: words.decision.requests.columns,  # only the list to verify has one
        tr("Group"): lambda: ranking.group[rows],
        tr("Verdict"): lambda: 2 * np.argsort(list(VERDICTS))[ranking.verdict[rows]] + ranking.ineligible[rows],
        tr("At the deadline"): lambda: 2 - 2 * ranking.deadline.won[rows] - ranking.deadline.tied[rows],
    }
    if key := keys.get(table.headings[column]):
        return np.asarray(key(), float)
    if len(rows) > _MOST_WORDED:
        return None
    texts = [table.rows[at][column].casefold() for at in range(len(rows))]
    return np.unique(np.array(texts, str), return_inverse=True)[1].astype(float)
