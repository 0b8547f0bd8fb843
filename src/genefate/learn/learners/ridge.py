"""Least squares with a ridge penalty, linear and with a kernel: one solve each, and no tuning."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from genefate.learn.learners.sample import Sample
from genefate.learn.predictors import Kernel, Linear, rbf_exponent
from genefate.run.seeds import random_stream


def ridge(sample: Sample, *, penalty: float = 1.0) -> Linear:
    """The penalty counts in the rows' total variance, so it suits any number of columns."""
    weights, target, mean = _weighted_target(sample)
    centre = (weights / weights.sum()).astype(np.float32) @ sample.rows
    rows = sample.rows - centre
    rows *= np.sqrt(weights, dtype=np.float32)[:, None]
    target = (target * np.sqrt(weights)).astype(np.float32)
    wide = rows.shape[1] > len(rows)
    gram = (rows @ rows.T if wide else rows.T @ rows).astype(np.float64)
    gram[np.diag_indices_from(gram)] += penalty * np.trace(gram) / len(rows) + 1e-6
    solution = _solve(gram, target if wide else target @ rows)
    coefficients = solution.astype(np.float32) @ rows if wide else solution
    return Linear(coefficients, float(mean - centre @ coefficients))


def kernel_ridge(
    sample: Sample, *, penalty: float = 1.0, gamma: float = 1.0, centres: int = 600
) -> Kernel:
    """With more rows than `centres`, a random subset of them spans the fit (Nystrom's method)."""
    weights, target, mean = _weighted_target(sample)
    gamma /= 2 * max(float(sample.rows.var(0).sum()), 1e-6)
    if len(sample) <= centres:
        gram = np.exp(rbf_exponent(sample.rows, sample.rows, gamma)).astype(np.float64)
        gram[np.diag_indices_from(gram)] += penalty / weights
        return Kernel(sample.rows, gamma, _solve(gram, target), mean)
    chosen = random_stream(sample.seed, "centres").choice(len(sample), centres, replace=False)
    spanning = sample.rows[chosen]
    similarity = np.exp(rbf_exponent(sample.rows, spanning, gamma)).astype(np.float64)
    # The jitter outweighs float32's rounding when centres repeat.
    prior = penalty * (similarity[chosen] + 1e-2 * np.eye(centres))
    similarity *= np.sqrt(weights)[:, None]
    moments = (target * np.sqrt(weights)) @ similarity
    return Kernel(spanning, gamma, _solve(similarity.T @ similarity + prior, moments), mean)


def _weighted_target(sample: Sample) -> tuple[np.ndarray, np.ndarray, float]:
    """Row weights that lift the rare class halfway to balance, the centred label, and its mean."""
    weights = np.ones(len(sample))
    if not sample.regression:
        share = sample.labels.mean()
        weights = np.where(sample.labels == 1, share, 1 - share) ** -0.5
        weights /= weights.mean()
    mean = float(np.average(sample.labels, weights=weights))
    return weights, sample.labels - mean, mean


def _solve(gram: np.ndarray, target: np.ndarray) -> np.ndarray:
    return cho_solve(cho_factor(gram, overwrite_a=True, check_finite=False), target)
