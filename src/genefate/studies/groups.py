"""Which labelled rows must never be on both sides of a fold."""

import numpy as np
import polars as pl
from scipy import sparse

from genefate.features.evolution import known_paralogs
from genefate.genome.genome import Genome
from genefate.studies.labels import Labels

# Paralogs this alike count as one family, whatever the family table says.
_CLOSE_SIMILARITY = 0.2
_CLOSE_EVALUE = 1e-50


def fold_groups(genome: Genome, labels: Labels, jobs: int | None) -> np.ndarray:
    """Rows are joined by a shared gene, a family, close paralogs, or the label file's group."""
    genes, count = labels.genes, len(genome.genes)
    members = np.unique(genes)
    links = [(genes[:, 0], genes[:, -1])]
    if (paralogs := known_paralogs(genome, jobs)) is not None:
        is_close = (pl.col("similarity") >= _CLOSE_SIMILARITY).fill_null(
            pl.col("evalue") <= _CLOSE_EVALUE
        )
        close = paralogs.pairs.filter(
            is_close, pl.col("a").is_in(members), pl.col("b").is_in(members)
        )
        links += [
            (close["a"].to_numpy(), close["b"].to_numpy()),
            _chained(members, paralogs.family[members]),
        ]
    if labels.groups is not None:
        links.append(_chained(genes[:, 0], labels.groups))
    a, b = map(np.concatenate, zip(*links, strict=True))
    graph = sparse.coo_array((np.ones(len(a)), (a, b)), shape=(count, count))
    components = sparse.csgraph.connected_components(graph, directed=False)[1][genes[:, 0]]
    # Numbered by their first row, so that the order of the genome's files plays no part.
    _, firsts, groups = np.unique(components, return_index=True, return_inverse=True)
    return firsts[groups]


def _chained(genes: np.ndarray, kinds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Links from each gene to the first of its kind."""
    _, firsts, kind = np.unique(kinds, return_index=True, return_inverse=True)
    return genes, genes[firsts[kind]]
