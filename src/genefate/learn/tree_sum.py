"""Many decision trees as plain arrays, scored and explained in one pass with NumPy alone.

Which rows reach each node is kept as bits, so a level of all trees is a few operations on words.
A split is credited with the change in mean value from its node to the child that a row takes.
"""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from genefate.learn.stored import stored
from genefate.run.parallel import blocks

_NODES_PER_CHUNK = 256
_MOST_BITS = 2**28


@stored
class TreeSum:
    """Split `s` sends rows above its threshold to node `2s + 1`, and the others to node `2s`.

    `sources` is the node that each split divides, or -1 at a root. A score is `base` plus the
    `changes` of every node that the row reaches.
    """

    sources: np.ndarray
    depths: np.ndarray
    columns: np.ndarray
    thresholds: np.ndarray
    changes: np.ndarray
    base: float

    def predict(
        self, rows: np.ndarray, effects: np.ndarray | None = None, weight: float = 1.0
    ) -> np.ndarray:
        scores = np.full(len(rows), self.base)
        size = int(np.clip(_MOST_BITS // (len(self.changes) + 1), 64, 1024))
        for block in blocks(len(rows), size):
            reached, count = self._reached(rows[block]), block.stop - block.start
            moved = np.zeros((rows.shape[1], count), np.float32)
            for nodes, columns, changes in self._chunks:
                inside = np.unpackbits(reached[nodes], axis=1, count=count)
                moved[columns] += changes @ inside.astype(np.float32)
            scores[block] += moved.sum(0, np.float64)
            if effects is not None:
                effects[block] += np.float32(weight) * moved.T
        return scores

    def _reached(self, rows: np.ndarray) -> np.ndarray:
        """Nodes by rows, as packed bits. A last node, -1, holds every row."""
        columns, thresholds, cut_of = self._cuts
        by_column = np.ascontiguousarray(rows.T)
        above = np.empty((len(columns), -(-len(rows) // 8)), np.uint8)
        for part in blocks(len(columns), _NODES_PER_CHUNK):
            above[part] = np.packbits(by_column[columns[part]] > thresholds[part, None], axis=1)
        reached = np.full((len(self.changes) + 1, above.shape[1]), 255, np.uint8)
        for splits in self._levels:
            arriving = reached.take(self.sources[splits], 0)
            higher = arriving & above.take(cut_of[splits], 0)
            reached[2 * splits + 1], reached[2 * splits] = higher, arriving ^ higher
        return reached

    @cached_property
    def _levels(self) -> list[np.ndarray]:
        order = np.argsort(self.depths, kind="stable")
        return np.split(order, np.flatnonzero(np.diff(self.depths[order])) + 1)

    @cached_property
    def _cuts(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The distinct columns and thresholds, and which of them each split uses."""
        keys = self.columns.astype(np.int64) << 32 | self.thresholds.view(np.uint32)
        _, first, cut_of = np.unique(keys, return_index=True, return_inverse=True)
        return self.columns[first], self.thresholds[first], cut_of

    @cached_property
    def _chunks(self) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Nodes in order of column, a few at a time, with their changes as columns by nodes."""
        column_of = np.repeat(self.columns, 2)
        order = np.argsort(column_of, kind="stable")
        chunks = []
        for nodes in (order[part] for part in blocks(len(order), _NODES_PER_CHUNK)):
            columns, member = np.unique(column_of[nodes], return_inverse=True)
            changes = np.zeros((len(columns), len(nodes)), np.float32)
            changes[member, np.arange(len(nodes))] = self.changes[nodes]
            chunks.append((nodes, columns, changes))
        return chunks


def join_trees(parts: Sequence[TreeSum], weights: Sequence[float]) -> TreeSum:
    starts = np.cumsum([0, *(len(part.changes) for part in parts)]).tolist()
    sources = (
        np.where(p.sources < 0, -1, p.sources + at) for p, at in zip(parts, starts, strict=False)
    )
    weighted = list(zip(parts, weights, strict=True))
    return TreeSum(
        np.concatenate(list(sources)),
        np.concatenate([part.depths for part in parts]),
        np.concatenate([part.columns for part in parts]),
        np.concatenate([part.thresholds for part in parts]),
        np.concatenate([np.float32(weight) * part.changes for part, weight in weighted]),
        sum(weight * part.base for part, weight in weighted),
    )


def from_lightgbm(text: str, scale: float) -> TreeSum:
    """The sum of the trees in LightGBM's model text, times `scale`. No value may be unknown."""
    text = text.partition("end of trees")[0]

    def field(name: str, dtype: type) -> np.ndarray:
        return np.array(" ".join(re.findall(rf"\n{name}=(.*)", text)).split(), dtype)

    leaf_counts, leaf_values = field("num_leaves", np.int64), field("leaf_value", np.float64)
    first_leaves = np.cumsum(leaf_counts) - leaf_counts
    tree = np.repeat(np.arange(len(leaf_counts)), 2 * (leaf_counts - 1))
    # A child is a split's number within its tree, or ~ a leaf's.
    child = np.column_stack([field("left_child", np.int64), field("right_child", np.int64)]).ravel()
    is_leaf = child < 0
    child = first_leaves[tree] + np.where(is_leaf, ~child, child - tree)
    sources = np.full(len(child) // 2, -1, np.int32)
    sources[child[~is_leaf]] = np.flatnonzero(~is_leaf)
    levels, depths = [np.flatnonzero(sources < 0)], np.zeros(len(sources), np.int16)
    while len(nodes := np.concatenate([2 * levels[-1], 2 * levels[-1] + 1])):
        levels.append(child[nodes[~is_leaf[nodes]]])
        depths[levels[-1]] = len(levels) - 1
    values, sizes, means = np.zeros(len(child)), np.zeros(len(child)), np.zeros(len(sources))
    values[is_leaf] = leaf_values[child[is_leaf]]
    sizes[is_leaf] = np.maximum(field("leaf_count", np.float64)[child[is_leaf]], 1)
    for depth, splits in reversed(list(enumerate(levels))):
        children = np.array([2 * splits, 2 * splits + 1])
        means[splits] = (values[children] * sizes[children]).sum(0) / sizes[children].sum(0)
        if depth:
            values[sources[splits]], sizes[sources[splits]] = means[splits], sizes[children].sum(0)
    exact = field("threshold", np.float64)
    thresholds = exact.astype(np.float32)
    thresholds = np.where(thresholds > exact, np.nextafter(thresholds, -np.inf), thresholds)
    changes = (scale * (values - np.repeat(means, 2))).astype(np.float32)
    base = means[levels[0]].sum() + leaf_values[first_leaves[leaf_counts == 1]].sum()
    columns = field("split_feature", np.int32)
    return TreeSum(sources, depths, columns, thresholds, changes, float(scale * base))
