"""Gene families: OrthoFinder's groups, PLAZA's table, or any table of gene and family."""

from typing import TYPE_CHECKING

import polars as pl

from genefate.formats.orthofinder import GROUP_HEADINGS, is_orthogroups
from genefate.formats.table import MISSING, Table
from genefate.genome.ids import UNKNOWN
from genefate.genome.roles import GENE_TABLE_OPTIONS, Role, Source
from genefate.genome.sources.orthogroups import ORTHOGROUP_OPTIONS, table_orthogroups
from genefate.genome.tables import column_position, gene_column, source_table
from genefate.run.errors import some

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

_HEADINGS = ["family", "gf_id", "family_id", "gene_family", *GROUP_HEADINGS, "group", "cluster"]


def _read(genome: "Genome", source: Source) -> pl.DataFrame:
    """`group, gene`. A gene can be in two groups, as when its isoforms were clustered apart."""
    table = source_table(source, _HEADINGS)
    if is_orthogroups(table):
        return table_orthogroups(genome, source, table).own
    genes = gene_column(genome, source, table)
    groups = table.text(_family_column(source, table, genes))
    rows = pl.DataFrame({"group": groups, "name": table.text(genes).str.extract_all(r"[^,;\s]+")})
    rows = rows.explode("name").drop_nulls()
    rows = rows.select("group", gene=genome.match(source, rows["name"]))
    return rows.filter(
        pl.col("gene") != UNKNOWN, ~pl.col("group").str.to_lowercase().is_in(MISSING)
    ).unique(maintain_order=True)


def _family_column(source: Source, table: Table, genes: int) -> int:
    if "family" in source.options:
        return column_position(table, source.options["family"])
    if (named := table.find(*_HEADINGS)) not in (None, genes):
        return named or 0
    others = [at for at in range(len(table.names)) if at != genes]
    # A column that never changes, such as the species, names no family.
    others = [at for at in others if table.text(at).n_unique() > 1] or others
    if len(others) != 1:
        remedy = 'Give a column of families; name it in the manifest, as in family = "Orthogroup"'
        raise table.error(f"no column of {some(table.names)} is known as the family", remedy)
    return others[0]


FAMILIES = Role(
    "families",
    "OrthoFinder's Orthogroups.tsv, PLAZA's families, or a table of gene and family",
    "families without clustering",
    _read,
    {**GENE_TABLE_OPTIONS, **ORTHOGROUP_OPTIONS, "family": str | int},
)
