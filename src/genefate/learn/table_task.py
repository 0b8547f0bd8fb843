"""A user's table as a task, with the rows that are only to be scored."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from genefate.features.table import FeatureTable
from genefate.formats.table import Table
from genefate.formats.tabular import read_table
from genefate.learn import tables
from genefate.learn.classes import Classes, read_classes, read_quantity
from genefate.learn.task import Task, design_columns, read_groups_and_folds
from genefate.run.errors import AnyPath, InputError, some

_LABEL_HEADINGS = ("Class", "label")


@dataclass(frozen=True)
class TableTask:
    """`ids`, `features` and `classes` cover every row; the `task` has the `labelled` ones."""

    ids: pl.DataFrame
    features: FeatureTable
    labelled: np.ndarray
    classes: Classes | None
    task: Task
    label_name: str
    notes: list[str]


def read_table_task(
    path: AnyPath,
    *,
    label: str | None = None,
    positive: Sequence[str] = (),
    negative: Sequence[str] = (),
    regression: bool = False,
    test_rows: AnyPath | None = None,
    features: AnyPath | None = None,
    categories: AnyPath | None = None,
) -> TableTask:
    table = read_table(path, expected=[label] if label else _LABEL_HEADINGS, header=True)
    column = _label_column(table, label, regression)
    id_columns = tables.id_columns(table)
    if column in id_columns:
        problem = f"the table starts with {table.names[column]!r}, not with the rows' ids"
        raise table.error(problem, "Put a column of ids first")
    ids = tables.read_ids(table)
    if regression and (positive or negative):
        raise InputError("a regression has no classes", "Leave out --positive and --negative")
    classes = None if regression else read_classes(table, column, positive, negative)
    labels = read_quantity(table, column) if classes is None else classes.labels
    labelled = ~np.isnan(labels)
    groups, folds = read_groups_and_folds(table.take(labelled))
    notes = []
    if groups is None and ids.width == 2:
        groups = tables.linked_pairs(ids.filter(labelled))
    elif groups is None:
        groups = np.arange(labelled.sum())
        if folds is None:
            notes.append(
                "The table has no `group` column, so rows were taken to be unrelated. If some "
                "are related, as genes of a family are, the accuracy is too high: add the column."
            )
    if classes is not None and classes.guessed:
        notes.append(
            f"{classes.positive[0]!r} was taken as the positive class, as the rarer of the two. "
            "Choose with --positive."
        )
    # A column with no heading before the ids is a margin, or the row numbers that pandas and R add.
    margin = [at for at in range(id_columns[0]) if not table.names[at]]
    others = {*margin, *id_columns, column, *design_columns(table)}
    columns = [at for at in range(len(table.names)) if at not in others]
    values = tables.read_features(table, ids, columns, features, categories)
    is_test = (
        None if test_rows is None else tables.read_list(test_rows, values.ids, "row")[labelled]
    )
    if is_test is not None and not is_test.any():
        raise InputError("none of these rows has a label", "List labelled rows", path=test_rows)
    known = values if labelled.all() else values.rows(labelled)
    try:
        task = Task(
            known, labels[labelled], groups, folds, regression=regression, test_rows=is_test
        )
    except InputError as error:
        raise table.error(error.problem, error.remedy) from error
    return TableTask(ids, values, labelled, classes, task, table.names[column], notes)


def _label_column(table: Table, label: str | None, regression: bool) -> int:
    if label is not None:
        return table.require(label)
    # ML-Pipeline heads a quantity `Y`.
    column = table.find(*_LABEL_HEADINGS, *["Y"] * regression)
    if column is None:
        raise table.error(
            f"there is no column 'Class', only {some(table.names, 8)}",
            "Name the column of labels with --label, and add --regression if it is a quantity",
        )
    return column
