"""Moving a starter model towards a few labels of the genome's own."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from genefate.run.seeds import random_stream

# How far, in log odds, a weight and the intercept are thought to differ between species.
_WEIGHT_SPREAD, _INTERCEPT_SPREAD = 0.15, 1.0
_FOLDS = 5


def correction(
    odds: np.ndarray, columns: np.ndarray, labels: np.ndarray
) -> tuple[float, np.ndarray]:
    """The likeliest change of the intercept and of each column's weight, from these log `odds`."""
    spreads = np.r_[_INTERCEPT_SPREAD, np.full(columns.shape[1], _WEIGHT_SPREAD)]
    design = np.column_stack([np.ones(len(labels)), columns]) * spreads

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        moved = odds + design @ point
        misfit = np.logaddexp(0, moved).sum() - labels @ moved
        return misfit + point @ point / 2, (expit(moved) - labels) @ design + point

    change = minimize(loss, np.zeros(len(spreads)), jac=True, method="L-BFGS-B").x * spreads
    return change[0], change[1:]


def group_folds(groups: np.ndarray, seed: int) -> np.ndarray:
    distinct, places = np.unique(groups, return_inverse=True)
    return random_stream(seed, "adapting").permutation(len(distinct))[places] % _FOLDS
