"""How much, how widely and how alike genes are expressed."""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np

from genefate.features.evidence import Evidence, Measure, PairMeasures
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.sources.expression import EXPRESSION, Expression

_TWOFOLD = 1.0
_FEWEST_SAMPLES = 3


def expression(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    sets = genome.load(EXPRESSION)
    for source, data in sets.items():
        for name, values in summaries(data).items():
            yield Measure(Feature(f"{name} in {source.name}", "expression", source.name), values)
        if len(data.samples) >= _FEWEST_SAMPLES:
            names = ["expression correlation", "expression distance", "dominance of one gene"]
            features = [
                Feature(f"{name} in {source.name}", "expression", source.name) for name in names
            ]
            yield PairMeasures(features, partial(_compare, data.values))
    profiles = [
        _centred(data.values) for data in sets.values() if len(data.samples) >= _FEWEST_SAMPLES
    ]
    if len(profiles) > 1:
        feature = Feature("expression correlation in all sets", "expression", "expression")
        yield PairMeasures([feature], partial(_correlate, np.hstack(profiles)))


def summaries(data: Expression) -> dict[str, np.ndarray]:
    """Each gene's figures over the samples in which it was measured."""
    values = data.values
    if values.shape[1] == 1:
        return {"fold change" if data.is_change else "level": values[:, 0]}
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        measured = np.isfinite(values).sum(axis=1)
        if data.is_change:
            return {
                "median fold change": _medians(values),
                "largest fold change": np.nanmax(np.abs(values), axis=1),
                "variation": np.nanstd(values, axis=1),
                "up breadth": (values >= _TWOFOLD).sum(axis=1) / measured,
                "down breadth": (values <= -_TWOFOLD).sum(axis=1) / measured,
            }
        # Arrays have no zero, so "expressed" is above the lowest quarter of the set's values.
        expressed = values > np.nanquantile(values, 0.25)
        return {
            "median level": _medians(values),
            "highest level": np.nanmax(values, axis=1),
            "variation": np.nanstd(values, axis=1),
            "breadth": expressed.sum(axis=1) / measured,
        }


def _medians(values: np.ndarray) -> np.ndarray:
    ordered = np.sort(values, axis=1)
    known, rows = np.isfinite(values).sum(axis=1), np.arange(len(values))
    return (ordered[rows, (known - 1) // 2] + ordered[rows, known // 2]) / 2


def _centred(values: np.ndarray) -> np.ndarray:
    """Each gene about its own mean, scaled so that sets count by the root of their size."""
    known = np.isfinite(values)
    centred = values - np.nansum(values, axis=1, keepdims=True) / np.maximum(
        known.sum(axis=1, keepdims=True), 1
    )
    spread = np.sqrt(np.nansum(centred**2) / max(known.sum(), 1)) or 1
    return (centred / spread / values.shape[1] ** 0.25).astype(np.float32)


def _correlate(values: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return _pearson(*_both_known(values[a], values[b]))[:, None]


def _compare(values: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    x, y, known, count = _both_known(values[a], values[b])
    gaps = x - y
    distance, dominance = np.abs(gaps).sum(axis=1), np.abs(np.sign(gaps).sum(axis=1))
    return np.column_stack([_pearson(x, y, known, count), distance / count, dominance / count])


def _both_known(
    x: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Both profiles with 0 wherever either is unknown, that mask, and its count (NaN if few)."""
    known = np.isfinite(x + y)
    count = known.sum(axis=1, dtype=np.float32)
    count[count < _FEWEST_SAMPLES] = np.nan
    return np.where(known, x, 0), np.where(known, y, 0), known, count


def _pearson(x: np.ndarray, y: np.ndarray, known: np.ndarray, count: np.ndarray) -> np.ndarray:
    x, y = ((side - (side.sum(axis=1) / count)[:, None]) * known for side in (x, y))
    xx, yy, xy = (np.einsum("ij,ij->i", *sides) for sides in ((x, x), (y, y), (x, y)))
    # A flat profile has no correlation, and only rounding error about its mean.
    return xy / np.sqrt(np.where(np.minimum(xx, yy) > 1e-9 * count, xx * yy, np.nan))
