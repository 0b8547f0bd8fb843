"""Forests and boosting, on binned columns."""

from typing import Any

import lightgbm

from genefate.learn.boosters import LightGbmTrees
from genefate.learn.learners.sample import Sample


def random_forest(
    sample: Sample,
    *,
    trees: int = 500,
    depth: int = 0,
    leaf_rows: int = 3,
    feature_share: float = 0.0,
) -> LightGbmTrees:
    width = sample.rows.shape[1]
    tried = feature_share or width**-0.5
    per_tree = min(1.0, max(4 * tried, 0.25))
    settings = {
        "boosting": "rf",
        "objective": "regression",
        "bagging_fraction": 0.632,
        "bagging_freq": 1,
        "feature_fraction": per_tree,
        "feature_fraction_bynode": min(1.0, tried / per_tree),
        "max_depth": depth,
        "num_leaves": min(2**depth, 1024) if depth else 64,
        "min_data_in_leaf": leaf_rows,
    }
    booster = _grow(sample, trees, settings)
    return LightGbmTrees.of(booster, 1 / booster.num_trees())


def gradient_boosting(
    sample: Sample,
    *,
    trees: int = 200,
    learning_rate: float = 0.05,
    leaves: int = 16,
    leaf_rows: int = 10,
    feature_share: float = 0.3,
) -> LightGbmTrees:
    settings = {
        "objective": "regression" if sample.regression else "binary",
        "learning_rate": learning_rate,
        "num_leaves": leaves,
        "min_data_in_leaf": min(leaf_rows, max(1, len(sample) // 8)),
        "feature_fraction": feature_share,
        "lambda_l2": 5,
        "extra_trees": True,
    }
    return LightGbmTrees.of(_grow(sample, trees, settings), 1.0)


def _grow(sample: Sample, trees: int, settings: dict[str, Any]) -> lightgbm.Booster:
    repeatable = {"seed": sample.seed, "deterministic": True, "force_col_wise": True}
    booster = lightgbm.Booster(sample.binned.params | repeatable | settings, sample.binned)
    for _ in range(trees):
        booster.update()
    return booster.free_dataset()
