"""OrthoFinder's tables, from its first releases (`.csv`) to its latest (`.tsv`)."""

import polars as pl

from genefate.formats.table import Table, name_key

GROUP_HEADINGS = ["Orthogroup", "HOG"]
DUPLICATION_HEADINGS = ["Species Tree Node", "Support", "Genes 1", "Genes 2"]

_GROUP_NAME = r"^(N\d+\.H)?OG\d+$"
_NOT_SPECIES = {"og", "genetreeparentclade"}


def is_duplications(table: Table) -> bool:
    return all(table.find(heading) is not None for heading in DUPLICATION_HEADINGS)


def is_orthogroups(table: Table) -> bool:
    """A row per group and a column per species, unlike a table with a row per gene."""
    groups = table.text(_group_column(table))
    return (
        table.has_header
        and not is_duplications(table)
        and bool(groups.str.contains(_GROUP_NAME).all())
        and groups.n_unique() == len(groups)
    )


def orthogroup_members(table: Table) -> pl.DataFrame:
    """`group, species, name`, with a row for each gene."""
    groups = _group_column(table)
    species = [
        at
        for at, name in enumerate(table.names)
        if at != groups and name_key(name) not in _NOT_SPECIES
    ]
    # Editors trim the empty cells that end a row.
    cells = table.rows.str.split(table.separator)
    columns = [
        pl.DataFrame(
            {
                "group": table.text(groups),
                "species": table.names[at],
                "name": cells.list.get(at, null_on_oob=True),
            }
        )
        for at in species
    ]
    # A column of notes or counts repeats its words, where a species names each gene once.
    is_species = (pl.col("name").n_unique() > pl.len() / 2).over("species")
    return _one_name_a_row(pl.concat(columns)).filter(is_species)


def duplication_members(table: Table) -> pl.DataFrame:
    """`duplication, node, support, side, name`, with a row for each gene under a duplication."""
    events = pl.DataFrame(
        {"node": table.text("Species Tree Node"), "support": table.numbers(["Support"])[:, 0]}
    ).with_row_index("duplication")
    sides = [events.with_columns(side=side, name=table.text(f"Genes {side}")) for side in (1, 2)]
    return _one_name_a_row(pl.concat(sides))


def _group_column(table: Table) -> int:
    """Old releases leave it without a heading."""
    return table.find(*GROUP_HEADINGS) or 0


def _one_name_a_row(rows: pl.DataFrame) -> pl.DataFrame:
    names = rows.with_columns(pl.col("name").str.extract_all(r"[^,\s]+")).explode("name")
    return names.drop_nulls("name")
