"""Cusack's transforms of a feature: logarithm, square, reciprocal and quartile bin."""

import numpy as np

from genefate.learn.scaling import column_blocks, column_quantile, sorted_columns

AS_IS, LOG, SQUARE, RECIPROCAL, QUARTILE = KINDS = range(5)


def landmarks(values: np.ndarray) -> np.ndarray:
    """Columns by their minimum, three quartiles and maximum."""
    parts = [np.empty((5, 0))]
    for block in column_blocks(values):
        ordered = sorted_columns(values[:, block])
        parts.append(np.array([column_quantile(ordered, quarter / 4) for quarter in range(5)]))
    return np.concatenate(parts, axis=1).T.astype(np.float32)


def transform(values: np.ndarray, kinds: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """Transform each column in place by its kind, given its `landmarks`."""
    for kind in np.unique(kinds[kinds != AS_IS]):
        chosen = kinds == kind
        part, lowest = values[:, chosen], marks[chosen, 0]
        with np.errstate(over="ignore", invalid="ignore"):
            if kind == SQUARE:
                changed = np.square(part)
            elif kind == QUARTILE:
                changed = sum(part > marks[chosen, quarter] for quarter in (1, 2, 3))
            else:
                # A feature that reaches 0 or below is shifted to start at 1.
                floored = np.maximum(part, lowest)
                positive = np.where(lowest > 0, floored, floored - lowest + 1)
                changed = np.log10(positive) if kind == LOG else 1 / positive
        values[:, chosen] = np.where(np.isfinite(part), changed, np.nan)
    return values
