"""Fitted models of prepared columns. All but XGBoost's need only NumPy.

`predict` returns each row's raw score. Given `effects`, it also adds to it `weight` times each
column's part in how far that score lies from a typical row's.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from genefate.learn.stored import stored
from genefate.learn.tree_sum import TreeSum, join_trees


class Predictor(Protocol):
    def predict(
        self, rows: np.ndarray, effects: np.ndarray | None = None, weight: float = 1.0
    ) -> np.ndarray: ...


@stored
class Linear:
    coefficients: np.ndarray
    intercept: float

    def predict(
        self, rows: np.ndarray, effects: np.ndarray | None = None, weight: float = 1.0
    ) -> np.ndarray:
        if effects is not None:
            effects += rows * (weight * self.coefficients).astype(np.float32)
        return rows @ self.coefficients.astype(np.float32) + np.float64(self.intercept)


@stored
class Kernel:
    """A weighted sum of exp(-gamma * squared distance) to some centres."""

    centres: np.ndarray
    gamma: float
    coefficients: np.ndarray
    intercept: float

    def predict(
        self, rows: np.ndarray, effects: np.ndarray | None = None, weight: float = 1.0
    ) -> np.ndarray:
        exponent = rbf_exponent(rows, self.centres, self.gamma)
        similarity = np.exp(exponent)
        coefficients = self.coefficients.astype(np.float32)
        scores = similarity @ coefficients + np.float64(self.intercept)
        if effects is not None:
            # The exponent's change from the median row is a sum over columns, and each centre's
            # change in similarity is shared out in proportion.
            start = -np.float32(self.gamma) * np.square(self.centres).sum(1)
            exponent -= start
            flat = np.abs(exponent) < 1e-3
            exponent[flat] = 1
            slope = similarity - np.exp(start)
            slope /= exponent
            slope[flat] = similarity[flat]
            slope *= coefficients * np.float32(weight * self.gamma)
            pull = slope @ self.centres
            pull *= 2
            pull -= rows * slope.sum(1, keepdims=True)
            pull *= rows
            effects += pull
        return scores


@stored
class Steps:
    """A sum over columns of the level of the bin that each value falls in."""

    edges: np.ndarray
    levels: np.ndarray

    def predict(
        self, rows: np.ndarray, effects: np.ndarray | None = None, weight: float = 1.0
    ) -> np.ndarray:
        parts = np.take_along_axis(self.levels, bins_of(rows, self.edges), 0)
        if effects is not None:
            effects += weight * parts
        return parts.sum(1)


@stored
class Rules:
    """The first rule whose conditions all hold gives its value. The last rules cover any row.

    Rule `r` has the conditions from `starts[r]` to `starts[r + 1]`: a column `above` its threshold
    or not, which moves the value by its `change`.
    """

    values: np.ndarray
    starts: np.ndarray
    columns: np.ndarray
    thresholds: np.ndarray
    above: np.ndarray
    changes: np.ndarray

    def predict(
        self, rows: np.ndarray, effects: np.ndarray | None = None, weight: float = 1.0
    ) -> np.ndarray:
        holds = (rows[:, self.columns] > self.thresholds) == self.above
        scores, waiting = np.zeros(len(rows)), np.ones(len(rows), bool)
        for value, start, stop in zip(self.values, self.starts, self.starts[1:], strict=False):
            matched = np.flatnonzero(waiting & holds[:, start:stop].all(1))
            scores[matched], waiting[matched] = value, False
            if effects is not None:
                for at in range(start, stop):
                    effects[matched, self.columns[at]] += weight * self.changes[at]
        return scores


@stored
class Network:
    """One hidden layer of rectified units."""

    inputs: np.ndarray
    biases: np.ndarray
    outputs: np.ndarray
    intercept: float

    def predict(
        self, rows: np.ndarray, effects: np.ndarray | None = None, weight: float = 1.0
    ) -> np.ndarray:
        drive = rows @ self.inputs
        active = np.maximum(drive + self.biases, 0)
        if effects is not None:
            slope = _ratio(active - np.maximum(self.biases, 0), drive)
            effects += weight * rows * ((slope * self.outputs) @ self.inputs.T)
        return active @ self.outputs + self.intercept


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


@stored
class Projected:
    """A predictor of the rows' coordinates along some axes, such as principal components."""

    axes: np.ndarray
    predictor: Predictor

    def predict(
        self, rows: np.ndarray, effects: np.ndarray | None = None, weight: float = 1.0
    ) -> np.ndarray:
        coordinates = rows @ self.axes
        if effects is None:
            return self.predictor.predict(coordinates)
        own = np.zeros_like(coordinates)
        scores = self.predictor.predict(coordinates, own, weight)
        effects += rows * (_ratio(own, coordinates) @ self.axes.T)
        return scores


@stored
class OnColumns:
    """A predictor that sees only some of the columns."""

    columns: np.ndarray
    predictor: Predictor

    def predict(
        self, rows: np.ndarray, effects: np.ndarray | None = None, weight: float = 1.0
    ) -> np.ndarray:
        if len(self.columns) and (np.diff(self.columns) == 1).all():
            run = slice(self.columns[0], self.columns[-1] + 1)
            view = None if effects is None else effects[:, run]
            return self.predictor.predict(rows[:, run], view, weight)
        rows = rows.take(self.columns, 1)
        if effects is None:
            return self.predictor.predict(rows)
        own = np.zeros_like(rows)
        scores = self.predictor.predict(rows, own, weight)
        effects[:, self.columns] += own
        return scores


@stored
class WeightedSum:
    members: list[Predictor]
    weights: np.ndarray
    intercept: float

    def predict(
        self, rows: np.ndarray, effects: np.ndarray | None = None, weight: float = 1.0
    ) -> np.ndarray:
        scores = np.full(len(rows), self.intercept)
        for member, own in zip(self.members, self.weights.tolist(), strict=True):
            scores += own * member.predict(rows, effects, weight * own)
        return scores


def on_columns(columns: np.ndarray, predictor: Predictor) -> Predictor:
    if isinstance(predictor, TreeSum):
        return replace(predictor, columns=columns[predictor.columns].astype(np.int32))
    return OnColumns(columns, predictor)


def weighted_sum(members: list[Predictor], weights: np.ndarray, intercept: float) -> WeightedSum:
    """All trees become one member, which scores far faster than its parts in turn."""
    pairs = list(zip(members, weights.tolist(), strict=True))
    trees = [(member, weight) for member, weight in pairs if isinstance(member, TreeSum)]
    pairs = [(member, weight) for member, weight in pairs if not isinstance(member, TreeSum)]
    if trees:
        pairs.append((join_trees(*zip(*trees, strict=True)), 1.0))
    return WeightedSum([one for one, _ in pairs], np.array([own for _, own in pairs]), intercept)


def mean_of(members: list[Predictor]) -> Predictor:
    if len(lines := [member for member in members if isinstance(member, Linear)]) == len(members):
        coefficients = np.mean([line.coefficients for line in lines], axis=0)
        return Linear(coefficients, float(np.mean([line.intercept for line in lines])))
    mean = weighted_sum(members, np.full(len(members), 1 / len(members)), 0.0)
    return mean.members[0] if len(mean.members) == 1 else mean


def rbf_exponent(rows: np.ndarray, centres: np.ndarray, gamma: float) -> np.ndarray:
    """Rows by centres: -gamma times their squared distance."""
    scale = np.float32(gamma)
    exponent = rows @ centres.T
    exponent *= 2 * scale
    exponent -= scale * np.einsum("ij,ij->i", centres, centres)
    exponent -= scale * np.einsum("ij,ij->i", rows, rows)[:, None]
    return exponent


def bins_of(rows: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """How many of its column's edges each value exceeds."""
    return np.sum([rows > edge for edge in edges], axis=0)


def _ratio(change: np.ndarray, cause: np.ndarray) -> np.ndarray:
    return change / np.where(np.abs(cause) < 1e-6, np.inf, cause)
