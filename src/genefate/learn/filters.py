"""Which columns are worth keeping, judged without the labels."""

import numpy as np

from genefate.learn.scaling import column_blocks, sorted_columns
from genefate.run.parallel import blocks

_FEWEST_UNKNOWN = 5


def varied_columns(values: np.ndarray) -> np.ndarray:
    varied = np.zeros(values.shape[1], bool)
    for block in column_blocks(values):
        part = np.where(np.isinf(values[:, block]), np.nan, values[:, block])
        varied[block] = np.fmax.reduce(part) > np.fmin.reduce(part)
    return varied


def gap_patterns(values: np.ndarray) -> np.ndarray:
    """The first column with each pattern of unknown rows that is common enough to learn from."""
    patterns: dict[bytes, int] = {}
    for block in column_blocks(values):
        known = np.isfinite(values[:, block])
        counts = known.sum(0)
        for at in np.flatnonzero(np.minimum(counts, len(values) - counts) >= _FEWEST_UNKNOWN):
            patterns.setdefault(np.packbits(known[:, at]).tobytes(), block.start + at)
    return np.array([*patterns.values()], np.int64)


def near_zero_variance(values: np.ndarray) -> np.ndarray:
    """caret's rule: at most 10% distinct values, and the commonest over 19 times the next."""
    flat = np.ones(values.shape[1], bool)
    for block in column_blocks(values):
        for at, column in enumerate(sorted_columns(values[:, block]), block.start):
            known = column[~np.isnan(column)]
            counts = np.diff(np.flatnonzero(np.concatenate([[1], known[1:] != known[:-1], [1]])))
            if len(counts) > 1:
                second, first = np.partition(counts, -2)[-2:]
                flat[at] = first > 19 * second and len(counts) <= 0.1 * len(values)
    return flat


def uncorrelated_columns(complete: np.ndarray, limit: float) -> np.ndarray:
    """Going left to right, the columns that correlate with no kept one beyond the limit."""
    units = complete - complete.mean(0)
    units /= np.maximum(np.linalg.norm(units, axis=0), 1e-30)
    kept = np.ones(units.shape[1], bool)
    for block in blocks(units.shape[1], 512):
        close = np.abs(units[:, block].T @ units[:, : block.stop]) > limit
        for at, partners in enumerate(close, block.start):
            kept[at] = not (partners[:at] & kept[:at]).any()
    return kept
