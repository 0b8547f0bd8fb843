"""Evidence as features of gene pairs, by the rules of Cusack 2021 and Chen 2010."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from genefate.features.evidence import Evidence, Flag, Measure, PairMeasures, Sets
from genefate.features.genes import with_distinct_names
from genefate.features.table import Feature

Rule = Callable[[np.ndarray, np.ndarray], np.ndarray]


def _relative_difference(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return 2 * np.abs(x - y) / np.maximum(np.abs(x) + np.abs(y), np.float32(1e-30))


RULES: dict[str, tuple[str, Rule]] = {
    "minimum": ("{} (lower gene)", np.minimum),
    "maximum": ("{} (higher gene)", np.maximum),
    "difference": ("difference in {}", lambda x, y: np.abs(x - y)),
    "relative difference": ("relative difference in {}", _relative_difference),
    "mean": ("{} (pair mean)", lambda x, y: (x + y) / 2),
    "total": ("{} (pair total)", np.add),
}
_SET_NAMES = ["{} in common", "{} of either gene", "share of {} in common"]


class PairFeatures:
    """`values` takes two columns of gene positions, in either order, and is meant for blocks.

    A feature is unknown if it is unknown for either gene. `attention` marks signs of being well
    studied.
    """

    def __init__(self, evidence: Sequence[Evidence], rules: Iterable[str] = RULES) -> None:
        self._parts: list[PairMeasures] = []
        attention: list[bool] = []
        if measures := [item for item in evidence if isinstance(item, Measure)]:
            table = _side_by_side(measures)
            for rule in rules:
                self._add_rule(measures, table, *RULES[rule])
                attention += [measure.attention for measure in measures]
        if flags := [item for item in evidence if isinstance(item, Flag)]:
            self._add_rule(flags, _side_by_side(flags), "genes with {}", np.add)
        for item in evidence:
            if isinstance(item, Sets):
                features = [_renamed(item.feature, name) for name in _SET_NAMES]
                self._parts.append(PairMeasures(features, partial(_overlaps, item.matrix)))
            elif isinstance(item, PairMeasures):
                self._parts.append(item)
        self.features = with_distinct_names(f for part in self._parts for f in part.features)
        self.attention = np.zeros(len(self.features), bool)
        self.attention[: len(attention)] = attention

    def values(self, genes: np.ndarray, columns: np.ndarray | None = None) -> np.ndarray:
        """All the features, or only those at `columns`."""
        a, b = genes.min(axis=1), genes.max(axis=1)
        values = np.empty((len(genes), len(self.features)), np.float32)
        wanted = np.zeros(len(self.features), bool)
        wanted[slice(None) if columns is None else columns] = len(genes) > 0
        end = 0
        for part in self._parts:
            own = slice(end, end := end + len(part.features))
            if wanted[own].any():
                values[:, own] = part.values(a, b)
        return values if columns is None else values[:, columns]

    def _add_rule(
        self, items: Sequence[Measure | Flag], table: np.ndarray, name: str, rule: Rule
    ) -> None:
        features = [_renamed(item.feature, name) for item in items]
        self._parts.append(PairMeasures(features, lambda a, b: rule(table[a], table[b])))


def _side_by_side(items: Sequence[Measure | Flag]) -> np.ndarray:
    return np.column_stack([item.values for item in items]).astype(np.float32)


def _renamed(feature: Feature, pattern: str) -> Feature:
    return replace(feature, name=pattern.format(feature.name), topic=feature.topic or feature.name)


def _overlaps(matrix: sparse.csr_array, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    sizes = np.diff(matrix.indptr)
    known = np.flatnonzero((sizes[a] > 0) & (sizes[b] > 0))
    shared = np.full(len(a), np.nan, np.float32)
    shared[known] = np.diff(matrix[a[known]].multiply(matrix[b[known]]).indptr)
    either = sizes[a] + sizes[b] - shared
    return np.column_stack([shared, either, shared / either])
