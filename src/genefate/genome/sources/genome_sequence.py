"""The DNA of the chromosomes."""

from typing import TYPE_CHECKING

import polars as pl

from genefate.formats.fasta import read_fasta
from genefate.genome.chromosomes import placed_rows
from genefate.genome.roles import Role, Source
from genefate.run.errors import InputError

if TYPE_CHECKING:
    from genefate.genome.genome import Genome


def _read(genome: "Genome", source: Source) -> dict[str, str]:
    """Each chromosome that has genes, under the annotation's name for it."""
    fasta = read_fasta(source.path)
    if not fasta.is_nucleotide:
        raise InputError("this holds proteins", "Give the DNA of the chromosomes", path=source.path)
    sequences = dict(zip(fasta.ids, fasta.sequences, strict=True))
    rows = pl.DataFrame({"chromosome": [*sequences], "written": [*sequences], "start": 1})
    rows = placed_rows(genome, source, rows, {name: len(dna) for name, dna in sequences.items()})
    return {name: sequences[written] for name, written, _ in rows.iter_rows()}


GENOME_SEQUENCE = Role(
    "genome_sequence",
    "a FASTA file of the chromosomes",
    "pseudogene copies of each gene, and the coding effects of variants",
    _read,
)
