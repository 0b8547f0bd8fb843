"""Pathway exports of the Plant Metabolic Network."""

import html

import polars as pl

from genefate.formats.table import Table

COLUMNS = ["Pathway-id", "Pathway-name", "Reaction-id", "EC", "Gene-id"]


def is_pmn_export(table: Table) -> bool:
    return table.find("Pathway-id") is not None and table.find("Gene-id") is not None


def pmn_rows(table: Table) -> pl.DataFrame:
    """`gene, pathway, name, reaction, ec`, one row per gene and reaction. Unknown is null."""
    names = ["pathway", "name", "reaction", "ec", "gene"]
    rows = pl.DataFrame(
        pl.Series(name, [None] * len(table), pl.String)
        if at is None
        else table.text(at).alias(name)
        for name, at in zip(names, map(table.find, COLUMNS), strict=True)
    )
    rows = rows.with_columns(
        pl.all().replace(["", "-", "unknown"], None),
    ).with_columns(
        pl.col("name").str.replace_all("<[^>]*>", ""), pl.col("ec").str.strip_prefix("EC-")
    )
    plain = {name: html.unescape(name) for name in rows["name"].drop_nulls().unique()}
    return rows.with_columns(pl.col("name").replace(plain)).drop_nulls("gene")
