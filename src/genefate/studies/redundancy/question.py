"""Redundancy as a question: every pair of paralogs, described by all the evidence."""

import numpy as np

from genefate.features.evolution import known_paralogs, pair_closeness, pair_standing
from genefate.features.genes import COMMON_EVIDENCE, gather
from genefate.features.pairs import PairFeatures
from genefate.genome.genome import Genome
from genefate.homology.paralogs import Paralogs
from genefate.studies.question import Candidates, Question

# The mean and the total follow from these.
LEARNED_RULES = ("minimum", "maximum", "difference", "relative difference")


def paralog_pairs(genome: Genome, jobs: int | None) -> Candidates:
    paralogs = known_paralogs(genome, jobs)
    if paralogs is None or paralogs.pairs.is_empty():
        raise genome.manifest.error(
            "no paralogs can be found from these files",
            "Add the whole genome's proteins, a BLAST table of them as hits, or gene families",
        )
    features = PairFeatures(gather(genome, COMMON_EVIDENCE, jobs), LEARNED_RULES)
    genes = paralogs.pairs.select("a", "b").to_numpy()
    similarity = paralogs.pairs["similarity"].to_numpy().astype(np.float32)
    return Candidates(genes, features, {"similarity": similarity}, _remoteness(paralogs))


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
