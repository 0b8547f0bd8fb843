"""Stretches of chromosomes, from BED files or tables with headings."""

import numpy as np
import polars as pl

from genefate.formats.table import Table, first_true
from genefate.formats.text import plain_name

_CHROMOSOME = [
    "chromosome",
    "chrom",
    "chr",
    "seqnames",
    "seqid",
    "scaffold",
    "chromosome/scaffold name",
]
_START = ["start", "from", "chromStart", "begin", "gene start (bp)"]
_END = ["end", "to", "chromEnd", "stop", "gene end (bp)"]
POSITION_HEADINGS = [*_CHROMOSOME, *_START, *_END]

_BED_SUFFIXES = {".bed", ".narrowpeak", ".broadpeak", ".bedgraph"}


def is_bed(table: Table) -> bool:
    return plain_name(table.path).suffix.lower() in _BED_SUFFIXES


def has_positions(table: Table) -> bool:
    return all(table.find(*names) is not None for names in (_CHROMOSOME, _START, _END))


def table_intervals(table: Table) -> tuple[pl.DataFrame, list[int]]:
    """`chromosome, start, end, strand` counting from 1, and the table's other columns.

    A BED file counts from 0, and any other table from 1. Without headings, the chromosome is the
    first column, and the first two columns of numbers after it are the start and end.
    """
    strand = table.find("strand")
    if table.has_header:
        columns = [table.require(*names) for names in (_CHROMOSOME, _START, _END)]
    else:
        columns = [0, *[column for column in table.number_columns() if column][:2]]
        strand = 5 if is_bed(table) and len(table.names) > 5 else None
        if len(columns) < 3:
            raise table.error("there is no start and end", "Head columns chromosome, start and end")
    ends = table.numbers(columns[1:], np.float64)
    if (row := first_true(~(np.isfinite(ends) & (ends == ends.round())).all(axis=1))) is not None:
        raise table.error("the start or end is not a whole number", "Correct it", row)
    ends = np.sort(ends).astype(np.int64)
    signs = {"1": "+", "-1": "-"}
    rows = pl.DataFrame({"chromosome": table.text(columns[0])}).with_columns(
        start=ends[:, 0] + is_bed(table),
        end=ends[:, 1],
        strand=pl.lit(".") if strand is None else table.text(strand).replace(signs),
    )
    return rows, [at for at in range(len(table.names)) if at not in [*columns, strand]]
