"""Networks, as lists of edges."""

from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from genefate.formats.table import CELL_BREAK
from genefate.genome.memberships import indicator
from genefate.genome.roles import PAIR_TABLE_OPTIONS, Role, Source
from genefate.genome.tables import column_position, pair_rows, source_table

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

# A cell that starts so names a kind of genetic interaction in BioGRID, SGD, FlyBase or PSI-MI.
_GENETIC = (
    rf"(?i)(^|{CELL_BREAK}|\()\s*(((positive|negative|additive|suppressive|synthetic) )?genetic\b"
    r"|synthetic (lethal|growth|rescue|haplo|sick)|phenotypic (enhancement|suppression)"
    r"|dosage (lethality|rescue|growth)|enhanceable|suppressible)"
)


def _read(genome: "Genome", source: Source) -> sparse.csr_array:
    """Genes by genes, 1 where they are linked in either direction."""
    table, a, b = pair_rows(genome, source, source_table(source))
    genetic = table.rows.str.contains(_GENETIC).to_numpy()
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


NETWORKS = Role(
    "networks",
    "a table with two linked genes in each row",
    "interaction partners, and those that a pair shares",
    _read,
    {**PAIR_TABLE_OPTIONS, "score": str | int, "min_score": float},
    many=True,
)
