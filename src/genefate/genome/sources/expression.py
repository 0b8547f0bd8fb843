"""Expression sets: genes by samples or by contrasts."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from genefate.formats.sample_sheet import Design, read_sample_sheet
from genefate.formats.table import Table, name_key
from genefate.genome.roles import GENE_TABLE_OPTIONS, Role, Source
from genefate.genome.tables import column_position, gene_rows, mean_by_row, source_table
from genefate.run.errors import some

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

# Numbers that counting and testing tools write beside the samples.
_NOT_SAMPLES = re.compile(
    r"chr|chromosome|strand|(gene|transcript|effective)?(start|end|length)(bp)?|entrez(gene)?(id)?"
    r"|basemean|lfcse|stat|pval(ue)?|padj|adjpval|fdr|qval(ue)?"
)
_HIGHEST_LOG_LEVEL = 30


@dataclass(frozen=True)
class Expression:
    """Genes by samples on a log2 scale: levels, or else fold changes.

    With a sample sheet there is a `design`, and raw `counts` are kept. `significant` marks the
    fold changes that passed a test, if they were tested.
    """

    values: np.ndarray
    samples: list[str]
    is_change: bool
    design: Design | None = None
    counts: np.ndarray | None = None
    significant: np.ndarray | None = None


def sample_sheet(genome: "Genome", source: Source) -> Path | None:
    written = source.options.get("samples")
    return genome.manifest.path.parent / Path(written).expanduser() if written else None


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
    columns = columns or _sample_columns(genome, table, gene_column)
    if not columns:
        remedy = (
            "Give genes in rows and samples in columns, or name the samples with columns = [...]"
        )
        raise table.error("there is no column of numbers beside the genes", remedy)
    values = table.numbers(columns)
    scale = source.options.get("values") or guess_scale(values)
    if "values" not in source.options:
        genome.note(
            f"{source.path.name} is taken to hold {scale.replace('_', ' ')}. If it does not, set "
            "its values in the manifest."
        )
    samples = [table.names[column] for column in columns]
    design, counts = _design(genome, source, samples, scale), None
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
            counts = values.copy() if design else None
            values *= 1e6 / np.maximum(np.nansum(values, axis=0), 1)
        values = np.log2(1 + values)
    return Expression(values, samples, scale == "fold_changes", design, counts)


def _sample_columns(genome: "Genome", table: Table, gene_column: int) -> list[int]:
    """Whole numbers in front of the genes are row numbers or ranks, unless nothing follows."""
    columns = [
        column
        for column in table.number_columns()
        if column != gene_column and not _NOT_SAMPLES.fullmatch(name_key(table.names[column]))
    ]
    before = [column for column in columns if column < gene_column]
    if len(before) in (0, len(columns)):
        return columns
    is_fractional = (table.numbers(before) % 1 > 0).any(axis=0)
    if whole := [column for column, kept in zip(before, is_fractional, strict=True) if not kept]:
        genome.note(
            f"In {table.path.name}, the whole numbers in front of the genes are not taken as "
            f"expression ({some(table.names[column] for column in whole)}). To use them, list the "
            "columns in the manifest."
        )
    return [column for column in columns if column not in whole]


def _design(genome: "Genome", source: Source, samples: list[str], scale: str) -> Design | None:
    options = source.options
    if (path := sample_sheet(genome, source)) is None:
        if stray := sorted({"condition", "control"} & options.keys()):
            problem = f"{stray[0]} is set without a sample sheet"
            raise genome.manifest.error(problem, 'Add samples = "sheet.tsv"', stray[0])
        return None
    if scale == "fold_changes":
        problem = f"{source.path.name} holds fold changes, which take no sample sheet"
        raise genome.manifest.error(problem, "Remove samples, or correct values", "samples")
    design = read_sample_sheet(path, samples, options.get("condition"), options.get("control"))
    if design.control_is_assumed:
        genome.note(
            f"In {source.name}, fold changes are against {next(iter(design.controls.values()))}. "
            "To compare with another condition, set control in the manifest."
        )
    return design


EXPRESSION = Role(
    "expression",
    "a table of genes by samples, with levels, counts or log2 fold changes",
    "expression level, breadth, variation and correlation",
    _read,
    {
        **GENE_TABLE_OPTIONS,
        "columns": list,
        "values": ("levels", "log_levels", "counts", "fold_changes"),
        "category": str,
        "samples": str,
        "condition": str,
        "control": str,
    },
    many=True,
)
