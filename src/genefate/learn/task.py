"""What is to be learned: labelled rows, their groups and, if given, their folds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from genefate.features.table import Feature, FeatureTable
from genefate.formats.table import MISSING, Table, first_true, name_key
from genefate.run.errors import InputError

FEWEST_ROWS = 20
FEWEST_PER_CLASS = 5
FEWEST_GROUPS = 5
MOST_GIVEN_FOLDS = 1000

# The default learner starts with more weight on a category whose name begins with one of these.
BORROWED = "borrowed"  # another model's score
FAVOURED = "favoured"  # evidence known beforehand to matter


class LabelFeatures(Protocol):
    """Features made from other rows' labels, such as correlation to the known positives."""

    @property
    def features(self) -> Sequence[Feature]: ...

    def values(self, rows: np.ndarray, known: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """The task's `rows` by these features, from the `labels` of its `known` rows alone."""
        ...


@dataclass(frozen=True)
class Task:
    """Labels are 0 and 1, or any numbers for `regression`. `folds` is repeats by rows.

    Rows of one group are never on both sides of a fold that genefate makes. `test_rows` marks
    rows that are kept out of all training, the final model's too.
    """

    features: FeatureTable
    labels: np.ndarray
    groups: np.ndarray
    folds: np.ndarray | None = None
    label_features: LabelFeatures | None = None
    regression: bool = False
    test_rows: np.ndarray | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "labels", np.asarray(self.labels, np.float64))
        object.__setattr__(self, "groups", np.unique(self.groups, return_inverse=True)[1])
        rows = len(self.features.ids)
        widths = {len(self.labels), len(self.groups)}
        if widths | {rows if self.folds is None else self.folds.shape[1]} != {rows}:
            raise ValueError("labels, groups and folds must have one entry for each row")
        if not (
            np.isfinite(self.labels) if self.regression else np.isin(self.labels, (0, 1))
        ).all():
            raise ValueError("labels must be 0 or 1, or finite numbers for regression")
        check_enough(self.labels, self.groups, regression=self.regression)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def all_features(self) -> list[Feature]:
        """What a model takes: the table's features, then those made from labels."""
        derived = self.label_features.features if self.label_features else ()
        return [*self.features.features, *derived]

    def with_columns(self, columns: np.ndarray) -> "Task":
        """The same rows with only some of the table's features, and none made from labels."""
        return replace(self, features=self.features.columns(columns), label_features=None)


def check_enough(labels: np.ndarray, groups: np.ndarray, *, regression: bool) -> None:
    """Refuse labels from which no accuracy could be estimated."""
    if len(labels) and np.ptp(labels) == 0:
        problem = f"all {len(labels):,} labelled rows " + (
            "have one value" if regression else "are of one class"
        )
        raise InputError(problem, "Add rows with another label, as a model learns by contrast")
    if len(labels) < FEWEST_ROWS:
        problem = f"{len(labels)} labelled rows are too few to evaluate a model"
        raise InputError(problem, f"Give at least {FEWEST_ROWS}")
    if (count := len(np.unique(groups))) < FEWEST_GROUPS:
        raise InputError(
            f"the labelled rows fall in {count} groups, fewer than the {FEWEST_GROUPS} folds",
            "Add rows from other groups, as a group is never split between folds",
        )
    for label, name in () if regression else ((1, "positive"), (0, "negative")):
        rows, count = int((labels == label).sum()), len(np.unique(groups[labels == label]))
        if count < FEWEST_PER_CLASS:
            raise InputError(
                f"{rows} {name} rows in {count} groups are too few to evaluate a model",
                f"Give rows of each class from at least {FEWEST_PER_CLASS} groups",
            )


def design_columns(table: Table) -> list[int]:
    """Positions of the `group` and `fold_N` columns."""
    group = table.find("group")
    return [*([] if group is None else [group]), *_fold_columns(table)]


def read_groups_and_folds(table: Table) -> tuple[np.ndarray | None, np.ndarray | None]:
    """The `group` of each row as a number, and `fold_1, fold_2, ...` as repeats by rows.

    Either is None if the table lacks it. A row with no group is a group of its own.
    """
    groups = None
    if (column := table.find("group")) is not None:
        names = table.text(column)
        groups = np.unique(names.to_numpy().astype(str), return_inverse=True)[1]
        alone = names.str.to_lowercase().is_in(MISSING).to_numpy()
        groups[alone] = len(groups) + np.arange(alone.sum())
    columns = _fold_columns(table)
    if not columns:
        return groups, None
    folds = table.numbers(columns, np.float64).T
    for column, repeat in zip(columns, folds, strict=True):
        name = table.names[column]
        if (
            row := first_true(~(np.abs(repeat) < 2**31) | (repeat != np.round(repeat)))
        ) is not None:
            problem = f"{name} is {table.text(column)[row] or 'empty'}, not a whole number"
            raise table.error(problem, "Give every labelled row a fold, or rename the column", row)
        if len(repeat) and np.ptp(repeat) == 0:
            raise table.error(f"{name} puts every row in one fold", "Use two folds or more")
    if (count := sum(len(np.unique(repeat)) for repeat in folds)) > MOST_GIVEN_FOLDS:
        problem = f"the fold columns make {count:,} folds"
        raise table.error(problem, f"Use at most {MOST_GIVEN_FOLDS:,}: 5 or 10 a repeat are usual")
    return groups, folds.astype(np.int64)


def _fold_columns(table: Table) -> list[int]:
    matches = (
        (re.fullmatch(r"fold(\d*)", name_key(name)), at) for at, name in enumerate(table.names)
    )
    numbered = sorted((int(match[1] or 0), at) for match, at in matches if match)
    return [at for _, at in numbered]
