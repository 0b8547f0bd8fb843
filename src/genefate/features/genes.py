"""Evidence as features of single genes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from genefate.features import (
    conservation,
    evolution,
    expression,
    function,
    networks,
    own_tables,
    protein,
    tracks,
)
from genefate.features.evidence import Describe, Evidence, Flag, Measure
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.run.progress import track

# Cusack's six categories, from whatever the manifest has.
COMMON_EVIDENCE: Sequence[Describe] = (
    function.domains,
    function.go_terms,
    function.pathways,
    evolution.paralogy,
    conservation.other_species,
    protein.protein_properties,
    expression.expression,
    tracks.track_cover,
    networks.partners,
    own_tables.own_columns,
)


def gather(genome: Genome, kinds: Sequence[Describe], jobs: int | None) -> list[Evidence]:
    return [item for kind in track(kinds, "Describing genes") for item in kind(genome, jobs)]


class GeneFeatures:
    """`values` takes a column of gene positions. `attention` marks signs of being well studied."""

    def __init__(self, evidence: Iterable[Evidence]) -> None:
        items = [item for item in evidence if isinstance(item, Measure | Flag)]
        self.features = with_distinct_names([item.feature for item in items])
        self.attention = np.array(
            [isinstance(item, Measure) and item.attention for item in items], bool
        )
        self._columns = [item.values for item in items]

    def values(self, genes: np.ndarray) -> np.ndarray:
        values = np.empty((len(genes), len(self.features)), np.float32)
        for at, column in enumerate(self._columns):
            values[:, at] = column[genes[:, 0]]
        return values


def with_distinct_names(features: Iterable[Feature]) -> list[Feature]:
    """Users choose some of the names, so two may meet."""
    seen: Counter[str] = Counter()
    distinct = []
    for feature in features:
        seen[feature.name] += 1
        number = seen[feature.name]
        distinct.append(
            feature if number == 1 else replace(feature, name=f"{feature.name} #{number}")
        )
    return distinct
