"""Partners in each network."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import sparse

from genefate.features.evidence import Evidence, Measure, PairMeasures, Sets
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.sources.networks import NETWORKS


def partners(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    for source, links in genome.load(NETWORKS).items():
        feature = partial(Feature, category="network", source=source.name)
        degrees = np.diff(links.indptr)
        known = np.where(degrees > 0, degrees, np.nan)
        yield Measure(feature(f"number of {source.name} partners"), known, attention=True)
        yield Sets(feature(f"{source.name} partners"), links)
        yield PairMeasures([feature(f"linked in {source.name}")], partial(_linked, links, known))


def _linked(
    links: sparse.csr_array, degrees: np.ndarray, a: np.ndarray, b: np.ndarray
) -> np.ndarray:
    return np.where(np.isnan(degrees[a] + degrees[b]), np.nan, links[a, b])[:, None]
