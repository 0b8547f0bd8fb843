"""A task's values as one fold may see them."""

from typing import Any

import numpy as np

from genefate.learn.folds import grouped_folds, strata_of
from genefate.learn.learners.sample import Sample
from genefate.learn.task import Task
from genefate.run.seeds import random_stream

_LABEL_FEATURE_PARTS = 10


class _SomeRows:
    """Rows of a matrix, gathered block by block as they are indexed. Spares a copy per worker."""

    def __init__(self, values: np.ndarray, rows: np.ndarray) -> None:
        self._values, self._rows = values, rows
        self.shape = (len(rows), values.shape[1])

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, key: Any) -> np.ndarray:
        rows, columns = key if isinstance(key, tuple) else (key, slice(None))
        return np.asarray(self._values[:, columns][self._rows[rows]], np.float32)


def training_sample(task: Task, rows: np.ndarray, seed: int, without: int | None = None) -> Sample:
    """Raw training rows. Features made from labels use only those of other groups among them.

    Its `rows` may only be indexed. The feature `without` is unknown throughout.
    """
    labels, groups = task.labels[rows], task.groups[rows]
    values: Any = _SomeRows(task.features.values, rows)
    if task.label_features is not None:
        random = random_stream(seed, "label features")
        strata = strata_of(labels, task.regression)
        parts = grouped_folds(strata, groups, _LABEL_FEATURE_PARTS, random)
        derived = np.empty((len(rows), len(task.label_features.features)), np.float32)
        for inside in (parts == part for part in np.unique(parts)):
            derived[inside] = task.label_features.values(
                rows[inside], rows[~inside], labels[~inside]
            )
        values = np.hstack([values[:], derived])
    if without is not None:
        values = values[:]
        values[:, without] = np.nan
    categories = np.array([feature.category for feature in task.all_features])
    return Sample(values, labels, groups, categories, task.regression, seed)


def heldout_values(task: Task, rows: np.ndarray, training: np.ndarray) -> np.ndarray:
    values = task.features.values[rows]
    if task.label_features is not None:
        derived = np.empty((len(rows), len(task.label_features.features)), np.float32)
        if len(rows):
            derived[:] = task.label_features.values(rows, training, task.labels[training])
        values = np.hstack([values, derived])
    return np.asarray(values, np.float32)
