"""Redundancy as a question: every pair of paralogs, described by all the evidence."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from genefate.features.evidence import Describe
from genefate.features.evolution import known_paralogs, pair_closeness, pair_standing
from genefate.features.genes import COMMON_EVIDENCE, gather
from genefate.features.likeness import embedded_likeness, family_expression
from genefate.features.pairs import PairFeatures
from genefate.genome.genome import Genome
from genefate.homology.paralogs import Paralogs
from genefate.learn.task import FAVOURED
from genefate.studies.question import Candidates, Question
from genefate.studies.redundancy.lethality import lethality

PAIR_EVIDENCE = (*COMMON_EVIDENCE, embedded_likeness, family_expression)
# The mean and the total follow from these.
LEARNED_RULES = ("minimum", "maximum", "difference", "relative difference")

# A few hundred labels cannot single these out of hundreds of features, so they start with weight.
_KNOWN_TO_MATTER = {"sequence similarity", "sequence identity", "lead over a third copy"}


def paralog_pairs(
    genome: Genome,
    jobs: int | None,
    kinds: Sequence[Describe] = PAIR_EVIDENCE,
    rules: Iterable[str] = LEARNED_RULES,
) -> Candidates:
    """The candidates, in the order of `known_paralogs(genome).pairs`."""
    paralogs = some_paralogs(genome, jobs)
    key = (paralog_pairs, tuple(kinds), tuple(rules))
    if key not in genome.memo:
        evidence = gather(genome, kinds, jobs)
        features = PairFeatures([*evidence, *lethality(genome, evidence, jobs)], rules)
        favoured = f"{FAVOURED}: sequence likeness"
        features.features = [
            replace(feature, category=favoured) if feature.name in _KNOWN_TO_MATTER else feature
            for feature in features.features
        ]
        genome.memo[key] = pair_candidates(paralogs, features)
    return genome.memo[key]


def some_paralogs(genome: Genome, jobs: int | None) -> Paralogs:
    paralogs = known_paralogs(genome, jobs)
    if paralogs is None or paralogs.pairs.is_empty():
        raise genome.manifest.error(
            "no paralogs can be found from these files",
            "Add the whole genome's proteins, a BLAST table of them as hits, or gene families",
        )
    return paralogs


def pair_candidates(paralogs: Paralogs, features: PairFeatures) -> Candidates:
    genes = paralogs.pairs.select("a", "b").to_numpy()
    details = {"identity": paralogs.pairs["identity"].to_numpy().astype(np.float32)}
    return Candidates(genes, features, details, _remoteness(paralogs))


def _remoteness(paralogs: Paralogs) -> np.ndarray:
    """Labelled pairs are mostly each other's closest paralogs, and most candidates are not."""
    closeness = pair_closeness(paralogs.pairs)[1]
    standing = pair_standing(paralogs.pairs, closeness, len(paralogs.family))[0]
    closer = standing["closer paralogs (lower gene)"].fill_nan(0)
    return np.column_stack([-np.nan_to_num(closeness), closer])


REDUNDANCY = Question(
    "redundancy",
    ("gene_a", "gene_b"),
    positive=("redundant",),
    negative=("not redundant", "non-redundant"),
    not_candidate="that are not paralogs",
    candidates=paralog_pairs,
)
