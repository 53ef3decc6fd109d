"""Whether one method's lead over another is more than the luck of the masks."""

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.evaluation.result import RMSE, SCENARIOS, Evaluation, Test
from eduamvm_core.settings import Strategy


def compare(evaluation: Evaluation) -> tuple[Test, ...]:
    """Test each strategy against each other method, or without a strategy the first method against the rest."""
    methods, errors = evaluation.design.methods, evaluation.pooled_repeats()[..., RMSE]
    leaders = [m for m, name in enumerate(methods) if name in tuple(Strategy)] or [0]
    pairs = [(a, b) for a in leaders for b in range(len(methods)) if b not in leaders or b > a]
    cases = [(s, a, b) for s in range(len(SCENARIOS)) for a, b in pairs]
    results = [_signed_rank(errors[s, b] - errors[s, a]) for s, a, b in cases]
    adjusted = holm(np.array([p for p, _ in results]))
    return tuple(
        Test(SCENARIOS[s], methods[a], methods[b], p, float(p_adjusted), effect)
        for (s, a, b), (p, effect), p_adjusted in zip(cases, results, adjusted, strict=True)
    )


def holm(p: Floats) -> Floats:
    """Adjust p-values for the number of tests, by Holm's method."""
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return adjusted


def _signed_rank(leads: Floats) -> tuple[float, float]:
    from scipy.stats import rankdata, wilcoxon

    leads = leads[np.abs(leads) > 1e-12]
    if not len(leads):
        return 1.0, 0.0
    ranks = rankdata(np.abs(leads))
    return float(wilcoxon(leads).pvalue), float(ranks @ np.sign(leads) / ranks.sum())
