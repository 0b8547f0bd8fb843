"""Gene families, as a number for each gene. The largest family is 0."""

from collections.abc import Callable

import numpy as np
import polars as pl
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from genefate.homology.pairs import PAIR, both_ways, pair_numbers, ranked

# Single linkage joins a third of a plant's genes, and most pairs of those are unrelated.
LARGEST_PAIRED_FAMILY = 2000

_NEIGHBOURS, _INFLATION, _NEGLIGIBLE_FLOW, _ROUNDS = 20, 1.5, 1e-3, 50
_CLEAR_SIMILARITY = 0.15
# Of a fusion's two parts, at most one is this long.
_LEAST_LENGTH_RATIO = 0.55


def single_linkage(gene_count: int, hits: pl.DataFrame) -> np.ndarray:
    """Any hit joins two families, so proteins that share one domain are chained together."""
    return _components(_graph(gene_count, hits, np.ones(len(hits))))


def markov_clusters(gene_count: int, hits: pl.DataFrame) -> np.ndarray:
    """Markov clustering (Enright 2002) of each gene's closest hits."""
    if hits["similarity"].count():
        weight = pl.col("similarity").fill_null(0) ** 2
    else:
        weight = -pl.col("evalue").clip(1e-200).log10().fill_null(0) / 200
    hits = ranked(hits.with_columns(weight=weight.clip(1e-4)), [-pl.col("weight")])
    links = both_ways(hits.filter(pl.min_horizontal("rank_a", "rank_b") < _NEIGHBOURS))
    flow = _graph(gene_count, links, links["weight"].to_numpy())
    loops = np.maximum(flow.max(axis=1).toarray().ravel(), _NEGLIGIBLE_FLOW)
    flow = _rows_to_one(flow + sparse.diags_array(loops))
    for _ in range(_ROUNDS):
        flow = _rows_to_one((flow @ flow).power(_INFLATION))
        flow.data[flow.data < _NEGLIGIBLE_FLOW] = 0
        flow.eliminate_zeros()
    return _components(flow)


def unchained(
    clusters: np.ndarray,
    hits: pl.DataFrame,
    lengths: np.ndarray,
    similarity: Callable[[pl.DataFrame], pl.Series],
) -> np.ndarray:
    """Split clusters by average linkage, so that most pairs in a family are related end to end.

    A table may list only each gene's best hits, so `similarity` aligns the pairs that it lacks.
    """
    others = family_pairs(clusters).join(hits, PAIR, "anti").sort(PAIR)
    others = others.with_columns(similarity(others)).filter(
        pl.col("similarity") >= _CLEAR_SIMILARITY
    )
    related = pl.concat([hits.select(others.columns), others])
    shorter, longer = np.sort(lengths[np.array(pair_numbers(related))], axis=0)
    related = related.filter((shorter >= _LEAST_LENGTH_RATIO * longer) | (shorter == 0))
    # Every link is worth nearly 1, and the most similar genes join first.
    graph = _graph(
        len(clusters), related, 0.9 + 0.1 * related["similarity"].fill_null(0).to_numpy()
    )
    labels = clusters.astype(np.int64) * len(clusters)
    for genes in _members(clusters):
        if len(genes) > 2:
            distances = 1 - squareform(graph[genes][:, genes].toarray(), checks=False)
            tree = hierarchy.linkage(distances, "average")
            labels[genes] += hierarchy.fcluster(tree, 0.5, "distance") - 1
    return _by_size(labels)


def listed_families(genes: list[str], rows: pl.DataFrame) -> tuple[np.ndarray, list[str]]:
    """From rows of `group, gene`, with each family's name. A gene in two goes to the larger."""
    rows = rows.sort(pl.len().over("group"), "group", descending=True).unique("gene", keep="first")
    labels = -np.arange(1, len(genes) + 1)
    labels[rows["gene"]] = rows["group"].rank("dense")
    family = _by_size(labels)
    # A gene that the file leaves out is a family under its own name.
    names = dict(zip(family.tolist(), genes, strict=True))
    names |= dict(zip(family[rows["gene"]].tolist(), rows["group"], strict=True))
    return family, [names[number] for number in range(family.max() + 1)]


def _members(family: np.ndarray) -> list[np.ndarray]:
    """The genes of each family that has several, in ascending order."""
    sizes = np.bincount(family)
    groups = np.split(np.argsort(family, kind="stable"), np.cumsum(sizes[sizes > 1]))
    return groups[:-1]


def family_pairs(family: np.ndarray) -> pl.DataFrame:
    """Every two genes of a family, up to the `LARGEST_PAIRED_FAMILY`."""
    genes = pl.DataFrame({"family": family, "a": np.arange(len(family))})
    genes = genes.filter(pl.len().over("family") <= LARGEST_PAIRED_FAMILY)
    pairs = genes.join(genes.rename({"a": "b"}), on="family")
    return pairs.filter(pl.col("a") < pl.col("b")).select("a", "b")


def _graph(gene_count: int, pairs: pl.DataFrame, weights: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((weights, pair_numbers(pairs)), shape=(gene_count, gene_count))


def _rows_to_one(flow: sparse.csr_array) -> sparse.csr_array:
    return sparse.diags_array(1 / np.maximum(flow.sum(axis=1), 1e-300)) @ flow


def _components(graph: sparse.csr_array) -> np.ndarray:
    return _by_size(connected_components(graph, directed=False)[1])


def _by_size(labels: np.ndarray) -> np.ndarray:
    _, first, family, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    return np.argsort(np.lexsort((first, -sizes)))[family]
