"""Corrections for testing many things at once. Unknown p-values stay unknown and do not count."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import false_discovery_control


def benjamini_hochberg(p: ArrayLike) -> np.ndarray:
    """The false discovery rate at which each test is called."""
    adjusted = np.array(p, np.float64)
    known = ~np.isnan(adjusted)
    if known.any():
        adjusted[known] = false_discovery_control(adjusted[known])
    return adjusted


def holm(p: ArrayLike) -> np.ndarray:
    """The family-wise error rate at which each test is called."""
    adjusted = np.array(p, np.float64)
    known = np.flatnonzero(~np.isnan(adjusted))
    order = known[np.argsort(adjusted.flat[known], kind="stable")]
    stepped = adjusted.flat[order] * np.arange(len(order), 0, -1)
    adjusted.flat[order] = np.minimum(np.maximum.accumulate(stepped), 1)
    return adjusted
