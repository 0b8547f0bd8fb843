"""The forms that evidence about genes takes. Gene and pair features are both made from these."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.memberships import Memberships


@dataclass(frozen=True)
class Measure:
    """A number for each gene. `attention` marks one that grows as a gene is studied."""

    feature: Feature
    values: np.ndarray
    attention: bool = False


@dataclass(frozen=True)
class Flag:
    """For each gene 1, 0 or NaN."""

    feature: Feature
    values: np.ndarray


@dataclass(frozen=True)
class Sets:
    """Genes by the things that they can share. The feature's name is a plural: `domains`."""

    feature: Feature
    matrix: sparse.csr_array


@dataclass(frozen=True)
class PairMeasures:
    """Numbers that only a pair has. `values(a, b)` is pairs by features, and gets `a < b`."""

    features: Sequence[Feature]
    values: Callable[[np.ndarray, np.ndarray], np.ndarray]


Evidence = Measure | Flag | Sets | PairMeasures
Describe = Callable[[Genome, int | None], Iterable[Evidence]]


def membership_evidence(
    feature: Feature, members: Memberships, *, flags: int, attention: bool = False
) -> Iterator[Evidence]:
    """How many terms a gene has, which it shares, and a flag for each of the commonest."""
    unknown = np.where(members.sizes > 0, 0, np.nan).astype(np.float32)
    count = Feature(f"number of {feature.name}", feature.category, feature.source)
    yield Measure(count, members.sizes + unknown, attention)
    yield Sets(feature, members.matrix)
    by_term = members.matrix.tocsc()
    sizes = np.diff(by_term.indptr)
    previous = np.empty(0)
    # A term that most genes have says as little as one that few have.
    for term in np.argsort(-np.minimum(sizes, (members.sizes > 0).sum() - sizes), kind="stable")[
        :flags
    ]:
        has_term = by_term[:, [term]].toarray()[:, 0]
        if sizes[term] > 1 and not np.array_equal(has_term, previous):
            yield Flag(
                Feature(members.labels[term], feature.category, feature.source), has_term + unknown
            )
        previous = has_term
