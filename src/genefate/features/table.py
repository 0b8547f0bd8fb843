"""The table of numbers that describes genes or gene pairs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Feature:
    """One column. `name` is unique and in plain words, as a report or a reason prints it.

    Columns with the same `topic` say one thing in several ways, and count as one reason.
    """

    name: str
    category: str = "all"
    source: str = ""
    topic: str = ""


@dataclass(frozen=True)
class FeatureTable:
    """Rows by features, as float32. Unknown is NaN, never zero."""

    ids: Sequence[str]
    values: np.ndarray
    features: Sequence[Feature]

    def __post_init__(self) -> None:
        if self.values.shape != (len(self.ids), len(self.features)):
            raise ValueError(f"{self.values.shape} values for {len(self.ids)} rows of {self.names}")

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    def rows(self, rows: np.ndarray) -> "FeatureTable":
        """Some rows, by position or by a mask."""
        ids = [self.ids[row] for row in np.arange(len(self.ids))[rows]]
        return FeatureTable(ids, self.values[rows], self.features)

    def columns(self, columns: np.ndarray) -> "FeatureTable":
        """Some columns, by position or by a mask."""
        features = [self.features[at] for at in np.arange(len(self.features))[columns]]
        return FeatureTable(self.ids, self.values[:, columns], features)
