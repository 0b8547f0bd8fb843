"""A user's own all-against-all search."""

from typing import TYPE_CHECKING

import polars as pl

from genefate.formats.blast import EVALUE_HEADINGS, hit_evalues
from genefate.genome.roles import PAIR_TABLE_OPTIONS, Role, Source
from genefate.genome.tables import column_position, pair_rows, source_table

if TYPE_CHECKING:
    from genefate.genome.genome import Genome


def _read(genome: "Genome", source: Source) -> pl.DataFrame:
    """`a, b, evalue`: each pair of genes once, with the best hit between any of their isoforms."""
    table, a, b = pair_rows(genome, source, source_table(source, EVALUE_HEADINGS))
    named = source.options.get("evalue")
    evalues = hit_evalues(table, None if named is None else column_position(table, named))
    rows = pl.DataFrame({"a": a, "b": b, "evalue": evalues})
    return rows.group_by("a", "b").min().sort("a", "b")


HITS = Role(
    "hits",
    "a BLAST, DIAMOND or MMseqs2 table of the proteins against themselves",
    "paralogs without a search",
    _read,
    {**PAIR_TABLE_OPTIONS, "evalue": str | int},
)
