"""How good scores are. `weights` has a row of row weights per resample, and gives a figure each."""

import numpy as np
from scipy.stats import rankdata

_CELLS_PER_BLOCK = 2_000_000


def auroc(labels: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a positive outscores a negative; ties count half. NaN for one class."""
    return float(ranking_metrics(labels, scores, np.ones((1, len(labels))))["auroc"][0])


def average_precision(labels: np.ndarray, scores: np.ndarray) -> float:
    return float(ranking_metrics(labels, scores, np.ones((1, len(labels))))["average_precision"][0])


def ranking_metrics(
    labels: np.ndarray, scores: np.ndarray, weights: np.ndarray
) -> dict[str, np.ndarray]:
    _, hits, misses = counts_by_threshold(labels, scores, weights)
    new_hits = np.diff(hits, prepend=0)
    below = misses[:, -1:] - misses + np.diff(misses, prepend=0) / 2
    precision = hits / np.maximum(hits + misses, 1e-12)
    positives = np.where((hits[:, -1] > 0) & (misses[:, -1] > 0), hits[:, -1], np.nan)
    return {
        "auroc": (new_hits * below).sum(1) / (positives * misses[:, -1]),
        "average_precision": (new_hits * precision).sum(1) / positives,
    }


def counts_by_threshold(
    labels: np.ndarray, scores: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each distinct score from the top, and the positives and negatives that reach it."""
    order = np.argsort(-scores, kind="stable")
    ends = np.flatnonzero(np.append(scores[order][1:] != scores[order][:-1], True))
    ordered = weights[:, order].astype(np.float64)
    hits = np.cumsum(ordered * labels[order], axis=1)[:, ends]
    return scores[order][ends], hits, np.cumsum(ordered, axis=1)[:, ends] - hits


def regression_metrics(
    values: np.ndarray, scores: np.ndarray, weights: np.ndarray
) -> dict[str, np.ndarray]:
    with np.errstate(invalid="ignore", divide="ignore"):
        shares = weights / weights.sum(1, keepdims=True)
        squared_error = shares @ (values - scores) ** 2
        variance = _covariance(values, values, shares)
        return {
            "spearman": _correlation(rankdata(values), rankdata(scores), shares),
            "pearson": _correlation(values, scores, shares),
            "r_squared": 1 - squared_error / np.where(variance > 0, variance, np.nan),
            "rmse": np.sqrt(squared_error),
        }


def call_metrics(labels: np.ndarray, calls: np.ndarray) -> dict[str, float]:
    hits, called, positives = float(labels @ calls), float(calls.sum()), float(labels.sum())
    negatives = len(labels) - positives
    return {
        "precision": hits / called if called else np.nan,
        "recall": hits / positives if positives else np.nan,
        "f1": 2 * hits / (called + positives) if positives else np.nan,
        "false_positive_rate": (called - hits) / negatives if negatives else np.nan,
    }


def calibration_bins(
    labels: np.ndarray, scores: np.ndarray, bins: int = 10
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Mean score, share of positives and size of equally full bins. Ties share a bin."""
    edges = np.quantile(scores, np.arange(1, bins) / bins)
    _, member, sizes = np.unique(
        np.searchsorted(edges, scores), return_inverse=True, return_counts=True
    )
    return np.bincount(member, scores) / sizes, np.bincount(member, labels) / sizes, sizes


def calibration_error(labels: np.ndarray, scores: np.ndarray) -> float:
    """The mean gap between score and share of positives, over ten equally full bins."""
    predicted, observed, sizes = calibration_bins(labels, scores)
    return float(np.average(np.abs(predicted - observed), weights=sizes))


def rank_association(values: np.ndarray, labels: np.ndarray, *, binary: bool) -> np.ndarray:
    """From -1 to 1 for each column: 2 AUROC - 1, or Spearman's correlation. Unknown ranks mid."""
    target = labels if binary else rankdata(labels)
    target = target - target.mean()
    association = np.zeros(values.shape[1])
    step = max(1, _CELLS_PER_BLOCK // len(values))
    for start in range(0, values.shape[1], step):
        ranks = centred_ranks(values[:, start : start + step])
        if binary:
            scale = len(target) * (target @ target) / 2
        else:
            scale = np.linalg.norm(ranks, axis=1) * np.linalg.norm(target)
        association[start : start + step] = ranks @ target / np.maximum(scale, 1e-12)
    return association


def centred_ranks(values: np.ndarray) -> np.ndarray:
    """Columns by rows: each known value's rank less the mean rank, and 0 for the others."""
    columns = np.ascontiguousarray(values.T)
    known = np.isfinite(columns)
    order = np.argsort(np.where(known, columns, np.inf), axis=1)
    ordered = np.take_along_axis(columns, order, 1)
    is_new = np.ones(columns.shape, bool)
    is_new[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    starts = np.flatnonzero(is_new)
    lengths = np.diff(starts, append=columns.size)
    middles = np.repeat(starts % columns.shape[1] + (lengths - 1) / 2, lengths)
    ranks = np.empty(columns.shape)
    np.put_along_axis(ranks, order, middles.reshape(columns.shape), 1)
    ranks -= (known.sum(1, keepdims=True) - 1) / 2
    return ranks * known


def _covariance(first: np.ndarray, second: np.ndarray, shares: np.ndarray) -> np.ndarray:
    first, second = first - first.mean(), second - second.mean()
    return shares @ (first * second) - (shares @ first) * (shares @ second)


def _correlation(first: np.ndarray, second: np.ndarray, shares: np.ndarray) -> np.ndarray:
    spread = _covariance(first, first, shares) * _covariance(second, second, shares)
    # Scores that do not vary say nothing, which is a correlation of 0.
    return _covariance(first, second, shares) / np.sqrt(np.where(spread <= 0, np.inf, spread))
