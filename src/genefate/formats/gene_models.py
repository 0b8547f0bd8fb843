"""Genes, their names and their parts, from the rows of a GFF3 or GTF file."""

from dataclasses import dataclass

import polars as pl

from genefate.formats.gff import attribute, read_gff, unescaped
from genefate.run.errors import AnyPath, InputError

_MOST_NESTING = 8
_NAMES = ["ID", "Name", "gene_id", "locus_tag", "transcript_id", "protein_id", "gene", "gene_name"]
_SYNONYMS = ["Alias", "gene_synonym", "Dbxref", "old_locus_tag", "gene_symbol", "symbol"]
_GENE_TYPES = r"(?i)gene$|^mRNA$|^transcript$|^CDS$"


@dataclass(frozen=True)
class GeneModels:
    """`key` is a gene's identifier in the file, and joins the three frames."""

    genes: pl.DataFrame  # key, gene, symbol, chromosome, start, end, strand, coding, pseudogene
    names: pl.DataFrame  # key, name, synonym: everything that a gene or its products are called
    parts: pl.DataFrame  # key, transcript, type, start, end, phase: exon and CDS rows


def read_gene_models(path: AnyPath, name_attribute: str | None = None) -> GeneModels:
    """Genes are named by their identifier, or by `name_attribute` where that is unique."""
    rows = read_gff(path)
    is_gff3 = rows["attributes"].str.contains(r"(^|;)\s*(ID|Parent)=").any()
    rows = _gff3_lineage(rows, path) if is_gff3 else _gtf_lineage(rows)
    rows = rows.drop_nulls("key")
    described = rows.filter(pl.col("is_top") | (pl.col("type") != "exon"))
    # The rows of one CDS repeat their attributes.
    described = described.unique(["key", "transcript", "type"], keep="first", maintain_order=True)
    genes = _genes(rows, described, name_attribute)
    if not genes["coding"].any():
        remedy = "Give a GFF3 with gene or CDS rows that have an ID, or a GTF with gene_id"
        raise InputError("there are no protein-coding genes in this", remedy, path=path)
    parts = rows.filter(pl.col("type").is_in(["exon", "CDS"]))
    return GeneModels(
        genes, _names(described), parts.select("key", "transcript", "type", "start", "end", "phase")
    )


def _gtf_lineage(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(
        key=attribute("gene_id"), transcript=attribute("transcript_id"), is_top=pl.lit(True)
    )


def _gff3_lineage(rows: pl.DataFrame, path: AnyPath) -> pl.DataFrame:
    """Give each row the identifier of its topmost ancestor."""
    parent = pl.coalesce(attribute("Parent"), attribute("Derives_from")).str.split(",")
    rows = rows.with_columns(own=attribute("ID"), parent=parent).explode("parent")
    links = rows.drop_nulls(["own", "parent"]).filter(pl.col("own") != pl.col("parent"))
    # A pseudogene or an RNA may derive from another gene, and is still a gene of its own.
    is_gene = pl.col("type").str.contains("(?i)gene$")
    links = links.filter(~is_gene).unique("own", keep="first")
    rows = rows.with_columns(parent=pl.when(~is_gene).then("parent"))
    keys = rows.select(pl.coalesce("parent", "own")).to_series()
    for _ in range(_MOST_NESTING):
        keys, previous = keys.replace(links["own"], links["parent"]), keys
        if keys.equals(previous):
            break
    if keys.is_in(links["own"].implode()).any():
        raise InputError("the Parent attributes form a loop", "Correct them", path=path)
    is_part = pl.col("type").is_in(["exon", "CDS"])
    return rows.with_columns(
        key=keys,
        transcript=pl.when(is_part).then(pl.coalesce("parent", "own")).otherwise("own"),
        is_top=pl.col("parent").is_null(),
    )


def _genes(rows: pl.DataFrame, described: pl.DataFrame, name_attribute: str | None) -> pl.DataFrame:
    kind = pl.col("type")
    # NCBI hangs the CDS of a pseudogene, and TAIR the mRNA of a transposon, under their own types.
    extents = rows.group_by("key", maintain_order=True).agg(
        pl.col("chromosome", "strand").first(),
        pl.col("start").filter(pl.col("chromosome") == pl.col("chromosome").first()).min(),
        pl.col("end").filter(pl.col("chromosome") == pl.col("chromosome").first()).max(),
        is_gene=kind.str.contains(_GENE_TYPES).any(),
        has_cds=(kind == "CDS").any(),
        has_mrna=(kind == "mRNA").any(),
        is_pseudo=(kind == "pseudogene").any(),
    )
    biotype = pl.coalesce(attribute("gene_biotype"), attribute("biotype"), attribute("gene_type"))
    symbol = pl.coalesce(*map(attribute, ["gene_name", "gene_symbol", "symbol", "gene", "Name"]))
    details = (
        described.filter("is_top")
        .select(
            "key",
            biotype=biotype,
            symbol=symbol,
            flagged=attribute("pseudo") == "true",
            chosen=attribute(name_attribute or "Name"),
        )
        .group_by("key")
        .agg(pl.all().drop_nulls().first())
    )
    genes = extents.filter("is_gene").join(details, on="key", how="left", maintain_order="left")
    pseudogene = pl.col("is_pseudo") | pl.col("flagged").fill_null(False)
    pseudogene |= pl.col("biotype").fill_null("").str.ends_with("pseudogene")
    if genes["has_cds"].any():
        coding = pl.col("has_cds")
    else:
        coding = pl.col("has_mrna") if genes["has_mrna"].any() else pl.lit(True)
        coding = (pl.col("biotype") == "protein_coding").fill_null(coding)
    chosen = pl.col("chosen")
    # Phytozome's identifier is the gene's name with the assembly's after it.
    usable = (
        ~chosen.str.contains("/") if name_attribute else pl.col("key").str.starts_with(chosen + ".")
    )
    bare = pl.col("key").str.replace(r"(?i)^gene[:\-]", "")
    name = pl.when(usable & chosen.is_unique()).then(chosen).otherwise(bare)
    genes = genes.select(
        "key",
        pl.when(name.is_unique()).then(name).otherwise("key").alias("gene"),
        pl.when(pl.col("symbol").is_unique()).then("symbol"),
        "chromosome",
        "start",
        "end",
        "strand",
        coding=coding & ~pseudogene,
        pseudogene=pseudogene,
    )
    return genes.with_columns(unescaped(genes["gene"]), unescaped(genes["symbol"]))


def _names(described: pl.DataFrame) -> pl.DataFrame:
    wide = described.select("key", *map(attribute, _NAMES + _SYNONYMS))
    names = wide.unpivot(index="key", value_name="name").drop_nulls("name")
    names = names.select(
        "key", pl.col("name").str.split(","), synonym=pl.col("variable").is_in(_SYNONYMS)
    )
    names = names.explode("name").unique(maintain_order=True)
    return names.with_columns(unescaped(names["name"]))
