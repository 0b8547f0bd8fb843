"""Which features move the scores of held-out rows, and which way."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from genefate.features.table import Feature
from genefate.learn.reasons import Typical
from genefate.learn.scaling import column_blocks, column_quantile, sorted_columns


@dataclass(frozen=True)
class Influence:
    """In one fold: how far each feature and category moves a score, and each feature's trend."""

    size: np.ndarray
    trend: np.ndarray
    by_category: np.ndarray


def typical_values(values: np.ndarray) -> Typical:
    parts = []
    for block in column_blocks(values):
        ordered = sorted_columns(values[:, block])
        binary = ((ordered == 0) | (ordered == 1) | np.isnan(ordered)).all(1)
        parts.append([column_quantile(ordered, 1 / 3), column_quantile(ordered, 2 / 3), binary])
    lower, upper, binary = np.concatenate(parts, axis=1)
    return Typical(lower.astype(np.float32), upper.astype(np.float32), binary > 0)


def influence(
    effects: np.ndarray, values: np.ndarray, typical: Typical, categories: np.ndarray
) -> Influence:
    names, category = np.unique(categories, return_inverse=True)
    size, trend = np.empty((2, values.shape[1]))
    totals = np.zeros((len(values), len(names)))
    for block in column_blocks(values):
        moved = effects[:, block] - effects[:, block].mean(0) * (len(effects) > 1)
        known, level = np.isfinite(values[:, block]), typical.level(values[:, block], block)
        offset = known * (level - level.sum(0) / np.maximum(known.sum(0), 1))
        size[block], trend[block] = np.abs(moved).mean(0), (moved * offset).mean(0)
        for number in np.unique(category[block]):
            totals[:, number] += moved.sum(1, where=category[block] == number)
    return Influence(size, trend, np.abs(totals).mean(0))


def shares(folds: Sequence[Influence]) -> np.ndarray:
    """Each feature's share of all the movement."""
    size = np.array([fold.size for fold in folds], np.float64).mean(0)
    return size / max(size.sum(), 1e-300)


def feature_importance(features: Sequence[Feature], folds: Sequence[Influence]) -> pl.DataFrame:
    """`sign` is 1 if high values raise the score. `agreement` is the share of folds that say so."""
    trends = np.array([fold.trend for fold in folds])
    sign = np.sign(trends.mean(0))
    table = pl.DataFrame(
        {
            "feature": [feature.name for feature in features],
            "category": [feature.category for feature in features],
            "importance": shares(folds).round(6),
            "sign": sign.astype(np.int64),
            "agreement": (trends * sign > 0).mean(0).round(3),
        }
    )
    return table.sort("importance", descending=True, maintain_order=True)


def category_importance(features: Sequence[Feature], folds: Sequence[Influence]) -> pl.DataFrame:
    """`importance` is a category's share of the movement; `raising` the part where high is for."""
    names, category = np.unique([feature.category for feature in features], return_inverse=True)
    size = np.mean([fold.by_category for fold in folds], axis=0, dtype=np.float64)
    own = shares(folds)
    rising = np.mean([fold.trend for fold in folds], axis=0) > 0
    raising = np.bincount(category, own * rising) / np.maximum(np.bincount(category, own), 1e-300)
    table = pl.DataFrame(
        {
            "category": names.tolist(),
            "features": np.bincount(category),
            "importance": (size / max(size.sum(), 1e-300)).round(6),
            "raising": raising.round(3),
        }
    )
    return table.sort("importance", descending=True, maintain_order=True)
