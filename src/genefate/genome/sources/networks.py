"""Networks, as lists of edges."""

from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from genefate.formats.table import Table, name_key
from genefate.genome.memberships import indicator
from genefate.genome.roles import PAIR_TABLE_OPTIONS, Role, Source
from genefate.genome.tables import column_position, pair_rows, source_table

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

_GENETIC = (
    r"(?i)\bgenetic|synthetic|phenotypic (enhancement|suppression)|dosage (lethality|rescue|growth)"
)


def _read(genome: "Genome", source: Source) -> sparse.csr_array:
    """Genes by genes, 1 where they are linked in either direction."""
    table, a, b = pair_rows(genome, source, source_table(source))
    genetic = _genetic_rows(table)
    if genetic.any():
        genome.note(
            f"{genetic.sum():,} genetic interactions in {source.path.name} are left out, as they "
            "come from double mutants and would restate the label."
        )
    kept = ~genetic
    if "min_score" in source.options:
        named = source.options.get("score")
        column = (
            table.require("score", "combined_score", "weight")
            if named is None
            else column_position(table, named)
        )
        kept &= table.numbers([column], np.float64)[:, 0] >= source.options["min_score"]
        if not kept.any():
            raise table.error("no edge reaches min_score", "Lower it in the manifest")
    a, b, size = a[kept], b[kept], len(genome.genes)
    return indicator(np.r_[a, b], np.r_[b, a], (size, size))


def _genetic_rows(table: Table) -> np.ndarray:
    genetic = np.zeros(len(table), bool)
    for column, name in enumerate(map(name_key, table.names)):
        if any(word in name for word in ("type", "system", "method", "evidence")):
            genetic |= table.text(column).str.contains(_GENETIC).to_numpy()
    return genetic


NETWORKS = Role(
    "networks",
    "a table with two linked genes in each row",
    "interaction partners, and those that a pair shares",
    _read,
    {**PAIR_TABLE_OPTIONS, "score": str | int, "min_score": float},
    many=True,
)
