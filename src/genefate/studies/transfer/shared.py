"""The features that two genomes share, each as a percentile within its own genome."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.studies.question import Candidates, name_ranks, row_keys

PERCENTILE = " (percentile)"

_MOST_REFERENCE_ROWS = 5000


class Normalised:
    """Another genome's `features`, made in this one. Those that it lacks are unknown."""

    def __init__(self, genome: Genome, candidates: Candidates, features: Sequence[Feature]) -> None:
        places = {feature.name: at for at, feature in enumerate(candidates.features.features)}
        self.features = list(features)
        self.columns = np.array([places.get(plain_name(feature), -1) for feature in features], int)
        self._candidates = candidates
        reference = candidates.features.values(reference_rows(genome, candidates))
        self._scales = {}
        for at, (feature, column) in enumerate(zip(features, self.columns, strict=True)):
            if column >= 0 and feature.name.endswith(PERCENTILE):
                values = reference[:, column]
                self._scales[at] = np.sort(values[np.isfinite(values)])

    def values(self, rows: np.ndarray) -> np.ndarray:
        """For some of the candidates' rows."""
        candidates = self._candidates
        values = candidates.features.values(candidates.genes[rows]).take(self.columns, axis=1)
        values[:, self.columns < 0] = np.nan
        for at, scale in self._scales.items():
            own = values[:, at]
            ranks = np.searchsorted(scale, own) + np.searchsorted(scale, own, side="right")
            values[:, at] = np.where(np.isnan(own), np.nan, 50 * ranks / (len(scale) or np.nan))
        return values


def as_portable(features: Sequence[Feature], values: np.ndarray) -> list[Feature]:
    """Yes or no means the same in any genome. Every other feature becomes a percentile."""
    binary = ((values == 0) | (values == 1) | np.isnan(values)).all(axis=0)
    return [
        feature if is_binary else replace(feature, name=feature.name + PERCENTILE)
        for feature, is_binary in zip(features, binary, strict=True)
    ]


def plain_name(feature: Feature) -> str:
    return feature.name.removesuffix(PERCENTILE)


def varied(values: np.ndarray) -> np.ndarray:
    """Which columns have two different known values."""
    return np.fmax.reduce(values, axis=0) > np.fmin.reduce(values, axis=0)


def reference_rows(genome: Genome, candidates: Candidates) -> np.ndarray:
    """The genes or pairs that set a genome's scale, chosen without regard to labels.

    For pairs it is each gene's closest, as one large family can hold most of a genome's pairs.
    """
    ranks = name_ranks(genome)
    if candidates.genes.shape[1] == 1:
        genes = np.argsort(ranks)[:, None]
    else:
        genes = candidates.genes[order := np.argsort(row_keys(ranks[candidates.genes]))]
        if candidates.remoteness is not None:
            closest = np.argsort(candidates.remoteness[order, 0], kind="stable")
            firsts = np.unique(genes[closest].ravel(), return_index=True)[1] // 2
            genes = genes[np.unique(closest[firsts])]
    return genes[:: -(-len(genes) // _MOST_REFERENCE_ROWS)]
