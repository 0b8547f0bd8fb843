"""From weighted events to the chance of at least k of them in each bin."""

import numba
import numpy as np

from genefate.coevolution.events import CHANCE

# Smaller chances are dropped: they change a score by less than its printed digits.
_NEGLIGIBLE = 1e-7


def event_chances(bins: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """One family's `CHANCE` records, with each event a coin that comes up with its weight."""
    order = np.argsort(bins, kind="stable")
    bins, chances = bins[order].astype(np.int64), np.minimum(weights[order], 1.0)
    depths = np.empty_like(bins)
    _poisson_binomial_tails(bins, chances, depths)
    records = np.zeros(len(bins), CHANCE)
    records["bin"], records["depth"], records["chance"] = bins, depths, chances
    return records[chances > _NEGLIGIBLE]


@numba.njit(cache=True, nogil=True)
def _poisson_binomial_tails(bins: np.ndarray, chances: np.ndarray, depths: np.ndarray) -> None:
    """Turn each run of one bin's weights into its tail probabilities, in place."""
    first = 0
    for coin in range(len(bins)):
        if bins[coin] != bins[first]:
            first = coin
        weight = chances[coin]
        chances[coin], depths[coin] = 0.0, coin - first
        for k in range(coin, first, -1):
            chances[k] += weight * (chances[k - 1] - chances[k])
        chances[first] += weight * (1 - chances[first])
