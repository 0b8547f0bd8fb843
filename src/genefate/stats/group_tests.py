"""Whether groups of rows differ, for every column at once. Unknown values are left out.

Each test returns columns of a table, with NaN where a column cannot be tested.
"""

import functools
from itertools import combinations

import numpy as np
from scipy import stats

from genefate.stats.metrics import centred_ranks

Columns = dict[str, np.ndarray]


def wilcoxon(values: np.ndarray, first: np.ndarray) -> Columns:
    """Two-sided rank-sum test with tie and continuity corrections. The effect is z / sqrt(n)."""
    means, sizes, variance = _mean_ranks(values, first.astype(np.int64), 2)
    with np.errstate(invalid="ignore", divide="ignore"):
        total = sizes.sum(0)
        excess = (means[1] - (total + 1) / 2) * sizes[1]
        spread = np.sqrt(variance * sizes[0] * sizes[1] / total)
        z = np.sign(excess) * np.maximum(np.abs(excess) - 0.5, 0) / spread
        return {"effect": z / np.sqrt(total), "p": 2 * stats.norm.sf(np.abs(z))}


def welch(values: np.ndarray, first: np.ndarray) -> Columns:
    """Two-sided t-test with unequal variances. The effect is Cohen's d."""
    (m1, v1, n1), (m2, v2, n2) = _moments(values[first]), _moments(values[~first])
    with np.errstate(invalid="ignore", divide="ignore"):
        pooled = np.sqrt(((n1 - 1) * v1 + (n2 - 1) * v2) / (n1 + n2 - 2))
        p = stats.ttest_ind_from_stats(m1, v1**0.5, n1, m2, v2**0.5, n2, equal_var=False).pvalue
        return {"effect": (m1 - m2) / pooled, "p": p}


def fisher(values: np.ndarray, first: np.ndarray) -> Columns:
    """Two-sided exact test for columns of 0 and 1. The effect is the odds ratio."""
    cells = np.array(
        [(values[rows] == value).sum(0) for rows in (first, ~first) for value in (1, 0)]
    )
    a, b, c, d = cells.astype(np.float64)
    testable = (a + b) * (c + d) * (a + c) * (b + d) > 0
    p = np.array([_fisher_p(*table) for table in cells.T.tolist()])
    with np.errstate(invalid="ignore", divide="ignore"):
        return {"effect": a * d / (b * c), "p": np.where(testable, p, np.nan)}


def kruskal_dunn(
    values: np.ndarray, classes: np.ndarray
) -> tuple[Columns, dict[tuple[int, int], Columns]]:
    """Kruskal-Wallis over classes numbered from 0, and Dunn's test of each pair of them.

    The effects are epsilon squared, and Dunn's z, which is positive if the first class is higher.
    """
    count = int(classes.max()) + 1
    means, sizes, variance = _mean_ranks(values, classes, count)
    with np.errstate(invalid="ignore", divide="ignore"):
        total = sizes.sum(0)
        h = np.nansum(sizes * (means - (total + 1) / 2) ** 2, 0) / variance
        overall = {"effect": h / (total - 1), "p": stats.chi2.sf(h, (sizes > 0).sum(0) - 1)}
        pairs = {}
        for a, b in combinations(range(count), 2):
            z = (means[a] - means[b]) / np.sqrt(variance * (1 / sizes[a] + 1 / sizes[b]))
            pairs[a, b] = {"effect": z, "p": 2 * stats.norm.sf(np.abs(z))}
    return overall, pairs


def spearman(values: np.ndarray, target: np.ndarray) -> Columns:
    """Rank correlation with a number for each row, tested by the t approximation."""
    ranks = centred_ranks(values)
    known = np.isfinite(values.T)
    targets = centred_ranks(np.where(known, target, np.nan).T)
    with np.errstate(invalid="ignore", divide="ignore"):
        rho = (ranks * targets).sum(1) / np.sqrt((ranks**2).sum(1) * (targets**2).sum(1))
        freedom = known.sum(1) - 2
        t = np.abs(rho) * np.sqrt(freedom / np.maximum(1 - rho**2, 0))
        return {"effect": rho, "p": 2 * stats.t.sf(t, freedom)}


def _mean_ranks(
    values: np.ndarray, classes: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Classes by columns: mean rank and size. Then each column's variance of ranks."""
    ranks, known = centred_ranks(values), np.isfinite(values.T)
    members = (classes == np.arange(count)[:, None]).astype(np.float64)
    sizes, total = members @ known.T, known.sum(1)
    with np.errstate(invalid="ignore", divide="ignore"):
        return members @ ranks.T / sizes + (total + 1) / 2, sizes, (ranks**2).sum(1) / (total - 1)


def _moments(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    known = np.isfinite(values)
    count = known.sum(0)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = values.sum(0, np.float64, where=known) / count
        return mean, np.square(values - mean).sum(0, where=known) / (count - 1), count


@functools.lru_cache(10_000)
def _fisher_p(a: int, b: int, c: int, d: int) -> float:
    return float(stats.fisher_exact([[a, b], [c, d]]).pvalue)
