"""Which single mutants are lethal. These are labels for a helper model, and never a feature."""

from typing import TYPE_CHECKING

import numpy as np

from genefate.formats.table import MISSING
from genefate.genome.roles import GENE_TABLE_OPTIONS, Role, Source
from genefate.genome.tables import column_position, gene_rows, mean_by_row, source_table
from genefate.run.errors import some

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

_LETHAL = ["essential", "lethal", "inviable", "E", "ESN", "1", "yes", "true"]


def _read(genome: "Genome", source: Source) -> np.ndarray:
    """For each gene 1, 0, or NaN if its rows disagree or there are none."""
    table = source_table(source)
    gene_column, genes = gene_rows(genome, source, table)
    column = source.options.get("column", 1 + (gene_column == 0))
    words = table.text(column_position(table, column)).str.to_lowercase()
    is_lethal = words.is_in([str(word).lower() for word in source.options.get("lethal", _LETHAL)])
    values = np.where(words.is_in(MISSING), np.nan, is_lethal)
    shares = mean_by_row(len(genome.genes), genes, values[:, None])[:, 0]
    if not ((shares == 1).any() and (shares == 0).any()):
        raise table.error(
            f"both lethal and viable genes are needed, and column {words.name!r} has "
            f"{some(words.unique(maintain_order=True))}",
            'Name both in the manifest, as in column = "...", lethal = ["..."]',
        )
    return np.where(np.isin(shares, (0, 1)), shares, np.nan)


ESSENTIAL_GENES = Role(
    "essential_genes",
    "a table that marks single mutants as lethal or viable",
    "each gene's predicted lethality, as evidence for redundancy",
    _read,
    {**GENE_TABLE_OPTIONS, "column": str | int, "lethal": list},
)
