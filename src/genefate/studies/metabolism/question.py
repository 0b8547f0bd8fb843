"""Metabolism as a question: every enzyme, described without its pathways or reactions.

An EC number or reaction in a pathway export all but names the pathway, and the enzymes that are
still to be placed have none there. So the export says only which genes are enzymes.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from genefate.features import evolution, expression, function, networks, own_tables, protein, tracks
from genefate.features.domains import likely_domains
from genefate.features.evidence import Describe, Evidence, Flag, Measure
from genefate.features.genes import GeneFeatures, gather
from genefate.features.kindred import duplicates, kindred_means
from genefate.features.neighbours import neighbourhood
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.sources.pathways import ENZYMES, PATHWAYS
from genefate.homology.history import gene_history
from genefate.studies.question import Candidates, Question

# A domain marks an enzyme if this share of the genes with it, and this many, are known enzymes.
_ENZYME_SHARE, _FEWEST_ENZYMES = 0.25, 2
_FEWEST_FLAGGED, _MOST_FLAGS = 8, 150
_MOST_AVERAGED = 80


def known_enzymes(genome: Genome) -> np.ndarray:
    """Which genes have an EC number, a reaction or a pathway."""
    is_enzyme = np.zeros(len(genome.genes), bool)
    if (rows := genome.load_one(PATHWAYS)) is not None:
        is_enzyme[rows["gene"].to_numpy()] = True
    if (listed := genome.load_one(ENZYMES)) is not None:
        is_enzyme[listed] = True
    return is_enzyme


def enzyme_candidates(
    genome: Genome, jobs: int | None, also: np.ndarray | None = None
) -> Candidates:
    """The known enzymes, `also` these genes, and genes with a domain that is typical of those.

    In a genome that names no enzymes, it is every gene.
    """
    is_scored = known_enzymes(genome)
    if not is_scored.any():
        is_scored[:] = True
        genome.note(
            "No file says which genes are enzymes, so all are scored. A score means little for "
            "other genes: add the enzymes to the manifest to leave them out."
        )
    is_scored[[] if also is None else also] = True
    if (domains := likely_domains(genome, jobs)) is not None:
        counts = domains.matrix.T @ is_scored.astype(np.float32)
        least = np.maximum(_ENZYME_SHARE * domains.matrix.sum(axis=0), _FEWEST_ENZYMES)
        is_scored |= domains.matrix @ (counts >= least).astype(np.float32) > 0
    genes = np.array(sorted(np.flatnonzero(is_scored), key=genome.genes.__getitem__))
    return Candidates(genes[:, None], _features(genome, jobs))


def scoring_also(genes: np.ndarray) -> Question:
    """A label makes a gene an enzyme, whether or not the manifest knows it as one."""
    return replace(METABOLISM, candidates=partial(enzyme_candidates, also=genes))


def _features(genome: Genome, jobs: int | None) -> GeneFeatures:
    if _features not in genome.memo:
        evidence = gather(genome, _EVIDENCE, jobs)
        measures = [item for item in evidence if isinstance(item, Measure) and not item.attention]
        # Figures that join several expression sets go before those of single sets.
        measures.sort(key=lambda m: m.feature.category == "expression" != m.feature.source)
        evidence += kindred_means(genome, measures[:_MOST_AVERAGED], jobs)
        if not any(isinstance(item, Measure | Flag) for item in evidence):
            raise genome.manifest.error(
                "no file here describes the genes",
                "Add domains, expression or other evidence; `genefate check` lists the kinds",
            )
        genome.memo[_features] = GeneFeatures(evidence)
    return genome.memo[_features]


def _domains(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    """A flag for each of the enzymes' commonest domains, by accession so that species match."""
    if (domains := likely_domains(genome, jobs)) is None:
        return
    matrix, unknown = domains.matrix, np.where(domains.sizes > 0, 0, np.nan).astype(np.float32)
    feature = partial(Feature, category="domains", source="domains")
    yield Measure(feature("number of domains"), domains.sizes + unknown)
    commonness = np.exp(matrix @ np.log(matrix.sum(axis=0)) / (domains.sizes + unknown))
    yield Measure(feature("genes that share its domains", category="evolution"), commonness)
    is_enzyme = known_enzymes(genome)
    counts = matrix.T @ (is_enzyme | ~is_enzyme.any()).astype(np.float32)
    commonest = np.argsort(-counts, kind="stable")[:_MOST_FLAGS]
    commonest = commonest[counts[commonest] >= _FEWEST_FLAGGED]
    for term, has_it in zip(commonest, matrix[:, commonest].T.toarray(), strict=True):
        yield Flag(feature(f"domain {domains.terms[term]}"), has_it + unknown)


def _other_species(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    for column in gene_history(genome, jobs=jobs):
        values = column.to_numpy().astype(np.float32)
        yield Measure(Feature(column.name, "evolution", "other species"), values)


_EVIDENCE: tuple[Describe, ...] = (
    _domains,
    partial(function.go_terms, without=("process",)),
    evolution.paralogy,
    neighbourhood,
    duplicates,
    _other_species,
    protein.protein_properties,
    expression.expression,
    tracks.track_cover,
    networks.partners,
    own_tables.own_columns,
)

METABOLISM = Question(
    "metabolism",
    ("gene",),
    positive=("specialised", "specialized", "SM", "secondary"),
    negative=("general", "GM", "primary"),
    not_candidate="that are not enzymes",
    candidates=enzyme_candidates,
)
