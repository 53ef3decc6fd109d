"""Made-up applicants, and a short way from rows to a decision."""

import csv
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from eduamvm_core.awards.decision import Decision
from eduamvm_core.results.round import Round
from eduamvm_core.round.actions import fill
from eduamvm_core.round.answering import answer
from eduamvm_core.round.ranking import in_words, rank
from eduamvm_core.settings import Settings
from eduamvm_core.settings.policy import Criterion, Policy
from tests.project.rounds import begun

NEED_AND_MERIT = Policy(20, (Criterion("Income", 60, "lower"), Criterion("GPA", 40)))
QUICK = Settings(method="knn")


def made_up(count=120, blanks=0.2, seed=0):
    """A dictionary for each applicant. The first two are always complete."""
    random, rows = np.random.default_rng(seed), []
    for i in range(count):
        wealth, ability, *noise = random.normal(size=5)
        hidden = (random.random(2) < (blanks, blanks / 2)) & (i > 1)
        rows.append(
            {
                "Student no": f"{7001 + 3 * i:06}",
                "Faculty": ("Arts", "Law", "Science")[i % 3],
                "Sex": "FM"[int(random.integers(2))],
                "Housing": "Rented" if wealth + noise[0] < 0 else "Owned",
                "Dependants": int(np.clip(round(3 - wealth + noise[1]), 0, 8)),
                "Test": round(70 + 8 * ability + 4 * noise[2]),
                "GPA": "" if hidden[1] else round(float(np.clip(3.1 + 0.3 * ability, 2, 4)), 2),
                "Income": "" if hidden[0] else int(round(np.exp(14.7 + 0.45 * wealth), -4)),
            }
        )
    return rows


def write_rows(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


@dataclass
class Awarded:
    round: Round
    decision: Decision

    def __getattr__(self, name):
        return getattr(self.round, name)

    @property
    def ranking(self):
        return self.decision.ranking

    @property
    def words(self):
        return in_words(self.round, self.decision)

    def column(self, name):
        return [column.name for column in self.table.columns].index(name)

    def winners(self):
        return set(np.flatnonzero(self.ranking.placed).tolist())


def award(path, policy=NEED_AND_MERIT, verified=None, settings=QUICK):
    now = fill(begun(path, verified or {}, replace(settings, policy=policy)))
    return Awarded(now, rank(now))


def answered(done, label):
    """Ranked again, after choosing the option that starts so in a question that could change a place."""
    options = ((question, option) for question in done.decision.open_questions for option in question.options)
    now = fill(answer(done.round, *next(pair for pair in options if str(pair[1].label).startswith(label))))
    return Awarded(now, rank(now))
