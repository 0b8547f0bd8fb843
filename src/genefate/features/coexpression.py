"""Which genes are expressed together: three kinds of correlation, and modules."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from scipy import stats

from genefate.features.evidence import Evidence, PairMeasures
from genefate.features.expression import expression_sets, joint_profiles, set_groups
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.run.cache import cached
from genefate.run.parallel import parallel_map
from genefate.stats.clustering import UNCLUSTERED, cluster, unit_profiles

CUSACK_METHODS = ("k-means", "c-means", "average linkage")
CUSACK_COUNTS = (5, 10, 25, 50, 100, 200, 300, 400, 500, 1000, 2000)


def profile_sets(genome: Genome, jobs: int | None) -> dict[str, np.ndarray]:
    """Genes by samples for each set, each category of several sets, and all together."""
    sets = [one for one in expression_sets(genome, jobs) if len(one.data.samples) >= 3]
    profiles = {one.name: one.data.values for one in sets}
    for name, members in set_groups(sets).items():
        if len(members) > 1 and (joint := joint_profiles(members)) is not None:
            profiles[name] = joint
    return profiles


def correlation_points(values: np.ndarray) -> dict[str, np.ndarray]:
    """For each kind of correlation between these rows, points whose dot products it is."""
    pearson = unit_profiles(values)
    return {
        "Pearson": pearson,
        "Spearman": unit_profiles(stats.rankdata(values, axis=1, nan_policy="omit")),
        "partial": partial_points(pearson),
    }


def partial_points(unit: np.ndarray) -> np.ndarray:
    """Correlation given all the other rows, from the shrunk matrix of Schäfer and Strimmer 2005.

    The matrix has low rank, so its inverse needs only a matrix of samples by samples.
    """
    known = np.nan_to_num(unit).astype(np.float64)
    gram, samples = known.T @ known, unit.shape[1]
    squares = np.sum(gram**2) - np.trace(gram)
    fourths = np.sum(np.sum(known**2, axis=0) ** 2) - np.sum(known**4)
    variance = (samples * fourths - squares) / (samples - 1)
    shrinkage = np.clip(variance / max(squares, 1e-12), 1e-3, 1 - 1e-3)
    sizes, axes = np.linalg.eigh(gram)
    points = unit @ axes / np.sqrt(shrinkage / (1 - shrinkage) + np.maximum(sizes, 0))
    return (points / np.sqrt(1 - np.sum(points**2, axis=1, keepdims=True))).astype(np.float32)


def find_modules(
    profiles: Mapping[str, np.ndarray],
    methods: Sequence[str],
    counts: Sequence[int],
    *,
    most: int,
    jobs: int | None,
) -> dict[tuple[str, str], np.ndarray]:
    """For each set and method, rows by `counts`: the row's module, or `UNCLUSTERED`."""

    def modules(work: tuple[str, str]) -> np.ndarray:
        values, method = profiles[work[0]], work[1]
        return cached(
            "modules",
            [values, method, counts, most],
            lambda: {"modules": cluster(unit_profiles(values), method, counts, most=most)},
        )["modules"]

    work = [(name, method) for name in profiles for method in methods]
    return dict(zip(work, parallel_map(modules, work, jobs=jobs, step="Clustering"), strict=True))


def same_cluster(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    """Cusack's pair features: whether two genes are in one cluster, by set, method and k."""
    order = np.argsort(genome.genes)
    profiles = {one.name: one.data.values[order] for one in expression_sets(genome, jobs)}
    sources = {one.name: one.source for one in expression_sets(genome, jobs)}
    counts = [count for count in CUSACK_COUNTS if count < len(order)]
    found = find_modules(profiles, CUSACK_METHODS, counts, most=6000, jobs=jobs)
    for (name, method), modules in found.items():
        if (modules != UNCLUSTERED).any():
            about = ("network", sources[name], f"co-expression in {name}")
            features = [
                Feature(f"same cluster of {k} by {method} in {name}", *about) for k in counts
            ]
            yield PairMeasures(features, partial(_together, modules[np.argsort(order)]))


def _together(modules: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    first, second = modules[a], modules[b]
    return np.where(np.minimum(first, second) == UNCLUSTERED, np.nan, first == second)
