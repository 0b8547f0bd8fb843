"""Fitted models of prepared columns, in NumPy alone.

`predict` returns each row's raw score. Given `effects`, it also adds to it `weight` times each
column's part in how far that score lies from a typical row's.
"""

from typing import Protocol

import numpy as np

from genefate.learn.stored import stored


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
    intercept: float = 0.0

    def predict(
        self, rows: np.ndarray, effects: np.ndarray | None = None, weight: float = 1.0
    ) -> np.ndarray:
        scores = np.full(len(rows), self.intercept)
        for member, own in zip(self.members, self.weights.tolist(), strict=True):
            scores += own * member.predict(rows, effects, weight * own)
        return scores


def mean_of(members: list[Predictor]) -> Predictor:
    if len(members) == 1:
        return members[0]
    if len(lines := [member for member in members if isinstance(member, Linear)]) == len(members):
        coefficients = np.mean([line.coefficients for line in lines], axis=0)
        return Linear(coefficients, float(np.mean([line.intercept for line in lines])))
    return WeightedSum(members, np.full(len(members), 1 / len(members)))


def rbf_exponent(rows: np.ndarray, centres: np.ndarray, gamma: float) -> np.ndarray:
    """Rows by centres: -gamma times their squared distance."""
    scale = np.float32(gamma)
    exponent = rows @ centres.T
    exponent *= 2 * scale
    exponent -= scale * np.einsum("ij,ij->i", centres, centres)
    exponent -= scale * np.einsum("ij,ij->i", rows, rows)[:, None]
    return exponent
