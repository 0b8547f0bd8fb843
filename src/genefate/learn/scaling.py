"""Imputation and scaling. Every kind puts the centre, and so an unknown value, at 0."""

import numpy as np

from genefate.learn.stored import stored
from genefate.run.parallel import blocks

_CELLS_PER_BLOCK = 500_000
_FARTHEST = {"robust": 4.0, "standard": 1e4, "range": 1e4}

# How far apart `robust` puts the values of a yes-or-no feature: about a bell curve's middle 80%.
YES_OR_NO_GAP = 2.6


@stored
class Scaling:
    """`robust` measures in typical deviations on each side of the centre, and damps the tails."""

    kind: str
    centre: np.ndarray
    below: np.ndarray
    above: np.ndarray

    def apply(self, values: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = values - self.centre
            np.copyto(scaled, 0, where=~np.isfinite(scaled))
            scaled = np.minimum(scaled, 0) / self.below + np.maximum(scaled, 0) / self.above
        if self.kind == "robust":
            np.arcsinh(scaled, out=scaled)
        return np.clip(scaled, -_FARTHEST[self.kind], _FARTHEST[self.kind], out=scaled)

    def of_columns(self, columns: np.ndarray) -> "Scaling":
        return Scaling(self.kind, self.centre[columns], self.below[columns], self.above[columns])


def fit_scaling(values: np.ndarray, kind: str, impute: str = "median") -> Scaling:
    parts = [
        _fit_block(sorted_columns(values[:, block]), kind, impute)
        for block in column_blocks(values)
    ]
    centre, below, above = np.concatenate([np.empty((3, 0)), *parts], axis=1)
    spreads = np.clip([below, above], 1e-37, 1e38).astype(np.float32)
    return Scaling(kind, centre.astype(np.float32), *spreads)


def column_blocks(values: np.ndarray) -> list[slice]:
    return blocks(values.shape[1], max(64, _CELLS_PER_BLOCK // len(values)))


def sorted_columns(values: np.ndarray) -> np.ndarray:
    """Columns by rows, each sorted with its unknown and infinite values last, as NaN."""
    ordered = np.array(values.T, np.float32, order="C")
    ordered[np.isinf(ordered)] = np.nan
    ordered.sort(axis=1)
    return ordered


def column_quantile(ordered: np.ndarray, share: float) -> np.ndarray:
    """A value of each sorted column at that quantile of its known ones, or 0 if it has none."""
    return np.nan_to_num(_at(ordered, ((~np.isnan(ordered)).sum(1) - 1) * share))


def _at(ordered: np.ndarray, positions: np.ndarray) -> np.ndarray:
    positions = np.clip(positions, 0, ordered.shape[1] - 1).astype(np.int64)
    return ordered[np.arange(len(ordered)), positions].astype(np.float64)


def _fit_block(ordered: np.ndarray, kind: str, impute: str) -> np.ndarray:
    known = (~np.isnan(ordered)).sum(1)
    if impute == "mean":
        centre = np.nansum(ordered, 1, np.float64) / np.maximum(known, 1)
    else:
        centre = np.nan_to_num(_at(ordered, (known - 1) / 2))
    if kind == "robust":
        lower = (ordered < centre[:, None].astype(np.float32)).sum(1)
        higher = (ordered > centre[:, None].astype(np.float32)).sum(1)
        below = centre - _at(ordered, lower // 2)
        above = _at(ordered, known - 1 - higher // 2) - centre
        below, above = np.where(lower, below, above), np.where(higher, above, below)
        two_valued = (ordered[:, 1:] > ordered[:, :-1]).sum(1) == 1
        below, above = np.array([below, above]) / np.where(two_valued, np.sinh(YES_OR_NO_GAP), 1)
    elif kind == "standard":
        below = above = np.where(np.isnan(ordered), centre[:, None], ordered).std(1)
    else:
        below = above = _at(ordered, known - 1) - ordered[:, 0]
    return np.array([centre, np.where(below > 0, below, 1), np.where(above > 0, above, 1)])
