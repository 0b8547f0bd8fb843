"""Descriptors as features of a genome's genes."""

from collections.abc import Iterator, Sequence

import numpy as np

from genefate.features.descriptors import dna, proteins
from genefate.features.descriptors.table import descriptor_blocks
from genefate.features.evidence import Evidence, Measure
from genefate.features.table import Feature
from genefate.genome.genome import Genome


def main_descriptors(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    """Composition and codon usage. The thousands of others add time and no accuracy."""
    yield from _described(genome, ["AAC", "CTDC", "CTDT"], jobs)
    yield from _described(genome, ["CodonW", "PseDNC"], jobs)


def all_descriptors(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    yield from _described(genome, list(proteins.FAMILIES), jobs)
    # DACC and TACC hold the other covariances.
    yield from _described(
        genome, [key for key in dna.FAMILIES if key[1:] not in ("AC", "CC")], jobs
    )


def _described(genome: Genome, families: Sequence[str], jobs: int | None) -> Iterator[Evidence]:
    is_dna = families[0] in dna.FAMILIES
    sequences = genome.coding_sequences if is_dna else genome.proteins
    genes = np.flatnonzero([bool(sequence) for sequence in sequences])
    names: list[str] = []
    code = genome.manifest.genetic_code
    known = [sequences[gene] for gene in genes]
    for rows, names, values in descriptor_blocks(known, families, genetic_code=code, jobs=jobs):
        if not rows.start:
            columns = np.full((len(names), len(sequences)), np.nan, np.float32)
        columns[:, genes[rows]] = values.T
    category, source = ("codons", "coding_sequences") if is_dna else ("protein", "proteins")
    for at, name in enumerate(names):
        yield Measure(Feature(name, category, source), columns[at])
