"""What a learner learns from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from genefate.learn.folds import inner_folds
from genefate.run.seeds import derived_seed, random_stream


@dataclass(frozen=True)
class Sample:
    """Prepared rows with labels. For regression the labels have mean 0 and deviation 1."""

    rows: np.ndarray
    labels: np.ndarray
    groups: np.ndarray
    categories: np.ndarray
    regression: bool
    seed: int

    def __len__(self) -> int:
        return len(self.labels)

    def take(
        self, rows: np.ndarray, *step: str | int, columns: np.ndarray | None = None
    ) -> "Sample":
        """Some rows, and perhaps some columns, with a seed of their own."""
        whole = columns is None or len(columns) == self.rows.shape[1]
        return replace(
            self,
            rows=self.rows[rows] if whole else self.rows[np.ix_(rows, columns)],  # type: ignore[arg-type]
            labels=self.labels[rows],
            groups=self.groups[rows],
            categories=self.categories if whole else self.categories[columns],
            seed=derived_seed(self.seed, *step),
        )

    def on_columns(self, columns: np.ndarray) -> "Sample":
        return replace(self, rows=self.rows.take(columns, 1), categories=self.categories[columns])

    def folds(self, count: int) -> list[tuple[np.ndarray, np.ndarray]]:
        random = random_stream(self.seed, "inner folds")
        return inner_folds(self.labels, self.groups, count, random, self.regression)

    def correlations(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Each column's correlation with the label over some rows, without copying them."""
        inside, target = np.zeros((2, len(self)), np.float32)
        labels = self.labels[rows]
        inside[rows] = 1 / len(labels)
        target[rows] = (labels - labels.mean()) / (len(labels) * max(labels.std(), 1e-12))
        variance = np.einsum("i,ij,ij->j", inside, self.rows, self.rows) - (inside @ self.rows) ** 2
        return target @ self.rows / np.sqrt(np.maximum(variance, 1e-6))

    @cached_property
    def binned(self) -> Any:
        """The rows as LightGBM's histograms want them, shared by every tree learner."""
        import lightgbm

        settings = {"max_bin": 31, "min_data_in_bin": 1, "feature_pre_filter": False}
        quiet = {"verbose": -1, "num_threads": 1, "bin_construct_sample_cnt": 5000}
        return lightgbm.Dataset(self.rows, self.labels, params=settings | quiet).construct()
