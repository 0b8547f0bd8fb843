"""A source's table, with its rows filtered and its gene columns found."""

from collections.abc import Collection, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from genefate.formats.table import MISSING, Table
from genefate.formats.tabular import read_table
from genefate.genome.ids import UNKNOWN
from genefate.genome.roles import Source
from genefate.run.errors import some

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

GENE_HEADINGS = ["gene", "gene_id", "locus", "gene stable id", "orf", "protein_id", "transcript"]

_SAMPLE_ROWS = 300
_MOST_COLUMNS_TRIED = 12


def source_table(source: Source, expected: Collection[str] = ()) -> Table:
    """Read a source under its `sheet`, `header` and `where` options."""
    options = source.options
    where = options.get("where", {})
    named = [options.get("gene"), *options.get("genes", []), *options.get("columns", []), *where]
    expected = [*expected, *(name for name in named if isinstance(name, str))]
    table = read_table(
        source.path, expected=expected, header=options.get("header"), sheet=options.get("sheet")
    )
    for name, wanted in where.items():
        cells = table.text(name)
        values = [
            str(value).lower() for value in (wanted if isinstance(wanted, list) else [wanted])
        ]
        table = table.take(cells.str.to_lowercase().is_in(values).to_numpy())
        if not len(table):
            remedy = f"Choose from {some(cells.unique(maintain_order=True))}"
            raise table.error(f"no row has {wanted!r} in column {name!r}", remedy)
    return table


def column_position(table: Table, column: Any) -> int:
    """A manifest gives a column by its heading, or by its number from 1."""
    if type(column) is not int:
        return table.require(str(column))
    if not 1 <= column <= len(table.names):
        raise table.error(f"there is no column {column}", f"Count from 1 to {len(table.names)}")
    return column - 1


def gene_columns(genome: "Genome", table: Table, count: int) -> list[int]:
    """The columns in which most rows name `count` genes; the leftmost of near equals."""
    if len(table.names) < count:
        raise table.error("two columns of genes are needed", "Separate them with tabs or commas")
    sample = table.take(np.arange(0, len(table), max(1, len(table) // _SAMPLE_ROWS)))
    rows = sample.rows.str.split(table.separator)
    tried = range(min(len(table.names), _MOST_COLUMNS_TRIED))
    genes = [genome.ids.resolve(rows.list.get(at, null_on_oob=True).fill_null("")) for at in tried]
    numeric = set(table.number_columns())

    def merit(columns: tuple[int, ...]) -> tuple[int, ...]:
        first, last = genes[columns[0]], genes[columns[-1]]
        # An id and its symbol are two columns of one gene.
        share = np.mean((first != UNKNOWN) & (last != UNKNOWN) & ((first != last) | (count == 1)))
        # Counts and row numbers can equal numeric gene ids by chance.
        return round(5 * share), share > 0, -len(numeric.intersection(columns))

    return list(max(combinations(tried, count), key=merit))


def gene_column(genome: "Genome", source: Source, table: Table) -> int:
    if "gene" in source.options:
        return column_position(table, source.options["gene"])
    named = None if genome.genes else table.find(*GENE_HEADINGS)
    return gene_columns(genome, table, 1)[0] if named is None else named


def gene_rows(genome: "Genome", source: Source, table: Table) -> tuple[int, np.ndarray]:
    """A table's gene column, and each row's gene position or -1."""
    column = gene_column(genome, source, table)
    return column, genome.match(source, table.text(column))


def pair_rows(
    genome: "Genome", source: Source, table: Table
) -> tuple[Table, np.ndarray, np.ndarray]:
    """The rows that join two different genes, and those genes' positions, the lower first."""
    columns = [column_position(table, column) for column in source.options.get("genes", [])]
    if columns and len(columns) != 2:
        raise genome.manifest.error("genes must name two columns", "Correct the list", "genes")
    a, b = genome.match_pairs(source, *map(table.text, columns or gene_columns(genome, table, 2)))
    kept = (a != UNKNOWN) & (b != UNKNOWN) & (a != b)
    if not kept.any():
        remedy = 'Name its two columns of genes in the manifest: genes = ["first", "second"]'
        raise table.error("no row joins two different genes of this genome", remedy)
    return table.take(kept), np.minimum(a, b)[kept], np.maximum(a, b)[kept]


def listed_terms(genes: np.ndarray, cells: pl.Series) -> tuple[np.ndarray, Sequence[str]]:
    """One row per gene and term, from cells that may list several."""
    terms = cells.str.replace_all(r"[;|]", ",").str.split(",")
    rows = pl.DataFrame({"gene": genes, "term": terms}).explode("term")
    rows = rows.with_columns(pl.col("term").str.strip_chars())
    rows = rows.filter(~pl.col("term").str.to_lowercase().is_in(MISSING))
    return rows["gene"].to_numpy(), rows["term"].to_list()


def mean_by_row(row_count: int, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Rows by columns: the mean of the finite values given for each row, and NaN if none."""
    values, rows = values[rows != UNKNOWN], rows[rows != UNKNOWN]
    known = np.isfinite(values)
    totals, counts = np.zeros((2, row_count, values.shape[1]), np.float32)
    np.add.at(totals, rows, np.where(known, values, 0))
    np.add.at(counts, rows, known)
    return np.divide(totals, counts, out=np.full_like(totals, np.nan), where=counts > 0)
