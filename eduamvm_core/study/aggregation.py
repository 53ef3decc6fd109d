"""Distances summed over contexts, in the paper's three ways, and the method that they recommend."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.study.models import Measure
from eduamvm_core.study.result import Context, Study

TIE = 0.01  # of the undamaged models' performance: methods this close to the best count as level with it


@dataclass(frozen=True)
class Recommendation:
    """The method that a study recommends, and those that came close."""

    method: str
    level_with: tuple[str, ...]  # the others that tie with it in performance, and lose on uncertainty


def summed(contexts: Sequence[Context], measure: Measure) -> Floats:
    """Add up each method's distances, in standard deviations of the target so that no table outweighs the rest."""
    return np.asarray(np.sum([context.distances(measure) / context.unit for context in contexts], axis=0))


def by_table(study: Study) -> list[list[Context]]:
    """Group the contexts by their table."""
    return [[context for context in study.contexts if context.scope == scope] for scope in study.scopes]


def by_model(study: Study) -> list[list[Context]]:
    """Group the contexts by their model, with and without feature selection apart."""
    groups: dict[tuple[str, bool], list[Context]] = {}
    for context in study.contexts:
        groups.setdefault((context.model, bool(context.selected)), []).append(context)
    return list(groups.values())


def recommend(study: Study) -> Recommendation:
    """Choose, of the methods that best keep the models' performance, the one that best keeps their uncertainty."""
    performance, *_, uncertainty = study.measures
    distances = summed(study.contexts, performance)
    margin = TIE * sum(context.baseline(performance) / context.unit for context in study.contexts)
    level = {study.design.methods[m] for m in np.flatnonzero(distances <= distances.min() + margin)}
    best, *others = (name for name, _ in study.ranked(summed(study.contexts, uncertainty)) if name in level)
    return Recommendation(best, tuple(others))


def deciding_context(study: Study) -> Context:
    """Return the context in which the recommended method is furthest ahead of the average one."""
    best = study.design.methods.index(recommend(study).method)

    def lead(context: Context) -> float:
        distances = summed([context], study.measures[0])
        return float(distances.mean() - distances[best])

    return max(study.contexts, key=lead)
