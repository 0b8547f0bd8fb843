"""How alike two genes are where plain overlaps are mostly empty or mostly trivial."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import sparse

from genefate.features.embedding import leading_axes, unit_rows
from genefate.features.evidence import Evidence, Measure, PairMeasures
from genefate.features.evolution import known_paralogs, pair_closeness
from genefate.features.network_position import spectral_embedding
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.sources.expression import EXPRESSION
from genefate.genome.sources.go import GO
from genefate.genome.sources.networks import NETWORKS

_DIMENSIONS = 64


def embedded_likeness(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    """Nearness in each network and in each aspect of GO, and the rarest term in common."""
    for source, links in genome.load(NETWORKS).items():
        if links.nnz:
            feature = Feature(
                f"nearness in {source.name}", "network", source.name, f"{source.name} partners"
            )
            yield PairMeasures([feature], partial(_cosine, spectral_embedding(links, _DIMENSIONS)))
    for source, aspects in genome.load(GO).items():
        for aspect, members in aspects.items():
            topic = f"GO {aspect} terms"
            rarity = np.log2((members.sizes > 0).sum() / members.matrix.sum(axis=0)).astype(
                np.float32
            )
            weighted = members.matrix @ sparse.diags_array(rarity)
            near = Feature(f"nearness in {topic}", "function", source.name, topic)
            yield PairMeasures(
                [near], partial(_cosine, unit_rows(leading_axes(weighted, _DIMENSIONS)[0]))
            )
            rarest = Feature(
                f"rarity of the rarest common GO {aspect} term", "function", source.name, topic
            )
            yield PairMeasures([rarest], partial(_rarest_common, members.matrix, weighted))


def family_expression(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    """How much of a family's output a pair makes: other copies back it up only if expressed."""
    paralogs = known_paralogs(genome, jobs)
    if paralogs is None or paralogs.pairs.is_empty():
        return
    a, b = paralogs.pairs["a"].to_numpy(), paralogs.pairs["b"].to_numpy()
    closeness = np.nan_to_num(pair_closeness(paralogs.pairs)[1])
    weights = sparse.csr_array(
        (np.r_[closeness, closeness], (np.r_[a, b], np.r_[b, a])), (len(genome.genes),) * 2
    )
    for source, data in genome.load(EXPRESSION).items():
        if not data.is_change:
            known = np.isfinite(data.values)
            levels = np.where(known, np.exp2(data.values.astype(float)), 0).sum(axis=1) / np.where(
                known.any(axis=1), known.sum(axis=1), np.nan
            )
            others = weights @ np.nan_to_num(levels)
            name = f"share of the family's expression in {source.name}"
            yield Measure(Feature(name, "expression", source.name), levels / (levels + others))
            feature = Feature(f"pair's {name}", "expression", source.name, name)
            yield PairMeasures([feature], partial(_pair_share, weights, levels, others))


def _cosine(points: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", points[a], points[b])[:, None]


def _rarest_common(
    terms: sparse.csr_array, weighted: sparse.csr_array, a: np.ndarray, b: np.ndarray
) -> np.ndarray:
    sizes = np.diff(terms.indptr)
    rarest = terms[a].multiply(weighted[b]).max(axis=1).toarray().ravel()
    return np.where((sizes[a] > 0) & (sizes[b] > 0), rarest, np.nan)[:, None]


def _pair_share(
    weights: sparse.csr_array, levels: np.ndarray, others: np.ndarray, a: np.ndarray, b: np.ndarray
) -> np.ndarray:
    own = levels[a] + levels[b]
    rest = (others[a] + others[b] - weights[a, b] * own) / 2
    return (own / (own + rest))[:, None]
