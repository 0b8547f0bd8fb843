"""Essentiality as a question: every gene, described by all the evidence."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from genefate.features import localisation, profiles
from genefate.features.conservation import other_species
from genefate.features.descriptors.evidence import all_descriptors, main_descriptors
from genefate.features.evidence import Describe
from genefate.features.genes import COMMON_EVIDENCE, GeneFeatures, gather
from genefate.features.low_complexity import low_complexity
from genefate.features.network_position import network_position
from genefate.features.single_cells import single_cells
from genefate.features.structure import gene_structure
from genefate.features.tracks import track_counts
from genefate.features.variants import variants
from genefate.genome.genome import Genome
from genefate.studies.question import Candidates, Question

_EVIDENCE: Sequence[Describe] = (
    *COMMON_EVIDENCE,
    other_species,
    gene_structure,
    track_counts,
    variants,
    single_cells,
    localisation.predicted_features,
    localisation.sequence_signals,
    low_complexity,
    network_position,
    profiles.expression_patterns,
    profiles.go_patterns,
)


def _genes(kinds: Sequence[Describe], genome: Genome, jobs: int | None) -> Candidates:
    features = GeneFeatures(gather(genome, list(dict.fromkeys(kinds)), jobs))
    return Candidates(np.arange(len(genome.genes))[:, None], features)


ESSENTIALITY = Question(
    "essentiality",
    ("gene",),
    positive=("essential", "E", "lethal", "inviable"),
    negative=("non-essential", "NE", "not essential", "viable", "dispensable"),
    not_candidate="that are not genes",
    candidates=partial(_genes, [*_EVIDENCE, main_descriptors]),
)
# The paper's FULL set adds every descriptor, and the level in every sample. Its models say so.
EVERY_FEATURE = "essentiality from every feature"
WITH_EVERY_FEATURE = replace(
    ESSENTIALITY, candidates=partial(_genes, [*_EVIDENCE, profiles.sample_levels, all_descriptors])
)
