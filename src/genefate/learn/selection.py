"""Ranking prepared columns by how much they help predict the label."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.stats import rankdata
from sklearn.linear_model import enet_path

from genefate.learn.learners.sample import Sample
from genefate.learn.learners.trees import grow_forest
from genefate.run.seeds import random_stream

_CANDIDATES = 3000
_PLS_FITS, _PLS_COMPONENTS, _PLS_SPARSITY = 30, 3, 0.5


def rank_columns(sample: Sample, rows: np.ndarray, selector: str) -> np.ndarray:
    """All columns, best first, judged on some rows.

    A selector sees the few thousand columns that correlate best with the label. Those that it
    does not use, and the rest, follow in order of that correlation.
    """
    order = np.argsort(-np.abs(sample.correlations(rows)), kind="stable")
    if selector == "none":
        return order
    candidates = order[:_CANDIDATES]
    merit = SELECTORS[selector](sample.take(rows, "selection").on_columns(candidates))
    return np.concatenate([candidates[np.argsort(-merit, kind="stable")], order[_CANDIDATES:]])


def _forest(sample: Sample) -> np.ndarray:
    return grow_forest(sample, 300, 8, 2, 0).feature_importance("gain")


def _elastic_net(sample: Sample) -> np.ndarray:
    """The area under each coefficient's path, which rewards entering early and staying large."""
    sample = _standardised(sample)
    rows, labels = np.asfortranarray(sample.rows), sample.labels.astype(np.float32)
    path = enet_path(rows, labels, l1_ratio=0.5, eps=0.05, alphas=12, tol=1e-3, max_iter=100)[1]
    return np.abs(path).sum(1)


def _sparse_pls(sample: Sample) -> np.ndarray:
    """Each coefficient's mean over its spread, in sparse PLS fits to random 80% of the rows."""
    sample = _standardised(sample)
    random = random_stream(sample.seed, "sparse PLS")
    draws = (random.permutation(len(sample))[: int(0.8 * len(sample))] for _ in range(_PLS_FITS))
    fits = np.array([sparse_pls_coefficients(sample.rows, sample.labels, rows) for rows in draws])
    return np.abs(fits.mean(0)) / (fits.std(0) + 1e-9)


def _consensus(sample: Sample) -> np.ndarray:
    """A column ranks by the worse of its two ranks, so the top of the list is where both agree."""
    ranks = np.array(
        [rankdata(selector(sample), "min") for selector in (_elastic_net, _sparse_pls)]
    )
    return ranks.min(0) + ranks.max(0) / (ranks.shape[1] + 1)


def sparse_pls_coefficients(values: np.ndarray, labels: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Chun and Keles: each step adds the columns nearest the residual, then refits PLS on all."""
    target = (labels[rows] - labels[rows].mean()).astype(np.float32)
    coefficients, residual = np.zeros(values.shape[1]), np.zeros(len(values), np.float32)
    active = np.zeros(values.shape[1], bool)
    residual[rows] = target
    for components in range(1, _PLS_COMPONENTS + 1):
        pull = np.abs(residual @ values)
        active |= pull >= _PLS_SPARSITY * pull.max()
        part = values[:, active][rows]
        part -= part.mean(0)
        coefficients[active] = fitted = pls_coefficients(part, target, components)
        residual[rows] = target - part @ fitted
    return coefficients


def pls_coefficients(centred: np.ndarray, target: np.ndarray, components: int) -> np.ndarray:
    """PLS of one response is least squares within the first Krylov directions."""
    directions = [target @ centred]
    for _ in range(components - 1):
        directions.append((centred @ directions[-1] / len(target)) @ centred)
    basis = np.linalg.qr(np.array(directions).T)[0]
    return basis @ np.linalg.lstsq(centred @ basis, target, rcond=1e-5)[0]


def _standardised(sample: Sample) -> Sample:
    rows = sample.rows - sample.rows.mean(0)
    rows /= np.maximum(rows.std(0), 1e-6)
    labels = (sample.labels - sample.labels.mean()) / max(sample.labels.std(), 1e-12)
    return replace(sample, rows=rows, labels=labels)


SELECTORS: dict[str, Callable[[Sample], np.ndarray]] = {
    "random_forest": _forest,
    "elastic_net": _elastic_net,
    "sparse_pls": _sparse_pls,
    "consensus": _consensus,
}
