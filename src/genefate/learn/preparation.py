"""From a table's raw values to the complete, scaled columns that a learner takes."""

import numpy as np

from genefate.learn.scaling import Scaling, column_blocks, fit_scaling
from genefate.learn.stored import stored
from genefate.run.parallel import blocks

_FEWEST_UNKNOWN = 5


@stored
class Preparation:
    """Makes the scaled `columns`, then one flag for each of `flagged` that says it is unknown."""

    width: int
    columns: np.ndarray
    scaling: Scaling
    flagged: np.ndarray

    @property
    def sources(self) -> np.ndarray:
        """The raw column behind each prepared one."""
        return np.concatenate([self.columns, self.flagged])

    def apply(self, values: np.ndarray) -> np.ndarray:
        prepared = np.empty((len(values), len(self.sources)), np.float32)
        for block in blocks(len(values), max(1, 100_000 // self.width)):
            rows = values[block]
            prepared[block, : len(self.columns)] = self.scaling.apply(rows.take(self.columns, 1))
            prepared[block, len(self.columns) :] = ~np.isfinite(rows.take(self.flagged, 1))
        return prepared

    def to_raw(self, effects: np.ndarray) -> np.ndarray:
        raw = np.zeros((len(effects), self.width), np.float32)
        raw[:, self.columns] = effects[:, : len(self.columns)]
        raw[:, self.flagged] += effects[:, len(self.columns) :]
        return raw


def fit_preparation(values: np.ndarray) -> Preparation:
    varied = np.zeros(values.shape[1], bool)
    patterns: dict[bytes, int] = {}
    for block in column_blocks(values):
        known = np.isfinite(values[:, block])
        part = np.where(known, values[:, block], np.nan)
        varied[block] = np.fmax.reduce(part) > np.fmin.reduce(part)
        counts = known.sum(0)
        for at in np.flatnonzero(np.minimum(counts, len(values) - counts) >= _FEWEST_UNKNOWN):
            patterns.setdefault(known[:, at].tobytes(), block.start + at)
    columns = np.flatnonzero(varied)
    scaling = fit_scaling(values[:, columns], "robust")
    return Preparation(values.shape[1], columns, scaling, np.array([*patterns.values()], np.int64))
