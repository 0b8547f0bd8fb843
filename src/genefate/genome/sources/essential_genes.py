"""Which single mutants are lethal. These are labels for a helper model, and never a feature."""

from typing import TYPE_CHECKING

import numpy as np

from genefate.formats.table import MISSING, Table, first_true
from genefate.genome.roles import GENE_TABLE_OPTIONS, Role, Source
from genefate.genome.tables import column_position, gene_rows, mean_by_row, source_table
from genefate.run.errors import some

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

_LETHAL = ["essential", "lethal", "inviable", "e", "1", "y", "yes", "true"]
_VIABLE = ["non-essential", "nonessential", "viable", "ne", "0", "n", "no", "false"]


def _read(genome: "Genome", source: Source) -> np.ndarray:
    """For each gene 1, 0, or NaN if its rows disagree or there are none."""
    table = source_table(source)
    gene_column, genes = gene_rows(genome, source, table)
    column = _column(source, table, gene_column)
    words = table.text(column).str.to_lowercase()
    unknown = words.is_in([*MISSING, "unknown", "not tested", "conditional"])
    is_lethal = words.is_in([str(word).lower() for word in source.options.get("lethal", _LETHAL)])
    strange = ~(unknown | is_lethal | words.is_in(_VIABLE))
    if "lethal" not in source.options and (row := first_true(strange)) is not None:
        remedy = (
            'Write lethal or viable, or list the lethal words in the manifest: lethal = ["..."]'
        )
        raise table.error(f"{words[row]!r} is not understood", remedy, row)
    values = np.where(unknown, np.nan, is_lethal)
    shares = mean_by_row(len(genome.genes), genes, values[:, None])[:, 0]
    if not ((shares == 1).any() and (shares == 0).any()):
        raise table.error(
            f"both lethal and viable genes are needed, and column {words.name!r} has "
            f"{some(words.unique(maintain_order=True))}",
            'Name both in the manifest, as in column = "...", lethal = ["..."]',
        )
    return np.where(np.isin(shares, (0, 1)), shares, np.nan)


def _column(source: Source, table: Table, gene_column: int) -> int:
    if "column" in source.options:
        return column_position(table, source.options["column"])
    if len(table.names) == 2:
        return 1 - gene_column
    return table.require("label", "class", "essential", "lethal", "phenotype")


ESSENTIAL_GENES = Role(
    "essential_genes",
    "a table that marks single mutants as lethal or viable",
    "each gene's predicted lethality, as evidence for redundancy",
    _read,
    {**GENE_TABLE_OPTIONS, "column": str | int, "lethal": list},
)
