"""Clustering profiles by their correlation, in six ways, with memory that does not grow as n²."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from genefate.run.parallel import blocks
from genefate.run.seeds import derived_seed, random_stream

METHODS = (
    "k-means",
    "c-means",
    "complete linkage",
    "average linkage",
    "Ward linkage",
    "weighted network",
)
UNCLUSTERED = -1

_LINKAGES = {"complete linkage": "complete", "average linkage": "average", "Ward linkage": "ward"}
_ROUNDS = 20
# Langfelder and Horvath's usual power for a signed network.
_SOFT_POWER = 12
_CELLS_PER_BLOCK = 4_000_000


def unit_profiles(values: np.ndarray) -> np.ndarray:
    """Rows whose dot products are Pearson correlations. An unknown value counts as the row's mean.

    A row that is flat, or has under three known values, is all NaN.
    """
    known = np.isfinite(values)
    counts = known.sum(axis=1, keepdims=True)
    means = np.sum(values, axis=1, where=known, keepdims=True, dtype=float) / np.maximum(counts, 1)
    centred = np.where(known, values - means, 0)
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    return (centred / np.where((counts >= 3) & (lengths > 1e-6), lengths, np.nan)).astype(
        np.float32
    )


def cluster(
    points: np.ndarray, method: str, counts: Sequence[int], *, seed: int = 0, most: int = 6000
) -> np.ndarray:
    """Rows by `counts`: the cluster of each of these `unit_profiles`, or `UNCLUSTERED`.

    Of more than `most` rows a random `most` are clustered, and the others join the nearest centre
    or, in a tree, the nearest clustered row.
    """
    clusters = np.full((len(points), len(counts)), UNCLUSTERED, np.int32)
    known = np.flatnonzero(~np.isnan(points).any(axis=1))
    if len(known) < 2:
        return clusters
    chosen = np.sort(random_stream(seed, "clustered").permutation(len(known))[:most])
    points, sample = points[known], points[known[chosen]]
    if method in ("k-means", "c-means"):
        for at, count in enumerate(counts):
            centres = _k_means(sample, min(count, len(sample)), derived_seed(seed, count))
            centres = _c_means(sample, centres) if method == "c-means" else centres
            clusters[known, at] = _nearest(points, centres)
    else:
        tree, nearest = _tree(sample, method), _nearest(points, sample)
        nearest[chosen] = np.arange(len(chosen))
        for at, count in enumerate(counts):
            clusters[known, at] = hierarchy.fcluster(tree, count, "maxclust")[nearest] - 1
    return clusters


def topological_overlap(points: np.ndarray) -> np.ndarray:
    """How far each two rows share neighbours in the signed, weighted correlation network."""
    links = ((1 + points @ points.T) / 2).clip(0, 1)
    # Products of the weakest links would be denormal numbers, which are very slow.
    links = np.where(links > 0.1, links, 0) ** _SOFT_POWER
    np.fill_diagonal(links, 0)
    degrees = links.sum(axis=1)
    return (links @ links.T + links) / (np.minimum.outer(degrees, degrees) + 1 - links)


def _tree(points: np.ndarray, method: str) -> np.ndarray:
    alike = topological_overlap(points) if method == "weighted network" else points @ points.T
    distances = np.maximum(1 - squareform(alike, checks=False).astype(np.float64), 0)
    if method == "Ward linkage":
        distances = np.sqrt(2 * distances)
    return hierarchy.linkage(distances, _LINKAGES.get(method, "average"))


def _k_means(points: np.ndarray, count: int, seed: int) -> np.ndarray:
    solver = KMeans(
        count, init="random", n_init=2 + 100 // count**2, max_iter=_ROUNDS, random_state=seed
    )
    # Repeated profiles can leave fewer clusters than were asked for.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return solver.fit(points).cluster_centers_


def _c_means(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Bezdek's updates at a fuzziness of 1.25: at 2, long profiles draw all centres together."""
    for _ in range(_ROUNDS // 2):
        distances = np.maximum(1 + (centres**2).sum(axis=1) - 2 * points @ centres.T, 1e-6)
        shares = np.square(np.square(distances.min(axis=1, keepdims=True) / distances))
        shares /= shares.sum(axis=1, keepdims=True)
        weights = shares * np.sqrt(np.sqrt(shares)) + np.float32(1e-20)
        centres = weights.T @ points / weights.sum(axis=0)[:, None]
    return centres


def _nearest(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    halves = (centres**2).sum(axis=1) / 2
    parts = blocks(len(points), _CELLS_PER_BLOCK // len(centres))
    return np.concatenate([(points[part] @ centres.T - halves).argmax(axis=1) for part in parts])
