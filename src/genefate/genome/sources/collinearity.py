"""Collinear blocks that MCScanX found."""

from typing import TYPE_CHECKING

import polars as pl

from genefate.formats.collinearity import read_collinearity
from genefate.genome.roles import Role, Source

if TYPE_CHECKING:
    from genefate.genome.genome import Genome


def _read(genome: "Genome", source: Source) -> pl.DataFrame:
    """`block, a, b`, with -1 for a gene of another species."""
    rows = read_collinearity(source.path)
    a, b = genome.match_pairs(source, rows["first"], rows["second"])
    return rows.select("block", a=a, b=b)


COLLINEARITY = Role(
    "collinearity", "MCScanX's .collinearity file", "your own collinear blocks", _read
)
