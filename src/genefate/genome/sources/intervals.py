"""Tracks along the chromosomes, such as chromatin states or peaks."""

import re
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from genefate.formats.gff import is_gff, read_gff
from genefate.formats.intervals import POSITION_HEADINGS, table_intervals
from genefate.genome.roles import TABLE_OPTIONS, Role, Source
from genefate.genome.sources.own_tables import CATEGORIES
from genefate.genome.tables import column_position, source_table
from genefate.run.errors import InputError, some

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

_MOST_KINDS = 50


def own_chromosomes(genome: "Genome", source: Source, names: pl.Series) -> pl.Series:
    """A file's chromosome names as the annotation has them; null for those that it lacks."""
    if genome.positions is None:
        remedy = "Add the annotation to the manifest"
        raise InputError("this needs the genes' positions", remedy, path=source.path)

    def key(name: str) -> str:
        return re.sub(r"^(chromosome|chrom|chr)?[_ ]?0*(?=.)", "", name.lower())

    annotated = genome.positions["chromosome"].drop_nulls().unique(maintain_order=True).to_list()
    by_key = {key(name): name for name in annotated} | {name: name for name in annotated}
    found = {
        name: by_key.get(name) or by_key.get(key(name))
        for name in names.unique(maintain_order=True)
    }
    if not any(found.values()):
        raise InputError(
            f"its chromosomes are {some(found)}, but the annotation's are {some(annotated)}",
            "Use files of one assembly, with the same names for the chromosomes",
            path=source.path,
        )
    return names.replace_strict(found, return_dtype=pl.String)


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
    rows = rows.with_columns(chromosome=own_chromosomes(genome, source, rows["chromosome"]))
    rows = rows.drop_nulls("chromosome").select("chromosome", "start", "end", "kind")
    assert genome.positions is not None
    reached = genome.positions["chromosome"].is_in(rows["chromosome"].unique().implode())
    genes = np.flatnonzero(reached.fill_null(False))
    genome.record(source, [genome.genes[gene] for gene in genes], genes)
    return rows


INTERVALS = Role(
    "intervals",
    "a BED or GFF file, or a table of chromosome, start and end",
    "chromatin states and marks over each gene",
    _read,
    {**TABLE_OPTIONS, "kind": str | int, "category": CATEGORIES},
    many=True,
)
