"""Metabolic pathways, their classes, and enzymes."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from genefate.formats import pmn
from genefate.formats.pathway_tools import read_parents
from genefate.genome.ids import UNKNOWN
from genefate.genome.roles import GENE_TABLE_OPTIONS, Role, Source
from genefate.genome.tables import gene_rows, listed_terms, source_table

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

_EC_OR_REACTION = r"(?i)\b[1-7](\.(\d+|-)){2}\.(n?\d+|-)|\bRXN\w*-\d|-RXN\b"


def _read(genome: "Genome", source: Source) -> pl.DataFrame:
    """`gene` (a position), `pathway`, `name`, `reaction` and `ec`. Unknown is null."""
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


def _read_enzymes(genome: "Genome", source: Source) -> np.ndarray:
    """The genes whose rows have an EC number or a reaction; all, if no row has either."""
    table = source_table(source)
    _, genes = gene_rows(genome, source, table)
    is_enzyme = table.rows.str.contains(_EC_OR_REACTION).to_numpy()
    return np.setdiff1d(genes[is_enzyme] if is_enzyme.any() else genes, [UNKNOWN])


PATHWAYS = Role(
    "pathways",
    "a Plant Metabolic Network export, or a table of genes and pathways",
    "shared pathways, and the enzymes and labels of metabolism",
    _read,
    GENE_TABLE_OPTIONS,
)
PATHWAY_CLASSES = Role(
    "pathway_classes",
    "Pathway Tools' pathways.dat and classes.dat, or a table of pathway and class",
    "labels for metabolism from the pathways",
    lambda _, source: read_parents(source.path),
    many=True,
)
ENZYMES = Role(
    "enzymes",
    "a table of genes with EC numbers or reactions, or a list of enzyme genes",
    "metabolism scores for enzymes that are in no pathway",
    _read_enzymes,
    GENE_TABLE_OPTIONS,
)
