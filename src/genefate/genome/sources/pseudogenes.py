"""A user's list of pseudogenes, each with the gene that it is a copy of."""

from typing import TYPE_CHECKING

import polars as pl

from genefate.genome.ids import UNKNOWN
from genefate.genome.roles import GENE_TABLE_OPTIONS, Role, Source
from genefate.genome.tables import gene_column, source_table

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

_PARENT_HEADINGS = ["parent", "parent_gene", "paralog"]


def _read(genome: "Genome", source: Source) -> pl.DataFrame:
    """`pseudogene`, its name, and `gene`, its parent's position."""
    table = source_table(source, ["pseudogene", *_PARENT_HEADINGS])
    parent = None if "gene" in source.options else table.find(*_PARENT_HEADINGS)
    parent = gene_column(genome, source, table) if parent is None else parent
    named = table.find("pseudogene", "pseudogene_id")
    names = table.text(int(parent == 0) if named is None else named)
    rows = pl.DataFrame({"pseudogene": names, "gene": genome.match(source, table.text(parent))})
    return rows.filter(pl.col("gene") != UNKNOWN).unique(maintain_order=True)


PSEUDOGENES = Role(
    "pseudogenes",
    "a table of pseudogenes and their parent genes",
    "which genes have a dead copy",
    _read,
    GENE_TABLE_OPTIONS,
)
