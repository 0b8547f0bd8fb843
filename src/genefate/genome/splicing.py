"""Coding sequences, cut from the chromosomes as the annotation says."""

from typing import TYPE_CHECKING

import polars as pl

from genefate.formats.genetic_code import translate
from genefate.genome.sources.genome_sequence import GENOME_SEQUENCE
from genefate.genome.sources.sequences import Isoforms, broken_share
from genefate.run.errors import InputError

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

_COMPLEMENT = str.maketrans("ACGTRYKMBDHV", "TGCAYRMKVHDB")
_MOST_BROKEN = 0.2


def spliced_isoforms(genome: "Genome", *, has_proteins: bool) -> Isoforms | None:
    """None without CDS rows and chromosomes, or if those would serve few of the given proteins."""
    models = genome.catalogue.models
    if not genome.sources(GENOME_SEQUENCE) or models is None or models.parts.is_empty():
        return None
    ((source, chromosomes),) = genome.load(GENOME_SEQUENCE).items()
    assert genome.positions is not None
    genes = genome.positions.select("chromosome", "strand", gene=pl.Series(genome.genes))
    genes = genes.with_row_index("position").filter(pl.col("chromosome").is_in([*chromosomes]))
    if genes.height < len(genome.genes) / 2:
        if has_proteins:
            return None
        genome.note(
            f"{source.path.name} has the chromosomes of only {genes.height:,} of the "
            f"{len(genome.genes):,} genes, so the others have no sequence."
        )
    transcripts = (
        models.parts.filter(type="CDS")
        .join(models.genes.select("key", "gene"), on="key")
        .join(genes, on="gene")
        .unique(["key", "transcript", "start", "end"])
        .sort("position", "start", "end")
        .group_by("position", "chromosome", "strand", "transcript", maintain_order=True)
        .agg("start", "end", "phase")
    )
    code = genome.manifest.genetic_code
    isoforms: Isoforms = {}
    for gene, name, strand, _, starts, ends, phases in transcripts.iter_rows():
        dna = _spliced(chromosomes[name], strand, starts, ends, phases, code)
        if len(dna) >= 3:
            isoforms.setdefault(gene, []).append(dna)
    if (share := broken_share(isoforms, code)) > _MOST_BROKEN:
        raise InputError(
            f"{share:.0%} of the annotation's genes have stop codons inside when read from this, "
            "so the two are probably of different assemblies",
            "Use files of one assembly, or set genetic_code if the species has another code",
            path=source.path,
        )
    return isoforms


def _spliced(
    chromosome: str, strand: str, starts: list[int], ends: list[int], phases: list[str], code: int
) -> str:
    dna = "".join(chromosome[start - 1 : end] for start, end in zip(starts, ends, strict=True))
    beyond, phase = chromosome[ends[-1] : ends[-1] + 3], phases[0]
    if strand == "-":
        before, phase = chromosome[max(starts[0] - 4, 0) : starts[0] - 1], phases[-1]
        dna, beyond = (part.translate(_COMPLEMENT)[::-1] for part in (dna, before))
    dna = dna[int(phase) if phase.isdecimal() else 0 :]
    # GTF leaves the stop codon out of the CDS.
    lacks_stop = len(dna) % 3 == 0 and translate(dna[-3:], code) != "*"
    return dna + beyond if lacks_stop and translate(beyond, code) == "*" else dna
