"""The annotation: GFF3, GTF, or a table of gene positions."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from genefate.formats.gene_models import GeneModels, read_gene_models
from genefate.formats.gff import is_gff
from genefate.formats.intervals import POSITION_HEADINGS, table_intervals
from genefate.formats.table import first_true
from genefate.genome.roles import GENE_TABLE_OPTIONS, Role, Source
from genefate.genome.tables import GENE_HEADINGS, column_position, source_table

if TYPE_CHECKING:
    from genefate.genome.genome import Genome


def read_annotation(source: Source) -> GeneModels:
    if is_gff(source.path):
        return read_gene_models(source.path, source.options.get("name_attribute"))
    table = source_table(source, POSITION_HEADINGS)
    places, others = table_intervals(table)
    if "gene" in source.options:
        others = [column_position(table, source.options["gene"])]
    elif (named := table.find(*GENE_HEADINGS)) is not None:
        others = [named]
    names = table.text(others[0] if others else "gene")
    genes = places.with_columns(key=names, gene=names).with_row_index("row").filter(names != "")
    genes = genes.unique(genes.columns[1:], keep="first", maintain_order=True)
    if (at := first_true(~genes["gene"].is_first_distinct())) is not None:
        problem = f"{genes['gene'][at]} is listed again at another position"
        raise table.error(problem, "Give one row for each gene", genes["row"][at])
    symbol = table.find("symbol", "gene_symbol", "gene_name")
    genes = genes.with_columns(
        symbol=pl.lit(None, pl.String)
        if symbol is None
        else table.text(symbol).gather(genes["row"]).replace("", None),
        coding=True,
        pseudogene=False,
    ).drop("row")
    symbols = genes.select("key", name="symbol", synonym=True).drop_nulls()
    return GeneModels(genes, symbols, pl.DataFrame())


def _placed_genes(genome: "Genome", source: Source) -> None:
    assert genome.positions is not None
    placed = np.arange(genome.positions["start"].count())
    genome.record(source, genome.genes[: len(placed)], placed)


ANNOTATION = Role(
    "annotation",
    "a GFF3 or GTF file, or a table of gene, chromosome, start and end",
    "gene order, duplication modes and matching of transcript and protein ids",
    _placed_genes,
    {**GENE_TABLE_OPTIONS, "name_attribute": str},
)
