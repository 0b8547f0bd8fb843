"""Any table of genes or of pairs. Only the columns that the manifest lists are used."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from genefate.formats.table import MISSING, Table
from genefate.genome.roles import GENE_TABLE_OPTIONS, PAIR_TABLE_OPTIONS, Accepted, Role, Source
from genefate.genome.tables import column_position, gene_rows, mean_by_row, pair_rows, source_table
from genefate.run.errors import some

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

CATEGORIES = ("function", "evolution", "protein", "expression", "epigenetic", "network")

_MOST_LEVELS = 100
_YES_OR_NO = {"yes", "no", "y", "n"}
_OPTIONS: Mapping[str, Accepted] = {"columns": list | dict, "category": CATEGORIES}


@dataclass(frozen=True)
class Columns:
    """Numbers as given. A column of words becomes a column of 0 and 1 for each word."""

    names: list[str]
    values: np.ndarray
    pairs: np.ndarray | None = None  # each row's `pair_key`, ascending; else the rows are genes


def pair_key(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """One number for a pair of gene positions, the same in either order."""
    return np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b).astype(np.int64)


def _read_genes(genome: "Genome", source: Source) -> Columns:
    table = source_table(source)
    _, genes = gene_rows(genome, source, table)
    names, values = _listed_columns(genome, source, table)
    return Columns(names, mean_by_row(len(genome.genes), genes, values))


def _read_pairs(genome: "Genome", source: Source) -> Columns:
    table, a, b = pair_rows(genome, source, source_table(source))
    names, values = _listed_columns(genome, source, table)
    pairs, rows = np.unique(pair_key(a, b), return_inverse=True)
    return Columns(names, mean_by_row(len(pairs), rows, values), pairs)


def _listed_columns(genome: "Genome", source: Source, table: Table) -> tuple[list[str], np.ndarray]:
    if not source.options.get("columns"):
        raise genome.manifest.error(
            f"no columns are listed for {source.path.name}",
            f"Add columns = [...] with those to use, from {some(table.names, 20)}. Leave out any "
            "that come from mutant phenotypes",
            source.path.name,
        )
    numeric = set(table.number_columns())
    columns: dict[str, np.ndarray] = {}
    listed = source.options["columns"]
    for heading in listed:
        column = column_position(table, heading)
        name = table.names[column] if table.has_header else f"column {column + 1}"
        name = str(listed[heading]) if isinstance(listed, dict) else f"{name} in {source.name}"
        if column in numeric:
            columns[name] = table.numbers([column])[:, 0]
            continue
        words = table.text(column).str.to_lowercase()
        unknown = words.is_in([word for word in MISSING if word != "none"])
        levels = sorted(words.filter(~unknown).unique())
        if len(levels) > _MOST_LEVELS:
            problem = f"column {heading!r} holds {len(levels):,} words: {some(levels, 3)}"
            raise table.error(problem, f"List columns of numbers, or of up to {_MOST_LEVELS} kinds")
        if set(levels) <= _YES_OR_NO:
            columns[name] = np.where(unknown, np.nan, words.str.starts_with("y"))
        else:
            columns |= {
                f"{name} = {level}": np.where(unknown, np.nan, words == level) for level in levels
            }
    return list(columns), np.column_stack(list(columns.values())).astype(np.float32)


GENE_TABLES = Role(
    "gene_tables",
    "any table with a row for each gene",
    "rates, modifications, epigenetic marks and other measurements",
    _read_genes,
    {**GENE_TABLE_OPTIONS, **_OPTIONS},
    many=True,
)
PAIR_TABLES = Role(
    "pair_tables",
    "any table with a row for each pair of genes",
    "Ka, Ks and duplication modes from other tools",
    _read_pairs,
    {**PAIR_TABLE_OPTIONS, **_OPTIONS},
    many=True,
)
