"""Variants along the chromosomes."""

from typing import TYPE_CHECKING

import polars as pl

from genefate.formats.vcf import read_vcf
from genefate.genome.chromosomes import placed_rows
from genefate.genome.roles import Role, Source
from genefate.genome.sources.genome_sequence import GENOME_SEQUENCE
from genefate.run.errors import InputError

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

_SITES_CHECKED, _MOST_MISMATCHES = 2000, 0.1


def _read(genome: "Genome", source: Source) -> pl.DataFrame:
    """The sites of `formats.vcf.Vcf`, each with its `end`, in order of position."""
    vcf, dna = read_vcf(source.path), genome.load_one(GENOME_SEQUENCE)
    sites = placed_rows(genome, source, vcf.sites, vcf.lengths, dna)
    _check_bases(source, sites, dna or {})
    end = pl.col("start") + pl.col("ref").str.len_bytes() - 1
    return sites.with_columns(end=end).sort("chromosome", "start", maintain_order=True)


def _check_bases(source: Source, sites: pl.DataFrame, chromosomes: dict[str, str]) -> None:
    sites = sites.filter(pl.col("chromosome").is_in([*chromosomes]))
    sample = sites.gather_every(1 + len(sites) // _SITES_CHECKED)
    wrong = [
        (line, f"{ref[:20]} at {name}:{start:,}, but the genome has {found[:20] or 'ended'}")
        for line, name, start, ref in sample.select("line", "chromosome", "start", "ref").rows()
        if (found := chromosomes[name][start - 1 : start - 1 + len(ref)]) != ref
        and "N" not in found
    ]
    if len(wrong) > _MOST_MISMATCHES * len(sample):
        problem = (
            f"{len(wrong) / len(sample):.0%} of its reference bases differ. It has {wrong[0][1]}"
        )
        raise InputError(problem, "Use files of one assembly", path=source.path, line=wrong[0][0])


VARIANTS = Role(
    "variants",
    "a VCF file",
    "variants in each gene, and their effects on its protein",
    _read,
    many=True,
)
