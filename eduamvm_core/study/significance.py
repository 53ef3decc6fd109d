"""Whether the methods in a ranking really differ. Each is represented by its departures at the five levels."""

from itertools import combinations

import numpy as np

from eduamvm_core.study.models import Measure
from eduamvm_core.study.result import Context, MethodRanking

SIGNIFICANT = 0.01


def tested_ranking(context: Context, measure: Measure, methods: tuple[str, ...]) -> MethodRanking:
    """Test whether the methods differ at all, and then each pair of them."""
    from scipy.stats import kruskal, mannwhitneyu

    samples = context.departures(measure).T
    pairs = {
        (methods[a], methods[b]): float(mannwhitneyu(samples[a], samples[b]).pvalue) if np.ptp(samples[[a, b]]) else 1.0
        for a, b in combinations(np.argsort(context.distances(measure), kind="stable").tolist(), 2)
    }
    return MethodRanking(context, measure, float(kruskal(*samples).pvalue) if pairs and np.ptp(samples) else 1.0, pairs)
