"""Which labelled rows must never be on both sides of a fold."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import sparse

from genefate.features.evolution import known_paralogs
from genefate.genome.genome import Genome
from genefate.studies.labels import Labels
from genefate.studies.question import name_ranks

# Paralogs this alike count as one family, whatever the family table says.
_CLOSE_SIMILARITY = 0.2
_CLOSE_EVALUE = 1e-50

Links = tuple[np.ndarray, np.ndarray]


def fold_groups(genome: Genome, labels: Labels, jobs: int | None) -> np.ndarray:
    """Rows are joined by a shared gene, a family, close paralogs, or the label file's group."""
    genes = labels.genes
    links = [(genes[:, 0], genes[:, -1])]
    if labels.groups is not None:
        links.append(_chained(genes[:, 0], labels.groups))
    return related_genes(genome, np.unique(genes), jobs, links)[genes[:, 0]]


def related_genes(
    genome: Genome, members: np.ndarray, jobs: int | None, links: Sequence[Links] = ()
) -> np.ndarray:
    """A number for each gene, shared by `members` that families, close paralogs or links join."""
    count = len(genome.genes)
    links = [*links, (members, members)]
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
    # Numbered in the order of the genes' names, so that the order of the files plays no part.
    ranks = name_ranks(genome)
    a, b = (ranks[np.concatenate(side)] for side in zip(*links, strict=True))
    graph = sparse.coo_array((np.ones(len(a)), (a, b)), shape=(count, count))
    return sparse.csgraph.connected_components(graph, directed=False)[1][ranks]


def _chained(genes: np.ndarray, kinds: np.ndarray) -> Links:
    """Links from each gene to the first of its kind."""
    _, firsts, kind = np.unique(kinds, return_index=True, return_inverse=True)
    return genes, genes[firsts[kind]]
