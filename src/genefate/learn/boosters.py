"""Predictors kept in the boosting libraries' own text formats. A library loads on first use."""

import re
from functools import cached_property
from typing import Any

import numpy as np

from genefate.learn.stored import stored


@stored
class LightGbmTrees:
    """The sum of a LightGBM model's trees, times `scale`."""

    text: str
    scale: float

    @staticmethod
    def of(booster: Any, scale: float) -> "LightGbmTrees":
        trees = LightGbmTrees(booster.model_to_string(), scale)
        trees.__dict__["_booster"] = booster
        return trees

    def predict(
        self, rows: np.ndarray, effects: np.ndarray | None = None, weight: float = 1.0
    ) -> np.ndarray:
        if effects is None:
            return self.scale * self._booster.predict(rows, raw_score=True, num_threads=1)
        from scipy.sparse import csr_array

        first_leaves, leaf_values, leaf_effects = self._leaves
        leaves = self._booster.predict(rows, pred_leaf=True, num_threads=1).reshape(len(rows), -1)
        leaves += first_leaves
        shares = np.full(leaves.size, weight * self.scale, np.float32)
        starts = np.arange(0, leaves.size + 1, leaves.shape[1], dtype=np.int32)
        reached = csr_array((shares, leaves.ravel(), starts), (len(rows), len(leaf_values)))
        effects += (reached @ leaf_effects).toarray()
        return self.scale * leaf_values[leaves].sum(1)

    @cached_property
    def _booster(self) -> Any:
        import lightgbm

        return lightgbm.Booster(model_str=self.text)

    @cached_property
    def _leaves(self) -> tuple[np.ndarray, np.ndarray, Any]:
        """Each tree's first leaf, every leaf's value, and leaves by the columns that led to it.

        A split is credited with the change in mean value from its node to the child taken.
        """
        from scipy.sparse import csr_array

        leaf_counts = self._field("num_leaves", np.int64)
        first_leaves = np.cumsum(leaf_counts) - leaf_counts
        tree_of_split = np.repeat(np.arange(len(leaf_counts)), leaf_counts - 1)
        first_leaf = first_leaves[tree_of_split]
        leaf_values = self._field("leaf_value", np.float64)
        leaves, splits = len(leaf_values), len(tree_of_split)
        # Nodes are numbered with all leaves first. LightGBM writes a leaf child as ~leaf.
        left, right = (
            np.where(child < 0, first_leaf + ~child, leaves + first_leaf - tree_of_split + child)
            for child in (self._field(side, np.int64) for side in ("left_child", "right_child"))
        )
        parent = np.full(leaves + splits, -1)
        parent[left] = parent[right] = leaves + np.arange(splits)
        steps = []
        leaf = node = np.arange(leaves)
        while (inside := parent[node] >= 0).any():
            leaf, node = leaf[inside], node[inside]
            steps.append(np.array([leaf, node]))
            node = parent[node]
        leaf, node = np.concatenate([np.empty((2, 0), np.int64), *steps], axis=1)
        sizes = self._field("leaf_count", np.float64)[leaf]
        totals = np.bincount(parent[node], sizes * leaf_values[leaf], len(parent))
        means = totals / np.maximum(np.bincount(parent[node], sizes, len(parent)), 1)
        means[:leaves] = leaf_values
        columns = self._field("split_feature", np.int32)[parent[node] - leaves]
        changes = (means[node] - means[parent[node]]).astype(np.float32)
        shape = (leaves, self._booster.num_feature())
        return (
            first_leaves,
            leaf_values,
            csr_array((changes, (leaf.astype(np.int32), columns)), shape),
        )

    def _field(self, name: str, dtype: type) -> np.ndarray:
        trees = self.text.partition("end of trees")[0]
        return np.array(" ".join(re.findall(rf"\n{name}=(.*)", trees)).split(), dtype)


@stored
class XgboostTrees:
    """An XGBoost model in its JSON format."""

    text: str

    def predict(
        self, rows: np.ndarray, effects: np.ndarray | None = None, weight: float = 1.0
    ) -> np.ndarray:
        import xgboost

        matrix = xgboost.DMatrix(rows, nthread=1)
        if effects is not None:
            parts = self._booster.predict(matrix, pred_contribs=True, approx_contribs=True)
            effects += weight * parts[:, :-1]
        return self._booster.predict(matrix, output_margin=True).astype(np.float64)

    @cached_property
    def _booster(self) -> Any:
        import xgboost

        return xgboost.Booster({"nthread": 1}, model_file=bytearray(self.text.encode()))
