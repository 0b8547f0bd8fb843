"""Known answers for some genes or pairs, from a label file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import polars as pl

from genefate.formats.table import MISSING, Table, first_true
from genefate.formats.tabular import read_table
from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN
from genefate.genome.roles import Source
from genefate.genome.tables import GENE_HEADINGS, gene_columns
from genefate.learn.task import design_columns, read_groups_and_folds
from genefate.run.errors import AnyPath, InputError
from genefate.studies.question import Question, name_ranks, row_keys

NO_LABEL = -1

_LABEL_HEADINGS = ["label", "class"]
_ID_HEADINGS = {
    "gene": GENE_HEADINGS,
    "gene_a": ["gene_a", "gene_1"],
    "gene_b": ["gene_b", "gene_2"],
}
_YES, _NO = (
    ["1", "true", "yes", "y", "positive", "pos"],
    ["0", "false", "no", "n", "negative", "neg"],
)


@dataclass(frozen=True)
class Labels:
    """Distinct rows in the order of their genes' names. `set_aside` has `line, genes, reason`."""

    path: Path
    genes: np.ndarray
    values: np.ndarray
    lines: np.ndarray
    set_aside: pl.DataFrame = field(default_factory=lambda: _set_aside(np.empty(0, int), [], ""))
    groups: np.ndarray | None = None
    folds: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: np.ndarray) -> "Labels":
        return replace(
            self,
            genes=self.genes[rows],
            values=self.values[rows],
            lines=self.lines[rows],
            groups=None if self.groups is None else self.groups[rows],
            folds=None if self.folds is None else self.folds[:, rows],
        )

    def without(self, genome: Genome, rows: np.ndarray, reason: str) -> "Labels":
        """Set aside the rows of a mask."""
        names = [" and ".join(genome.genes[gene] for gene in row) for row in self.genes[rows]]
        set_aside = pl.concat([self.set_aside, _set_aside(self.lines[rows], names, reason)])
        return replace(self.take(~rows), set_aside=set_aside)

    def joined(self, genome: Genome, genes: np.ndarray, values: np.ndarray) -> "Labels":
        """With more rows, which a rule gave and no line holds. A row already here stays."""
        if self.folds is not None:
            problem = "its folds do not cover the pairs that the other files add"
            raise InputError(problem, "Delete the fold columns", path=self.path)
        genes = np.vstack([self.genes, genes])
        firsts = np.unique(row_keys(name_ranks(genome)[genes]), return_index=True)[1]
        groups = self.groups
        if groups is not None:
            groups = np.r_[groups, groups.max(initial=0) + 1 + np.arange(len(values))]
        lines = np.r_[self.lines, np.zeros_like(values)]
        return replace(
            self, genes=genes, values=np.r_[self.values, values], lines=lines, groups=groups
        ).take(firsts)

    def error(self, error: InputError) -> InputError:
        """An error about these labels as a whole, with their file and what was set aside."""
        counts = self.set_aside.group_by("reason", maintain_order=True).len().iter_rows()
        aside = "; ".join(f"{count:,} {reason}" for reason, count in counts)
        problem = f"{error.problem} (set aside: {aside})" if aside else error.problem
        return InputError(problem, error.remedy, path=self.path)


def read_labels(genome: Genome, question: Question, path: AnyPath) -> Labels:
    table = read_label_table(question, path, _LABEL_HEADINGS)
    columns = id_columns(genome, question, table)
    column = table.find(*_LABEL_HEADINGS, question.positive[0])
    others = [at for at in range(len(table.names)) if at not in [*columns, *design_columns(table)]]
    if column is None:
        column = others[0] if len(others) == 1 else table.require("label")
    words = dict.fromkeys([*_YES, *question.positive], 1) | dict.fromkeys(
        [*_NO, *question.negative], 0
    )
    remedy = f"Write 1 or {question.positive[0]}, or else 0 or {question.negative[0]}"
    return labelled_rows(genome, table, columns, coded(table, column, words, remedy))


def read_label_table(question: Question, path: AnyPath, expected: Sequence[str]) -> Table:
    headings = [heading for name in question.id_columns for heading in _ID_HEADINGS[name]]
    return read_table(path, expected=[*headings, *expected])


def id_columns(genome: Genome, question: Question, table: Table) -> list[int]:
    named = [table.find(*_ID_HEADINGS[name]) for name in question.id_columns]
    found = [column for column in named if column is not None]
    return found if len(found) == len(named) else gene_columns(genome, table, len(named))


def coded(table: Table, column: int, words: Mapping[str, int], remedy: str) -> np.ndarray:
    """A column of words as their numbers, with `NO_LABEL` where it is blank."""
    codes = dict.fromkeys([*MISSING, "unknown"], NO_LABEL)
    codes |= {word_key(word): code for word, code in words.items()}
    cells = table.text(column)
    found = {cell: codes.get(word_key(cell)) for cell in cells.unique()}
    values = cells.replace_strict(found, return_dtype=pl.Int64)
    if (row := first_true(values.is_null())) is not None:
        raise table.error(f"{cells[row]!r} in column {cells.name!r} is not understood", remedy, row)
    return values.to_numpy()


def word_key(word: str) -> str:
    """`Non-essential` is `nonessential`, and a spreadsheet's `1.0` is `1`."""
    return re.sub(r"(?<=\w)[\s_\-]+(?=[a-z])|(?<=\d)[.,]0*$", "", word.lower())


def labelled_rows(
    genome: Genome,
    table: Table,
    columns: Sequence[int],
    values: np.ndarray,
    unlabelled: str = "without a label",
) -> Labels:
    """Match a table's rows to genes, given each one's label or `NO_LABEL`."""
    cells = [table.text(column) for column in columns]
    source = Source("labels", "labels", table.path)
    genes = genome.match(source, pl.concat(cells)).reshape(len(columns), -1).T
    names = np.array([" and ".join(row) for row in zip(*cells, strict=True)])
    reasons = np.select(
        [
            values == NO_LABEL,
            (genes == UNKNOWN).any(axis=1),
            (genes[:, :1] == genes[:, 1:]).any(axis=1),
        ],
        [unlabelled, "with a name that matches no single gene", "with one gene twice"],
        "",
    )
    usable = np.flatnonzero(reasons == "")
    _, firsts, twins = np.unique(
        row_keys(name_ranks(genome)[genes[usable]]), return_index=True, return_inverse=True
    )
    kept = usable[firsts]
    if (clash := first_true(values[usable] != values[kept][twins])) is not None:
        row, earlier = usable[clash], table.lines[kept[twins[clash]]]
        problem = f"{names[row]} has another label on line {earlier}"
        raise table.error(problem, "Keep the row that is right and delete the other", row)
    aside = reasons != ""
    set_aside = _set_aside(table.lines[aside], names[aside].tolist(), reasons[aside].tolist())
    groups, folds = read_groups_and_folds(table.take(kept)) if len(kept) else (None, None)
    return Labels(
        table.path, genes[kept], values[kept], table.lines[kept], set_aside, groups, folds
    )


def _set_aside(lines: np.ndarray, names: list[str], reason: str | list[str]) -> pl.DataFrame:
    reasons = [reason] * len(names) if isinstance(reason, str) else reason
    return pl.DataFrame(
        {"line": lines, "genes": names, "reason": reasons},
        schema={"line": pl.Int64, "genes": pl.String, "reason": pl.String},
    ).with_columns(pl.col("line").replace(0, None))
