"""Tables of hits from BLAST, DIAMOND and MMseqs2."""

import numpy as np

from genefate.formats.table import Table, first_true

EVALUE_HEADINGS = ["evalue", "expect", "eval"]

_STANDARD_WIDTH = 12
_HIGHEST_USUAL_EVALUE = 10


def evalue_column(table: Table) -> int | None:
    """By its heading; else the last of three columns, or the eleventh of the standard twelve."""
    named = table.find(*EVALUE_HEADINGS)
    if named is not None or table.has_header:
        return named
    return 2 if len(table.names) == 3 else 10 if len(table.names) >= _STANDARD_WIDTH else None


def hit_evalues(table: Table, column: int | None = None) -> np.ndarray:
    column = evalue_column(table) if column is None else column
    remedy = (
        "Give the standard 12 columns (-outfmt 6), or query, subject and E-value, or name the "
        "column in the manifest, as in evalue = 4"
    )
    if column is None:
        raise table.error(f"none of its {len(table.names)} columns is known as the E-value", remedy)
    values = table.numbers([column], np.float64)[:, 0]
    if (row := first_true(~(values >= 0))) is not None:
        raise table.error("the E-value is missing or negative", "Correct or remove the row", row)
    if np.median(values) > _HIGHEST_USUAL_EVALUE:
        problem = f"column {column + 1} holds numbers such as {np.median(values):g}, not E-values"
        raise table.error(problem, remedy)
    return values


def is_hit_table(table: Table) -> bool:
    column = evalue_column(table)
    return (
        column is not None
        and column in table.number_columns()
        and bool(table.text(column).str.contains(r"\d[eE]-\d\d").any())
    )
