"""What a study measured. It holds scores and headings, and no applicant's data."""

from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.study.data import Scope
from eduamvm_core.study.design import StudyDesign
from eduamvm_core.study.models import Measure, measures


@dataclass(frozen=True, eq=False)
class Context:
    """One table, one model, and all the features or Boruta's: the paper's "analysis context"."""

    scope: Scope
    model: str
    selected: tuple[str, ...]  # Boruta's features, or none where all were used
    unit: float  # the target's standard deviation, by which tables are made comparable; 1 for classes
    baselines: Floats  # (seed, measure)
    scores: Floats  # (seed, level, method, measure)

    def baseline(self, measure: Measure) -> float:
        """Return the model's score on undamaged data, as the median over the seeds."""
        return float(np.median(self.baselines[:, measures(self.scope.categorical).index(measure)]))

    def medians(self, measure: Measure) -> Floats:
        """Return the median scores over the seeds, as (level, method)."""
        return np.asarray(np.median(self.scores[..., measures(self.scope.categorical).index(measure)], axis=0))

    def departures(self, measure: Measure) -> Floats:
        """Return how far the median scores are from the baseline, either way, as (level, method)."""
        return np.asarray(np.abs(self.medians(measure) - self.baseline(measure)))

    def distances(self, measure: Measure) -> Floats:
        """Each method's median departure."""
        return np.asarray(np.median(self.departures(measure), axis=0))


@dataclass(frozen=True, eq=False)
class MethodRanking:
    """The tests of whether the methods differ, in one context and by one measure."""

    context: Context
    measure: Measure
    p: float  # Kruskal-Wallis, over each method's five departures
    pairs: dict[tuple[str, str], float]  # Mann-Whitney's p, the better method first


@dataclass(frozen=True, eq=False)
class Study:
    """All that a study measured."""

    design: StudyDesign
    contexts: tuple[Context, ...]
    rankings: tuple[MethodRanking, ...]

    @property
    def measures(self) -> tuple[Measure, ...]:
        """What was measured of each model: its performance first, and its uncertainty last."""
        return measures(self.contexts[0].scope.categorical)

    @property
    def scopes(self) -> list[Scope]:
        """What was used of each table."""
        return list(dict.fromkeys(context.scope for context in self.contexts))

    def ranked(self, distances: Floats) -> list[tuple[str, float]]:
        """The methods with their distances, best first."""
        return [(self.design.methods[m], float(distances[m])) for m in np.argsort(distances, kind="stable")]
