"""A genome as a starter model sees it, for each of the three questions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from genefate.features.domains import likely_domains
from genefate.features.genes import GeneFeatures
from genefate.features.pairs import PairFeatures
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.memberships import Memberships
from genefate.genome.sources.go import GO as GO_ROLE
from genefate.homology.domains import gene_domains
from genefate.run.errors import InputError
from genefate.studies.essentiality.question import ESSENTIALITY
from genefate.studies.metabolism.question import METABOLISM, known_enzymes
from genefate.studies.question import Candidates, Question
from genefate.studies.redundancy.question import REDUNDANCY, pair_candidates, some_paralogs
from genefate.studies.starters import evidence
from genefate.studies.starters.evidence import (
    ANNOTATION,
    DOMAINS,
    EXPRESSION,
    GO,
    NETWORK,
    PROTEINS,
)
from genefate.studies.starters.references import relatedness
from genefate.studies.transfer.shared import PERCENTILE, Normalised, reference_rows

_FEWEST_PROTEINS, _FEWEST_RELATED, _FEWEST_ENZYMES = 500, 0.05, 20
_PERCENTILE_SPREAD = 100 / 12**0.5


class LacksEvidence(InputError):
    """The genome does not have what the starter model needs."""


@dataclass(frozen=True)
class Subject:
    """`terms` are GO terms or domains. `described` marks the rows that have the needed evidence."""

    genome: Genome
    candidates: Candidates
    described: np.ndarray
    terms: Memberships | None = None

    @property
    def features(self) -> list[Feature]:
        return self.candidates.features.features

    @cached_property
    def reference(self) -> np.ndarray:
        """The rows that set the genome's scale."""
        if self.candidates.genes.shape[1] == 1:
            return np.flatnonzero(self.described)
        return self.candidates.rows_of(reference_rows(self.genome, self.candidates))

    @cached_property
    def standard(self) -> np.ndarray:
        """Rows by features: percentiles within the genome, centred and scaled; 0 for unknown."""
        ranked = [replace(feature, name=feature.name + PERCENTILE) for feature in self.features]
        values = Normalised(self.genome, self.candidates, ranked).values(
            np.arange(len(self.candidates))
        )
        return np.nan_to_num((values - 50) / np.float32(_PERCENTILE_SPREAD))


@dataclass(frozen=True)
class Design:
    """The first of `kinds` is needed. Weights are beside 1 for the features.

    `describe` takes the domains that mark an enzyme, and genes that must be among the rows.
    """

    question: Question
    kinds: Sequence[str]
    describe: Callable[[Genome, Iterable[str], np.ndarray, int | None], Subject]
    term_kind: str = ""
    term_weight: float = 0
    relatives_weight: float = 0


def _genes(genome: Genome, _: Iterable[str], also: np.ndarray, jobs: int | None) -> Subject:
    has_protein = _with_proteins(genome, jobs)
    features = GeneFeatures(evidence.essentiality_evidence(genome, jobs))
    terms = None
    if aspects := list((genome.load_one(GO_ROLE) or {}).values()):
        names = [term for members in aspects for term in members.terms]
        matrix = sparse.hstack([members.matrix for members in aspects], format="csr")
        terms = Memberships(matrix, names, names)
    candidates = Candidates(np.arange(len(genome.genes))[:, None], features)
    return Subject(genome, candidates, has_protein, terms)


def _pairs(genome: Genome, _: Iterable[str], also: np.ndarray, jobs: int | None) -> Subject:
    has_protein = _with_proteins(genome, jobs)
    paralogs = some_paralogs(genome, jobs)
    features = PairFeatures(
        list(evidence.redundancy_evidence(genome, jobs)), ["mean", "relative difference"]
    )
    candidates = pair_candidates(paralogs, features)
    return Subject(genome, candidates, has_protein[candidates.genes].all(axis=1))


def _enzymes(genome: Genome, marks: Iterable[str], also: np.ndarray, jobs: int | None) -> Subject:
    remedy = (
        "Add them to the manifest as domains, from `interproscan.sh -i proteins.fa -appl Pfam -f "
        "tsv`, or add Pfam-A.hmm.gz from InterPro's downloads as hmms; `genefate init` knows both"
    )
    if gene_domains(genome, jobs) is None or (domains := likely_domains(genome, jobs)) is None:
        raise _lacks(genome, "the genes' protein domains", remedy)
    is_enzyme = domains.matrix @ np.isin(domains.terms, list(marks)).astype(np.float32) > 0
    if is_enzyme.sum() < _FEWEST_ENZYMES:
        needed = f"enzymes' Pfam domains, such as PF00067, which {is_enzyme.sum()} genes have"
        raise _lacks(genome, needed, remedy)
    is_enzyme |= known_enzymes(genome)
    is_enzyme[also] = True
    genes = np.flatnonzero(is_enzyme)
    features = GeneFeatures(evidence.metabolism_evidence(genome, jobs))
    terms = replace(domains, matrix=domains.matrix[genes])
    return Subject(genome, Candidates(genes[:, None], features), terms.sizes > 0, terms)


def _with_proteins(genome: Genome, jobs: int | None) -> np.ndarray:
    """Which genes have a protein, if enough do."""
    has_protein = np.array([bool(protein) for protein in genome.proteins])
    remedy = (
        "Give a FASTA file of all the genome's proteins or coding sequences, or the genome "
        "sequence with its annotation, to `genefate init`"
    )
    if has_protein.sum() < _FEWEST_PROTEINS:
        raise _lacks(genome, f"a whole proteome, and has {has_protein.sum()} proteins", remedy)
    if (share := max(one.related for one in relatedness(genome, jobs).values())) < _FEWEST_RELATED:
        needed = f"proteins like those of a yeast, fly or plant, and {share:.0%} of these are"
        raise _lacks(genome, needed, remedy)
    return has_protein


def _lacks(genome: Genome, needed: str, remedy: str) -> LacksEvidence:
    problem = f"with no labels to learn from, the starter model needs {needed}"
    return LacksEvidence(problem, f"{remedy}. Or give --labels", path=genome.manifest.path)


DESIGNS = {
    design.question.command: design
    for design in [
        Design(ESSENTIALITY, [PROTEINS, EXPRESSION, NETWORK, GO], _genes, GO, 0.8, 0.5),
        Design(REDUNDANCY, [PROTEINS, ANNOTATION, EXPRESSION, NETWORK], _pairs),
        Design(METABOLISM, [DOMAINS, ANNOTATION], _enzymes, DOMAINS, 2.0),
    ]
}
