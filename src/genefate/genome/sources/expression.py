"""Expression sets: genes by samples or by contrasts."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from genefate.formats.table import name_key
from genefate.genome.roles import GENE_TABLE_OPTIONS, Role, Source
from genefate.genome.tables import column_position, gene_rows, mean_by_row, source_table

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

# Numbers that counting tools write beside the samples.
_NOT_SAMPLES = {"chr", "chromosome", "start", "end", "length", "effectivelength", "entrezid"}
_HIGHEST_LOG_LEVEL = 30


@dataclass(frozen=True)
class Expression:
    """Genes by samples on a log2 scale: levels, or else fold changes."""

    values: np.ndarray
    samples: list[str]
    is_change: bool


def guess_scale(values: np.ndarray) -> str:
    known = values[np.isfinite(values)]
    if not known.size or known.max() > _HIGHEST_LOG_LEVEL:
        return "counts" if np.all(known == known.round()) and np.all(known >= 0) else "levels"
    is_centred = np.mean(known < 0) > 0.01 and abs(np.median(known)) < 0.5
    return "fold_changes" if is_centred else "log_levels"


def _read(genome: "Genome", source: Source) -> Expression:
    table = source_table(source)
    gene_column, genes = gene_rows(genome, source, table)
    columns = [column_position(table, column) for column in source.options.get("columns", [])]
    columns = columns or [
        column
        for column in table.number_columns()
        if column > gene_column and name_key(table.names[column]) not in _NOT_SAMPLES
    ]
    if not columns:
        remedy = (
            "Give genes in rows and samples in columns, or name the samples with columns = [...]"
        )
        raise table.error("there is no column of numbers after the genes", remedy)
    values = table.numbers(columns)
    scale = source.options.get("values") or guess_scale(values)
    if scale in ("levels", "counts") and (values < 0).any():
        remedy = 'If these are logarithms, set values = "log_levels" or "fold_changes"'
        raise table.error("a level is negative", remedy, int(np.argwhere(values < 0)[0, 0]))
    values = mean_by_row(len(genome.genes), genes, values)
    if scale in ("levels", "counts"):
        # A gene's level is the sum of its transcripts', while a repeated id is a repeated measure.
        matched = {*zip(genes.tolist(), table.text(gene_column).str.to_lowercase(), strict=True)}
        transcripts = [gene for gene, _ in matched if gene >= 0]
        values *= np.bincount(transcripts, minlength=len(values))[:, None]
        if scale == "counts":
            values *= 1e6 / np.maximum(np.nansum(values, axis=0), 1)
        values = np.log2(1 + values)
    return Expression(values, [table.names[column] for column in columns], scale == "fold_changes")


EXPRESSION = Role(
    "expression",
    "a table of genes by samples, with levels, counts or log2 fold changes",
    "expression level, breadth, variation and correlation",
    _read,
    {
        **GENE_TABLE_OPTIONS,
        "columns": list,
        "values": ("levels", "log_levels", "counts", "fold_changes"),
    },
    many=True,
)
