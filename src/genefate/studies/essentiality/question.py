"""Essentiality as a question: every gene, described by all the evidence."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from genefate.features import localisation, profiles
from genefate.features.descriptors.evidence import all_descriptors, main_descriptors
from genefate.features.evidence import Describe
from genefate.features.genes import COMMON_EVIDENCE, GeneFeatures, gather
from genefate.features.network_position import network_position
from genefate.features.single_cells import single_cells
from genefate.features.structure import gene_structure
from genefate.genome.genome import Genome
from genefate.studies.question import Candidates, Question

_EVIDENCE: Sequence[Describe] = (
    *COMMON_EVIDENCE,
    gene_structure,
    single_cells,
    localisation.predicted_features,
    localisation.sequence_signals,
    network_position,
    profiles.expression_patterns,
    profiles.go_patterns,
)


def _genes(kinds: Sequence[Describe], genome: Genome, jobs: int | None) -> Candidates:
    features = GeneFeatures(gather(genome, kinds, jobs))
    return Candidates(np.arange(len(genome.genes))[:, None], features)


ESSENTIALITY = Question(
    "essentiality",
    ("gene",),
    positive=("essential", "E", "lethal", "inviable"),
    negative=("non-essential", "NE", "not essential", "viable", "dispensable"),
    not_candidate="that are not genes",
    candidates=partial(_genes, [*_EVIDENCE, main_descriptors]),
)
# The paper's FULL set adds every descriptor, and the level in every sample.
WITH_EVERY_FEATURE = replace(
    ESSENTIALITY, candidates=partial(_genes, [*_EVIDENCE, profiles.sample_levels, all_descriptors])
)
