"""Weigh several estimates of the same known cells into one."""

from collections.abc import Sequence

import numpy as np

from eduamvm_core.base.arrays import Floats

_PULL = 20.0  # in rows


def weigh(estimates: Sequence[Floats], truth: Floats) -> Floats:
    """Return the weights, not negative and adding up to 1, that mix the estimates with the least squared error.

    They are drawn toward equal shares by about as much as the errors leave in doubt:
    free weights overfit a few hundred rows with little signal.
    """
    from scipy.optimize import nnls

    count = len(estimates)
    errors = np.array([(estimate - truth).ravel() for estimate in estimates], float)
    scatter = errors @ errors.T
    scatter /= scatter.diagonal().min() + 1e-12
    # On weights that add up to 1, a penalty on their squares is a pull toward equal shares.
    scatter += np.eye(count) * (_PULL / len(truth) + 1e-9 * scatter.diagonal())
    root = np.linalg.cholesky(scatter)
    weights: Floats = nnls(root.T, np.linalg.solve(root, np.ones(count)))[0]
    return np.asarray(weights / weights.sum())
