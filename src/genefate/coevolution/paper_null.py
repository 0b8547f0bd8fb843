"""The p-value of Chan and others (2013): events fall on branches in proportion to their length."""

import numpy as np
from scipy import special

from genefate.coevolution.events import ARRIVAL
from genefate.coevolution.families import Families
from genefate.coevolution.matrices import paper_matrix

# The recursion takes the fifth power of the number of events.
MOST_EXACT = 40
# Sums of weights that are whole numbers come out a little off.
_SLACK = 1e-5


class BranchLengthNull:
    """Exact for pairs with up to `MOST_EXACT` events each, and approximate for the others."""

    def __init__(self, families: Families) -> None:
        self._matrix = paper_matrix(families.events)
        self._counts = _rounded_up(families.events.totals()[:, :ARRIVAL].sum(1))
        lengths = families.species_tree.lengths
        lengths = lengths[lengths > 0]
        most = self._counts[self._counts <= MOST_EXACT].max(initial=0)
        self._exact = exact_tails(np.repeat(lengths, 3), most)
        levels, self._level = np.unique(self._counts, return_inverse=True)
        self._mean, self._variance = score_moments(lengths, levels)

    def p_values(self, rows: slice, columns: slice) -> np.ndarray:
        scores = _rounded_up((self._matrix[rows] @ self._matrix[columns].T).toarray())
        first, second = np.broadcast_arrays(self._counts[rows, None], self._counts[columns])
        scores = np.minimum(scores, np.minimum(first, second))
        levels = np.ix_(self._level[rows], self._level[columns])
        p = np.ones(scores.shape)
        near = np.maximum(first, second) <= MOST_EXACT
        p[near] = self._exact[scores[near], first[near], second[near]]
        far = ~near & (scores > 0)
        mean, variance = self._mean[levels][far], self._variance[levels][far]
        p[far] = approximate_tail(scores[far], mean, variance)
        return p


def exact_tails(lengths: np.ndarray, most: int) -> np.ndarray:
    """`[x, n1, n2]`: the chance of x or more in common when n1 and n2 events fall in the bins."""
    n = np.arange(most + 1)
    tails = (n[:, None, None] <= np.minimum.outer(n, n)).astype(float)
    here = np.maximum(n[:, None] - n, 0)
    ways = np.tril(special.binom(n[:, None], here))
    for share in (lengths / np.cumsum(lengths))[1:]:
        # split[n, m] is the chance that m of n events are left for the earlier bins.
        split = ways * share**here * (1 - share) ** n
        one_way = np.zeros_like(tails)
        for common in range(most + 1):
            # The second family has `common` events here, and the first as many or more. A tie
            # counts half, as the mirror image is added.
            size = most + 1 - common
            exactly = split.diagonal(-common)
            at_least = np.tril(split[common:, :size])
            at_least[n[:size], n[:size]] /= 2
            part = at_least @ tails[:size, :size, :size] * exactly
            one_way[common:, common:, common:] += part
            one_way[:common, common:, common:] += part[0]
        tails = one_way + one_way.transpose(0, 2, 1)
    tails[0] = 1
    return np.minimum(tails, 1)


def score_moments(lengths: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The score's mean and variance for every two of `counts`, with three bins on each branch.

    The mean is exact. Bins vary together only because the totals are fixed, and that part of the
    variance is taken off by regression on the totals.
    """
    n = counts[:, None]
    mean, variance, with_total = np.zeros((3, len(counts), len(counts)))
    for share in lengths / lengths.sum() / 3:
        most = counts.max() * share
        depth = np.arange(int(most + 8 * np.sqrt(most)) + 10)
        more = special.bdtrc(np.minimum(depth, n), n, share)
        more_poisson = special.gammainc(depth + 1, n * share)
        mean += 3 * more @ more.T
        in_bin = more_poisson @ more_poisson.T
        variance += 3 * ((more_poisson * (2 * depth + 1)) @ more_poisson.T - in_bin**2)
        exactly = -np.diff(more_poisson, prepend=1)
        with_total += 3 * (n * share * exactly) @ more_poisson.T
    explained = with_total**2 / np.maximum(n, 1)
    return mean, variance - explained - explained.T


def approximate_tail(score: np.ndarray, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """The tail of a binomial with this mean and variance."""
    chance = np.clip(1 - variance / mean, 1e-6, 1 - 1e-6)
    trials = np.maximum(mean / chance, score)
    return special.betainc(score, trials - score + 1, mean / trials)


def _rounded_up(values: np.ndarray) -> np.ndarray:
    return np.ceil(values - _SLACK).astype(np.int64)
