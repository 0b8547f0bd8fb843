"""Metabolic pathways."""

from typing import TYPE_CHECKING

import polars as pl

from genefate.formats import pmn
from genefate.genome.ids import UNKNOWN
from genefate.genome.roles import GENE_TABLE_OPTIONS, Role, Source
from genefate.genome.tables import gene_rows, listed_terms, source_table

if TYPE_CHECKING:
    from genefate.genome.genome import Genome


def _read(genome: "Genome", source: Source) -> pl.DataFrame:
    """`gene` (a position), `pathway`, `name`, `reaction` and `ec`."""
    table = source_table(source, [*pmn.COLUMNS, "pathway"])
    if pmn.is_pmn_export(table):
        rows = pmn.pmn_rows(table)
        rows = rows.with_columns(gene=genome.match(source, rows["gene"]))
    else:
        gene_column, genes = gene_rows(genome, source, table)
        column = table.find("pathway", "pathways", "pathway_id")
        genes, pathways = listed_terms(
            genes, table.text(int(gene_column == 0) if column is None else column)
        )
        unknown = dict.fromkeys(["name", "reaction", "ec"], pl.lit(None, pl.String))
        rows = pl.DataFrame({"gene": genes, "pathway": pathways}).with_columns(**unknown)
    return rows.filter(pl.col("gene") != UNKNOWN)


PATHWAYS = Role(
    "pathways",
    "a Plant Metabolic Network export, or a table of genes and pathways",
    "shared pathways",
    _read,
    GENE_TABLE_OPTIONS,
)
