"""The DNA of the chromosomes."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from genefate.formats.fasta import read_fasta
from genefate.genome.chromosomes import own_chromosomes
from genefate.genome.roles import Role, Source
from genefate.run.errors import InputError

if TYPE_CHECKING:
    from genefate.genome.genome import Genome


def _read(genome: "Genome", source: Source) -> dict[str, str]:
    """Each chromosome, under the annotation's name for it if it has genes."""
    fasta = read_fasta(source.path)
    if not fasta.is_nucleotide:
        raise InputError("this holds proteins", "Give the DNA of the chromosomes", path=source.path)
    written = pl.Series(fasta.ids)
    names = own_chromosomes(genome, source, written).fill_null(written)
    chromosomes = dict(zip(names, fasta.sequences, strict=True))
    assert genome.positions is not None
    for name, end in (
        genome.positions.group_by("chromosome", maintain_order=True)
        .agg(pl.col("start").max())
        .iter_rows()
    ):
        if name in chromosomes and end > len(chromosomes[name]):
            raise InputError(
                f"{name} has {len(chromosomes[name]):,} bases, but the annotation has a gene on "
                f"it at {end:,}",
                "Use files of one assembly; if the file is truncated, download it again",
                path=source.path,
            )
    genes = np.flatnonzero(genome.positions["chromosome"].is_in([*chromosomes]).fill_null(False))
    genome.record(source, [genome.genes[gene] for gene in genes], genes)
    return chromosomes


GENOME_SEQUENCE = Role(
    "genome_sequence",
    "a FASTA file of the chromosomes",
    "a search for pseudogene copies of each gene",
    _read,
)
