"""Tables of other names for genes."""

import re
from typing import TYPE_CHECKING

import numpy as np

from genefate.genome.ids import UNKNOWN
from genefate.genome.roles import TABLE_OPTIONS, Role, Source
from genefate.genome.tables import column_position, source_table

if TYPE_CHECKING:
    from genefate.genome.genome import Genome


def alias_rows(source: Source) -> list[tuple[list[str], ...]]:
    """Each row as its symbol, then all its cells from the most to the least like an accession."""
    table = source_table(source)
    listed = [column_position(table, column) for column in source.options.get("columns", [])]
    columns = {at: table.text(at) for at in listed or range(len(table.names))}
    # A column with few distinct values, such as the species, names no gene.
    named = [
        at
        for at, cells in columns.items()
        if cells.n_unique() > 0.1 * len(cells.filter(cells != ""))
    ]
    named.sort(key=lambda at: -round(columns[at].str.contains(r"\d{3}").to_numpy().mean(), 1))
    symbol = table.find("symbol", "gene_symbol", "gene_name", "name")
    symbols = [""] * len(table) if symbol is None else table.text(symbol)
    cells = [symbols, *(columns[at] for at in named)]
    return list(zip(*([_names(cell) for cell in column] for column in cells), strict=True))


def _names(cell: str) -> list[str]:
    # PIP2;2 is one symbol.
    return [
        name for name in re.split(r"\s*(?:[,|]|;(?!\d))\s*", cell) if name not in ("", "-", "NA")
    ]


def _linked_genes(genome: "Genome", source: Source) -> None:
    rows = [[cell[0] for cell in cells if len(cell) == 1] for _, *cells in alias_rows(source)]
    rows = [names for names in rows if names]
    genes = [
        next((g for g in map(genome.ids.find, names) if g != UNKNOWN), UNKNOWN) for names in rows
    ]
    genome.record(source, [names[0] for names in rows], np.array(genes, np.int64))


ALIASES = Role(
    "aliases",
    "a table with a gene's ids and symbols in one row",
    "files and queries that use other names",
    _linked_genes,
    {**TABLE_OPTIONS, "columns": list},
    many=True,
)
