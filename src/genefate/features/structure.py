"""The build of each gene, and where it lies on its chromosome."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from genefate.features.evidence import Evidence, Flag, Measure
from genefate.features.table import Feature
from genefate.genome.genome import Genome

# A chromosome gets a feature of its own if it has this share of the genes.
_LARGE_CHROMOSOME = 0.02


def gene_structure(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    if genome.positions is None:
        return
    for column in [*_placement(genome.positions), *_build(genome)]:
        values = column.cast(pl.Float32).to_numpy()
        if np.isfinite(values).any():
            yield Measure(Feature(column.name, "structure", "annotation"), values)
    chromosomes = genome.positions["chromosome"]
    for name, count in sorted(chromosomes.drop_nulls().value_counts().iter_rows()):
        if _LARGE_CHROMOSOME * len(chromosomes) <= count < chromosomes.count():
            # The genome's name keeps a model of one species' X from meeting another's.
            feature = Feature(f"on chromosome {name} of {genome.name}", "structure", "annotation")
            yield Flag(feature, (chromosomes == name).cast(pl.Float32).to_numpy())


def _placement(positions: pl.DataFrame) -> pl.DataFrame:
    start, end = pl.col("start"), pl.col("end")
    genes = positions.with_row_index().sort("chromosome", "start", "end")
    # As in Campos and others 2020, the centre lies halfway between the outermost genes.
    centre = ((start.min() + end.max()) / 2).over("chromosome")
    distance = ((start + end) / 2 - centre).abs()
    # A scaffold's outermost gene has the scaffold's end for a neighbour, which is no distance.
    before = (start - end.shift()).over("chromosome").clip(0)
    after = (start.shift(-1) - end).over("chromosome").clip(0)
    is_reversed = pl.col("strand") == "-"
    columns = {
        "gene length": end - start + 1,
        "distance from the chromosome's centre": distance,
        "space upstream": pl.when(is_reversed).then(after).otherwise(before),
        "space downstream": pl.when(is_reversed).then(before).otherwise(after),
    }
    return genes.with_columns(**columns).sort("index").select(*columns)


def _build(genome: Genome) -> pl.DataFrame:
    """Coding parts stand in for the exons of a transcript that lists none."""
    models = genome.catalogue.models
    if models is None or models.parts.is_empty():
        return pl.DataFrame()
    size, kind = pl.col("end") - pl.col("start") + 1, pl.col("type")
    parts = models.parts.unique(["key", "transcript", "type", "start", "end"]).with_columns(
        is_exon=(kind == "exon") | ~(kind == "exon").any().over("key", "transcript")
    )
    exons = parts.filter("is_exon")
    transcripts = exons.group_by("key", "transcript").agg(
        exons=pl.len(), length=size.sum(), span=pl.col("end").max() - pl.col("start").min() + 1
    )
    coding = parts.filter(kind == "CDS").group_by("key", "transcript").agg(coding=size.sum())
    transcripts = transcripts.join(coding, on=["key", "transcript"], how="left", nulls_equal=True)
    introns = pl.col("span") - pl.col("length")
    genes = transcripts.group_by("key").agg(
        pl.len().alias("isoforms"),
        pl.col("exons").max().alias("exons of the most spliced isoform"),
        pl.col("length").max().alias("length of the longest transcript"),
        (pl.col("length") - pl.col("coding")).max().alias("untranslated length"),
        introns.max().alias("length of introns"),
        (introns / (pl.col("exons") - 1).clip(1)).max().alias("mean intron length"),
    )
    distinct = exons.group_by("key").agg(
        pl.struct("start", "end").n_unique().alias("distinct exons")
    )
    table = pl.DataFrame({"gene": genome.genes})
    for other, key in (
        (models.genes.select("gene", "key"), "gene"),
        (genes, "key"),
        (distinct, "key"),
    ):
        table = table.join(other, on=key, how="left", maintain_order="left")
    return table.drop("gene", "key")
