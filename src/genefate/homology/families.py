"""Gene families, as a number for each gene. The largest family is 0."""

import numpy as np
import polars as pl
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from genefate.homology.pairs import pair_numbers

_LEAST_MEAN_LINK = 0.5


def single_linkage(gene_count: int, hits: pl.DataFrame) -> np.ndarray:
    """Any hit joins two families, so proteins that share one domain are chained together."""
    a, b = pair_numbers(hits)
    graph = sparse.coo_array((np.ones(len(a), bool), (a, b)), shape=(gene_count, gene_count))
    return _by_size(connected_components(graph, directed=False)[1])


def average_linkage(gene_count: int, hits: pl.DataFrame) -> np.ndarray:
    """Join the closest groups first, and only while most pairs between them are hits."""
    a, b = pair_numbers(hits)
    link = 0.9 + 0.1 * hits["similarity"].fill_null(0).to_numpy()
    family = single_linkage(gene_count, hits)
    labels = family.astype(np.int64) * gene_count
    graph = sparse.csr_array((link, (a, b)), shape=(gene_count, gene_count))
    for genes in members(family):
        if len(genes) > 2:
            distances = 1 - squareform(graph[genes][:, genes].toarray(), checks=False)
            tree = hierarchy.linkage(distances, "average")
            labels[genes] += hierarchy.fcluster(tree, 1 - _LEAST_MEAN_LINK, "distance") - 1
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


def members(family: np.ndarray) -> list[np.ndarray]:
    """The genes of each family that has several, in ascending order."""
    sizes = np.bincount(family)
    groups = np.split(np.argsort(family, kind="stable"), np.cumsum(sizes[sizes > 1]))
    return groups[:-1]


def family_pairs(family: np.ndarray) -> pl.DataFrame:
    genes = pl.DataFrame({"family": family, "a": np.arange(len(family))})
    pairs = genes.join(genes.rename({"a": "b"}), on="family")
    return pairs.filter(pl.col("a") < pl.col("b")).select("a", "b")


def _by_size(labels: np.ndarray) -> np.ndarray:
    _, first, family, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    return np.argsort(np.lexsort((first, -sizes)))[family]
