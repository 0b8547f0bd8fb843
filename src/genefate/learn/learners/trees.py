"""Forests and boosting, on binned columns."""

from typing import Any

import lightgbm

from genefate.learn.learners.sample import Sample
from genefate.learn.predictors import XgboostTrees
from genefate.learn.tree_sum import TreeSum, from_lightgbm

# Squared error on 0 and 1 splits as the Gini index does. The share is a bootstrap's distinct rows.
_FOREST = {
    "boosting": "rf",
    "objective": "regression",
    "bagging_fraction": 0.632,
    "bagging_freq": 1,
}


def random_forest(
    sample: Sample,
    *,
    trees: int = 500,
    depth: int = 10,
    leaf_rows: int = 2,
    feature_share: float = 0.0,
) -> TreeSum:
    """`feature_share` is tried at each split; 0 stands for the square root of their number."""
    booster = grow_forest(sample, trees, depth, leaf_rows, feature_share)
    return from_lightgbm(booster.model_to_string(), 1 / booster.num_trees())


def grow_forest(
    sample: Sample, trees: int, depth: int, leaf_rows: int, feature_share: float
) -> lightgbm.Booster:
    tried = feature_share or sample.rows.shape[1] ** -0.5
    # Histograms are built for all of a tree's columns, so each tree draws from a subset.
    per_tree = min(1.0, max(4 * tried, 50 / sample.rows.shape[1]))
    settings = {
        "feature_fraction": per_tree,
        "feature_fraction_bynode": min(1.0, tried / per_tree),
        "max_depth": depth,
        "num_leaves": max(2, min(2**depth, len(sample) // leaf_rows, 1024)),
        "min_data_in_leaf": leaf_rows,
    }
    return _grow(sample, trees, _FOREST | settings)


def extra_trees(
    sample: Sample, *, trees: int = 200, leaves: int = 64, feature_share: float = 0.6
) -> TreeSum:
    """A forest whose splits are each the best of one random cut per column."""
    settings = {
        "extra_trees": True,
        "feature_fraction": feature_share,
        "num_leaves": leaves,
        "min_data_in_leaf": 3,
    }
    booster = _grow(sample, trees, _FOREST | settings)
    return from_lightgbm(booster.model_to_string(), 1 / booster.num_trees())


def gradient_boosting(
    sample: Sample,
    *,
    trees: int = 200,
    learning_rate: float = 0.05,
    leaves: int = 16,
    leaf_rows: int = 5,
    feature_share: float = 0.3,
    random_cuts: bool = False,
) -> TreeSum:
    settings = {
        "objective": "regression" if sample.regression else "binary",
        "learning_rate": learning_rate,
        "num_leaves": leaves,
        "min_data_in_leaf": min(leaf_rows, max(1, len(sample) // 8)),
        "feature_fraction": feature_share or sample.rows.shape[1] ** -0.5,
        "lambda_l2": 5,
        "extra_trees": random_cuts,
    }
    return from_lightgbm(_grow(sample, trees, settings).model_to_string(), 1.0)


def xgboost_trees(
    sample: Sample,
    *,
    trees: int = 150,
    learning_rate: float = 0.1,
    depth: int = 3,
    feature_share: float = 0.6,
) -> XgboostTrees:
    import xgboost

    settings = {
        "objective": "reg:squarederror" if sample.regression else "binary:logistic",
        "learning_rate": learning_rate,
        "max_depth": depth,
        "colsample_bytree": feature_share or sample.rows.shape[1] ** -0.5,
        "subsample": 0.75,
        "max_bin": 32,
        "nthread": 1,
        "seed": sample.seed,
    }
    matrix = xgboost.QuantileDMatrix(sample.rows, sample.labels, max_bin=32, nthread=1)
    return XgboostTrees(xgboost.train(settings, matrix, trees).save_raw("json").decode())


def _grow(sample: Sample, trees: int, settings: dict[str, Any]) -> lightgbm.Booster:
    repeatable = {"seed": sample.seed, "deterministic": True, "force_col_wise": True}
    booster = lightgbm.Booster(sample.binned.params | repeatable | settings, sample.binned)
    for _ in range(trees):
        booster.update()
    return booster.free_dataset()
