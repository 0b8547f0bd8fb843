"""Tracks along the chromosomes, such as chromatin states or peaks."""

from typing import TYPE_CHECKING

import polars as pl

from genefate.formats.gff import is_gff, read_gff
from genefate.formats.intervals import POSITION_HEADINGS, table_intervals
from genefate.genome.chromosomes import placed_rows, stated_lengths
from genefate.genome.roles import TABLE_OPTIONS, Role, Source
from genefate.genome.sources.genome_sequence import GENOME_SEQUENCE
from genefate.genome.sources.own_tables import CATEGORIES
from genefate.genome.tables import column_position, source_table

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

_MOST_KINDS = 50


def _read(genome: "Genome", source: Source) -> pl.DataFrame:
    """`chromosome, start, end, kind`, counting from 1 and including the end."""
    if is_gff(source.path):
        rows = read_gff(source.path).with_columns(kind=pl.col("source") + " " + pl.col("type"))
    else:
        table = source_table(source, POSITION_HEADINGS)
        rows, others = table_intervals(table)
        if "kind" in source.options:
            others = [column_position(table, source.options["kind"])]
        kinds = table.text(others[0]) if others else None
        # Peaks each have a name of their own, which is no kind.
        if kinds is None or (
            kinds.n_unique() > min(_MOST_KINDS, len(table) / 2) and "kind" not in source.options
        ):
            rows = rows.with_columns(kind=pl.lit("intervals"))
        else:
            rows = rows.with_columns(kind=f"{kinds.name} " + kinds if table.has_header else kinds)
    rows = rows.select("chromosome", "start", "end", "kind")
    return placed_rows(
        genome, source, rows, stated_lengths(source), genome.load_one(GENOME_SEQUENCE)
    )


INTERVALS = Role(
    "intervals",
    "a BED or GFF file, or a table of chromosome, start and end",
    "chromatin states, marks and other features over each gene",
    _read,
    {**TABLE_OPTIONS, "kind": str | int, "category": CATEGORIES},
    many=True,
)
