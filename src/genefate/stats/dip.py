"""Hartigan and Hartigan's dip test (1985) of whether a sample has more than one mode."""

import functools

import numpy as np
from scipy.optimize import isotonic_regression

from genefate.run.seeds import random_stream

_DRAWS = 1000
# The dip times the root of the sample's size hardly changes beyond this size.
_SIZES_DRAWN = (50, 100, 200, 1000)


def dip(values: np.ndarray) -> float:
    """The least greatest distance between the sample's distribution and any unimodal one."""
    places, counts = np.unique(values, return_counts=True)
    upper = np.cumsum(counts)
    lower = upper - counts
    low, high, widest = 0, len(places) - 1, 1.0
    # The modal interval narrows while the fit is convex to its left and concave to its right.
    while low < high:
        inside = slice(low, high + 1)
        x, below, above = places[inside], lower[inside], upper[inside]
        convex, concave = _lower_hull(x, below), _lower_hull(x, -above)
        floor, roof = (
            np.interp(x, x[convex], below[convex]),
            np.interp(x, x[concave], above[concave]),
        )
        gaps = roof - floor
        corners = np.union1d(convex, concave)
        widest_at = corners[gaps[corners].argmax()]
        if gaps[widest_at] <= widest:
            break
        left, right = convex[convex <= widest_at][-1], concave[concave >= widest_at][0]
        misfits = [*(above - floor)[:left], *(roof - below)[right + 1 :]]
        widest = max([widest, *misfits])
        if right - left == high - low:
            break
        low, high = low + left, low + right
    return float(widest / (2 * len(values)))


def dip_test(values: np.ndarray) -> tuple[float, float]:
    """The dip, and the share of uniform samples with as great a one."""
    size = len(values)
    drawn = size if size < _SIZES_DRAWN[0] else min(_SIZES_DRAWN, key=lambda own: abs(own - size))
    statistic = dip(values)
    as_great = np.sum(_uniform_dips(drawn) * (drawn / size) ** 0.5 >= statistic - 1e-12)
    return statistic, float((as_great + 1) / (_DRAWS + 1))


@functools.cache
def _uniform_dips(size: int) -> np.ndarray:
    return np.array([dip(sample) for sample in random_stream(0, "dip").random((_DRAWS, size))])


def _lower_hull(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The corners of the greatest convex function below the points."""
    slopes = isotonic_regression(np.diff(y) / np.diff(x), weights=np.diff(x))
    return slopes.blocks
