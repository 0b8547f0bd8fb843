"""Pseudogenes, each with the gene that it is a copy of."""

import re

import numpy as np
import polars as pl

from genefate.formats.gff import attribute, read_gff
from genefate.genome.fasta_names import gene_names
from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN
from genefate.genome.sources.annotation import ANNOTATION
from genefate.genome.sources.genome_sequence import GENOME_SEQUENCE
from genefate.genome.sources.pseudogenes import PSEUDOGENES
from genefate.genome.sources.sequences import CODING_SEQUENCES
from genefate.homology.dead_copies import joined_copies, protein_fragments
from genefate.run.cache import Arrays, cached

_SCHEMA = {
    "pseudogene": pl.String,
    "gene": pl.Int64,
    "evidence": pl.String,
    "chromosome": pl.String,
    "start": pl.Int64,
    "end": pl.Int64,
    "identity": pl.Float64,
    "defects": pl.String,
}
_NAMED_PARENT = re.compile(
    r"(?i)(?:pseudogene of|similar to|parent_gene[= ]|derives_from=)\W*([\w.\-:]+)"
)
_PSEUDOGENE_RECORD = re.compile(r"\[pseudo(=true|gene=)|gene_biotype:\w*pseudogene")
_SHORTEST_STRETCH = 90


def find_pseudogenes(genome: Genome, *, jobs: int | None = None) -> pl.DataFrame | None:
    """The user's table, or else what the annotation and sequences show. None if they cannot say."""
    listed = genome.load_one(PSEUDOGENES)
    if listed is not None:
        found = [listed.with_columns(evidence=pl.lit("listed"))]
    else:
        found = [*_in_chromosomes(genome, jobs), *_in_records(genome, jobs), *_in_notes(genome)]
        found = (
            [pl.concat(found, how="diagonal").unique("pseudogene", keep="first")] if found else []
        )
    if not found:
        return None
    rows = pl.concat([pl.DataFrame(schema=_SCHEMA), *found], how="diagonal")
    return rows.with_columns(pl.col("defects").replace("", None)).sort("gene", "pseudogene")


def _annotated(genome: Genome) -> pl.DataFrame:
    models = genome.catalogue.models
    return pl.DataFrame() if models is None else models.genes.filter("pseudogene")


def _in_notes(genome: Genome) -> list[pl.DataFrame]:
    """Annotated pseudogenes whose row names a gene, as in `Note=Pseudogene of AT4G02160`."""
    annotated = _annotated(genome)
    if annotated.is_empty():
        return []
    notes = read_gff(genome.sources(ANNOTATION)[0].path).select(
        "attributes", key=pl.coalesce(attribute("ID"), attribute("gene_id"))
    )
    rows = annotated.join(notes.unique("key", keep="first"), "key", maintain_order="left")
    parents = []
    for text in rows["attributes"]:
        genes = (genome.ids.find(name.rstrip(".")) for name in _NAMED_PARENT.findall(text))
        parents.append(next((gene for gene in genes if gene != UNKNOWN), UNKNOWN))
    rows = rows.select(
        "chromosome",
        "start",
        "end",
        pseudogene="gene",
        gene=pl.Series(parents, dtype=pl.Int64),
        evidence=pl.lit("annotation"),
    ).filter(pl.col("gene") != UNKNOWN)
    return [rows] if len(rows) else []


def _in_records(genome: Genome, jobs: int | None) -> list[pl.DataFrame]:
    """The pseudogenes that NCBI and Ensembl put among the coding sequences."""
    records = [
        (header, sequence)
        for source in genome.sources(CODING_SEQUENCES)
        for fasta in [genome.catalogue.fasta[source]]
        for header, sequence in zip(fasta.headers, fasta.sequences, strict=True)
        if _PSEUDOGENE_RECORD.search(header)
    ]
    if not records:
        return []
    headers, sequences = map(list, zip(*records, strict=True))
    names = gene_names(headers, sequences)
    copies = _copies(genome, sequences, jobs).sort(pl.col("start") - pl.col("end"), "stretch")
    rows = copies.select(
        "gene",
        "identity",
        "defects",
        pseudogene=pl.Series(names).gather(copies["stretch"]),
        evidence=pl.lit("annotation"),
    )
    # Without an annotation such a record counts as a gene, and finds itself.
    return [rows.filter(pl.col("gene") != genome.ids.resolve(rows["pseudogene"]))]


def _in_chromosomes(genome: Genome, jobs: int | None) -> list[pl.DataFrame]:
    """Copies between the genes that are broken, or that the annotation calls pseudogenes."""
    chromosomes = genome.load_one(GENOME_SEQUENCE)
    if chromosomes is None or not any(genome.proteins):
        return []
    gaps = _between_genes(genome, chromosomes)
    copies = _copies(genome, [chromosomes[name][a:b] for name, a, b in gaps.iter_rows()], jobs)
    offsets = gaps["start"].gather(copies["stretch"])
    copies = copies.with_columns(
        chromosome=gaps["chromosome"].gather(copies["stretch"]),
        start=pl.col("start") + offsets + 1,
        end=pl.col("end") + offsets,
    )
    known = _annotated(genome).select("chromosome", name="gene", first="start", last="end")
    copies = copies.sort("end").join_asof(
        known.sort("first"),
        left_on="end",
        right_on="first",
        by="chromosome",
        check_sortedness=False,
    )
    is_annotated = (pl.col("last") >= pl.col("start")).fill_null(False)
    place = pl.format("{}:{}-{}", "chromosome", "start", "end")
    copies = copies.filter(is_annotated | (pl.col("defects") != "")).with_columns(
        pseudogene=pl.when(is_annotated).then("name").otherwise(place),
        evidence=pl.when(is_annotated).then(pl.lit("annotation")).otherwise(pl.lit("search")),
    )
    return [copies.sort(pl.col("start") - pl.col("end"), "chromosome", "start").select(*_SCHEMA)]


def _between_genes(genome: Genome, chromosomes: dict[str, str]) -> pl.DataFrame:
    """`chromosome, start, end` as slices."""
    assert genome.positions is not None
    ends = [(name, len(dna) + 1, len(dna) + 1) for name, dna in chromosomes.items()]
    genes = genome.positions.select("chromosome", "start", "end")
    genes = genes.filter(pl.col("chromosome").is_in([*chromosomes]))
    rows = pl.concat([genes, pl.DataFrame(ends, genes.schema, orient="row")]).sort(pl.all())
    return rows.select(
        "chromosome",
        start=pl.col("end").cum_max().shift(fill_value=0).over("chromosome"),
        end=pl.col("start") - 1,
    ).filter(pl.col("end") - pl.col("start") >= _SHORTEST_STRETCH)


def _copies(genome: Genome, stretches: list[str], jobs: int | None) -> pl.DataFrame:
    proteins, code = genome.proteins, genome.manifest.genetic_code

    def search() -> Arrays:
        fragments = protein_fragments(stretches, proteins, code, jobs)
        return {column.name: column.to_numpy() for column in fragments}

    fragments = pl.DataFrame(cached("pseudogenes", [stretches, proteins, code], search))
    return joined_copies(fragments, np.array([len(protein) for protein in proteins]))
