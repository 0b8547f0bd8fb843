"""In how many cells each gene is expressed, how strongly, and in which clusters of them."""

import warnings
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.cluster.vq import kmeans2

from genefate.features.evidence import Evidence, Measure
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN
from genefate.genome.memberships import indicator
from genefate.genome.roles import Source
from genefate.genome.sources.single_cells import SINGLE_CELLS, SingleCells
from genefate.run.errors import InputError
from genefate.run.seeds import random_stream

_DEPTH = 10_000
_HIGHEST_LOG_LEVEL = 20
_MOST_LEVELS = 2_000
_CLUSTERS, _CELLS_PER_CLUSTER = 12, 25
_MARKERS, _AXES = 500, 15


def single_cells(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    for source, data in genome.load(SINGLE_CELLS).items():
        for name, values in _summaries(_Levels(source, data, len(genome.genes))).items():
            known = np.where(genome.matches[source].covered, values, np.nan)
            yield Measure(Feature(f"{name} [{source.name}]", "single cells", source.name), known)


class _Levels:
    """Genes by cells as log2 of 1 plus the count per 10,000, one sparse part at a time."""

    def __init__(self, source: Source, data: SingleCells, gene_count: int) -> None:
        self.source, self.data, self.gene_count = source, data, gene_count
        totals, highest, is_whole = np.zeros(len(data.cells)), 0.0, True
        for part in data.parts():
            if not (part.data >= 0).all():
                remedy = "Give the counts, or their logarithms before scaling"
                raise InputError("some levels are negative or unknown", remedy, path=source.path)
            totals += part.sum(axis=0)
            highest = max(highest, part.data.max(initial=0))
            is_whole = is_whole and np.array_equal(part.data, part.data.round())
        self._is_log = not is_whole and highest <= _HIGHEST_LOG_LEVEL
        # An empty droplet is no cell.
        self.is_cell = totals > 0
        if not self.is_cell.any():
            raise InputError(
                "every level is 0", "Check that it is the right file", path=source.path
            )
        self._scales = (_DEPTH / np.where(self.is_cell, totals, 1)).astype(np.float32)
        rows = np.flatnonzero(data.genes != UNKNOWN)
        # Of the rows that name one gene, the one with the most reads stands for it.
        if len(np.unique(data.genes[rows])) < len(rows):
            reads = np.sum([part.sum(axis=1) for part in data.parts()], axis=0)
            rows = rows[np.argsort(-reads[rows], kind="stable")]
        self._genes, firsts = np.unique(data.genes[rows], return_index=True)
        self._rows = rows[firsts]

    def parts(self) -> Iterator[sparse.sparray]:
        for part in self.data.parts():
            if self._is_log:
                yield part
                continue
            by_cell = part.format == "csc"
            scales = (
                self._scales.repeat(np.diff(part.indptr)) if by_cell else self._scales[part.indices]
            )
            yield _with_values(part, np.log2(1 + part.data * scales))

    def by_gene(self, values: np.ndarray) -> np.ndarray:
        """Values for the file's rows, as values for the genes."""
        result = np.full((self.gene_count, *values.shape[1:]), np.nan)
        result[self._genes] = values[self._rows]
        return result


def _with_values(part: sparse.sparray, values: np.ndarray) -> sparse.sparray:
    return type(part)((values, part.indices, part.indptr), shape=part.shape)


def _summaries(levels: _Levels) -> dict[str, np.ndarray]:
    count, moments = levels.is_cell.sum(), np.zeros((3, len(levels.data.genes)))
    for part in levels.parts():
        powers = ((part.data > 0).astype(np.float32), part.data, part.data**2)
        moments += [_with_values(part, power) @ np.ones(part.shape[1]) for power in powers]
    expressing, total, squares = moments
    mean = total / count
    variance = np.maximum(squares / count - mean**2, 0)
    dispersion = variance / np.where(mean > 0, mean, np.nan)
    names, groups = _groups(levels, np.nan_to_num(dispersion) * (expressing > 0.01 * count), mean)
    means = sum((part @ groups).toarray() for part in levels.parts()) / groups.sum(axis=0)
    found = {
        "share of cells expressing": expressing / count,
        "mean level in cells": mean,
        "level in the cells expressing": total / np.where(expressing > 0, expressing, np.nan),
        "dispersion among cells": dispersion,
        "specificity to some cells": 1 - means.mean(axis=1) / np.maximum(means.max(axis=1), 1e-9),
        **{f"level in {name}": means[:, at] for at, name in enumerate(names)},
    }
    return {name: levels.by_gene(values) for name, values in found.items()}


def _groups(
    levels: _Levels, dispersion: np.ndarray, mean: np.ndarray
) -> tuple[list[str], sparse.csr_array]:
    """The clusters or cells that each get a feature, and cells by those."""
    data, source = levels.data, levels.source
    if source.options.get("levels") == "cells":
        words = np.array(data.cells)
    elif data.clusters is not None:
        words = np.array(data.clusters)
    else:
        words = np.char.add("cluster ", (1 + _found_clusters(levels, dispersion, mean)).astype(str))
    cells = np.flatnonzero(levels.is_cell & (words != ""))
    names, numbers = np.unique(words[cells], return_inverse=True)
    if not 0 < len(names) <= _MOST_LEVELS:
        problem = f"levels are wanted for {len(names):,} cells or clusters"
        remedy = f'Use levels = "clusters", with 1 to {_MOST_LEVELS:,} of them'
        raise InputError(problem, remedy, path=source.path)
    return names.tolist(), indicator(cells, numbers, (len(words), len(names)))


def _found_clusters(levels: _Levels, dispersion: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """k-means on the leading axes of the most variable genes, the largest cluster first."""
    count = int(np.clip(levels.is_cell.sum() // _CELLS_PER_CLUSTER, 1, _CLUSTERS))
    markers = np.argsort(-dispersion, kind="stable")[:_MARKERS]
    values = np.zeros((len(markers), levels.is_cell.sum()), np.float32)
    column = np.cumsum(levels.is_cell) - 1
    for part in levels.parts():
        entries = part[markers].tocoo()
        entries.eliminate_zeros()
        values[entries.row, column[entries.col]] = entries.data
    values -= mean[markers, None]
    axes = np.linalg.eigh(values @ values.T)[1][:, -_AXES:]
    with warnings.catch_warnings(action="ignore"):  # a cluster may end up empty
        found = kmeans2(values.T @ axes, count, 20, minit="points", seed=random_stream(0, "cells"))[
            1
        ]
    ranks = np.argsort(np.argsort(-np.bincount(found), kind="stable"))
    return ranks[found][column]
