"""How central each gene is in each network, and in which part of it the gene lies."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from genefate.features.embedding import leading_axes, unit_rows
from genefate.features.evidence import Evidence, Measure
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.memberships import indicator
from genefate.genome.sources.networks import NETWORKS
from genefate.run.parallel import blocks
from genefate.run.seeds import random_stream

_MOST_DIMENSIONS = 128
_DAMPING, _STEPS = 0.85, 60
_PATH_SOURCES = 128
_ROWS_PER_BLOCK = 1000


def network_position(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    for source, links in genome.load(NETWORKS).items():
        inside = np.diff(links.indptr) > 0
        if not inside.any():
            continue
        for name, values in centralities(links).items():
            feature = Feature(f"{name} in {source.name}", "network", source.name)
            yield Measure(feature, np.where(inside, values, np.nan))
        for at, values in enumerate(spectral_embedding(links, _real_dimensions(links)).T):
            near = genome.genes[np.nanargmax(values)]
            name = f"{source.name} axis {at + 1} (towards {near})"
            yield Measure(
                Feature(name, "network neighbourhood", source.name, f"place in {source.name}"),
                values,
            )


def spectral_embedding(links: sparse.csr_array, dimensions: int) -> np.ndarray:
    """Genes by dimensions, of length 1 and NaN outside the network. Neighbours lie close."""
    return unit_rows(_spectral_axes(links, dimensions))


def _real_dimensions(links: sparse.csr_array) -> int:
    """How many axes are stronger than chance makes them, in a network of the same degrees."""
    ends = random_stream(0, "rewired").permutation(links.nonzero()[0]).reshape(2, -1)
    rewired = indicator(ends.ravel(), ends[::-1].ravel(), links.shape)
    real, chance = (
        np.linalg.norm(_spectral_axes(one, _MOST_DIMENSIONS), axis=0) for one in (links, rewired)
    )
    # The first axis of any network follows its degrees.
    return max(2, int((real > chance[1]).sum()))


def _spectral_axes(links: sparse.csr_array, dimensions: int) -> np.ndarray:
    degrees = np.diff(links.indptr)
    # Adding the mean degree keeps small islands from taking an axis each (Qin and Rohe 2013).
    weights = sparse.diags_array((degrees + degrees[degrees > 0].mean()) ** -0.5, dtype=np.float32)
    closed = links + sparse.diags_array((degrees > 0).astype(np.float32))
    return leading_axes(weights @ closed @ weights, dimensions)[0]


def centralities(links: sparse.csr_array) -> dict[str, np.ndarray]:
    degrees = np.diff(links.indptr).astype(np.float64)
    inside, divisor = degrees > 0, np.maximum(degrees, 1)
    rank, leading = inside.astype(np.float64), inside.astype(np.float64)
    for _ in range(_STEPS):
        rank = (1 - _DAMPING) * inside + _DAMPING * (links @ (rank / divisor))
        leading += links @ leading
        leading /= leading.max()
    parts = blocks(len(degrees), _ROWS_PER_BLOCK)
    triangles = np.concatenate([(links[rows] @ links * links[rows]).sum(axis=1) for rows in parts])
    clustering = triangles / np.maximum(degrees * (degrees - 1), 1)
    closeness, betweenness = _shortest_paths(links, np.flatnonzero(inside))
    return {
        "PageRank": rank,
        "eigenvector centrality (log10)": np.log10(np.maximum(leading, 1e-9)),
        "closeness": closeness,
        "betweenness (log10)": np.log10(1 + betweenness),
        "core number": _core_numbers(links),
        "clustering": clustering,
        "links among partners (log10)": np.log10(1 + triangles / 2),
        "partners' mean number of partners": links @ degrees / divisor,
    }


def _core_numbers(links: sparse.csr_array) -> np.ndarray:
    left = np.diff(links.indptr).astype(np.float64)
    cores, level = np.zeros(len(left)), 0.0
    while np.isfinite(left).any():
        level = max(level, left.min())
        peeled = np.flatnonzero(left <= level)
        cores[peeled], left[peeled] = level, np.inf
        left -= np.bincount(links[peeled].indices, minlength=len(left))
    return cores


def _shortest_paths(links: sparse.csr_array, genes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Harmonic closeness and Brandes's betweenness, from a sample of starting genes."""
    starts = random_stream(0, "paths").permutation(genes)[:_PATH_SOURCES]
    paths = np.zeros((links.shape[0], len(starts)))
    paths[starts, np.arange(len(starts))] = 1
    depths = np.where(paths > 0, 0, -1).astype(np.int32)
    front, deepest = paths.copy(), 0
    while (front := links @ front * (depths < 0)).any():
        deepest += 1
        depths[front > 0] = deepest
        paths += front
    dependence = np.zeros_like(paths)
    for depth in range(deepest, 1, -1):
        flow = (depths == depth) * (1 + dependence) / np.maximum(paths, 1)
        dependence += (depths == depth - 1) * paths * (links @ flow)
    closeness = ((depths > 0) / np.maximum(depths, 1)).mean(axis=1)
    return closeness, dependence.mean(axis=1) * len(genes) / 2
