"""Counts of words and of pairs a lag apart, from which nearly every descriptor follows.

An ambiguous letter keeps its place, and whatever includes it is not counted.
"""

import functools
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Family:
    """Sequences by `names`, with NaN where a sequence cannot have a descriptor."""

    key: str
    names: Sequence[str]
    values: np.ndarray

    @property
    def columns(self) -> list[str]:
        return [f"{self.key}_{name}" for name in self.names]


@functools.cache
def scales() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("scales.toml").read_text("utf-8"))


def encode(sequences: Sequence[str], alphabet: str) -> list[np.ndarray]:
    """Each letter's place in the alphabet; its length for any other letter."""
    places = np.full(256, len(alphabet), np.int32)
    places[list(alphabet.encode())] = range(len(alphabet))
    return [places[np.frombuffer(sequence.encode(), np.uint8)] for sequence in sequences]


def words(codes: np.ndarray, size: int, length: int) -> np.ndarray:
    """The overlapping words as numbers, first letter highest; `size**length` if ambiguous."""
    count = max(len(codes) - length + 1, 0)
    numbers, ambiguous = np.zeros(count, np.int32), np.zeros(count, bool)
    for at in range(length):
        numbers = numbers * size + codes[at : at + count]
        ambiguous |= codes[at : at + count] == size
    numbers[ambiguous] = size**length
    return numbers


def word_counts(encoded: Sequence[np.ndarray], size: int, length: int = 1) -> np.ndarray:
    """Sequences by words. All NaN for a sequence without a whole word."""
    counts = np.empty((len(encoded), size**length))
    for row, codes in enumerate(encoded):
        counts[row] = np.bincount(words(codes, size, length), minlength=size**length + 1)[:-1]
    counts[~counts.any(axis=1)] = np.nan
    return counts


def shares(counts: np.ndarray) -> np.ndarray:
    return counts / counts.sum(axis=1, keepdims=True)


class LaggedPairs:
    """How often each letter is followed by each other, at lags from 1."""

    def __init__(self, encoded: Sequence[np.ndarray], size: int, lags: int) -> None:
        wide = size + 1
        counts = np.empty((len(encoded), lags, size, size))
        offsets = np.arange(lags, dtype=np.int32)[:, None] * wide**2
        for row, codes in enumerate(encoded):
            padded = np.concatenate([codes, np.full(lags, size, np.int32)])
            later = np.lib.stride_tricks.sliding_window_view(padded, len(codes))[1:]
            found = np.bincount((later + offsets + codes * wide).ravel(), minlength=lags * wide**2)
            counts[row] = found.reshape(lags, wide, wide)[:, :size, :size]
        self._counts = counts.reshape(len(encoded), lags, size * size)
        totals = self._counts.sum(axis=2, keepdims=True)
        self._totals = np.where(totals > 0, totals, np.nan)

    def total(self, weights: np.ndarray) -> np.ndarray:
        """Sequences by lags by weights: the sum over pairs of each letter-by-letter table."""
        return self._counts @ weights.reshape(len(weights), -1).T + 0 * self._totals

    def mean(self, weights: np.ndarray) -> np.ndarray:
        return self.total(weights) / self._totals

    def covariance(self, x: np.ndarray, y: np.ndarray, letter_shares: np.ndarray) -> np.ndarray:
        """Of each scale in `x` with its row of `y` a lag later, about the sequence's own means."""
        x_mean, y_mean = ((letter_shares @ scale.T)[:, None] for scale in (x, y))
        ones = np.ones_like(x)
        first, second = self.mean(products(x, ones)), self.mean(products(ones, y))
        return self.mean(products(x, y)) - first * y_mean - second * x_mean + x_mean * y_mean


def products(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return x[:, :, None] * y[:, None, :]


def squared_gaps(x: np.ndarray) -> np.ndarray:
    return (x[:, :, None] - x[:, None, :]) ** 2


def by_scale(values: np.ndarray) -> np.ndarray:
    """Sequences by lags by scales, as columns in which each scale's lags are together."""
    return values.transpose(0, 2, 1).reshape(len(values), -1)


def pseudo_composition(composition: np.ndarray, order: np.ndarray, weight: float) -> np.ndarray:
    """Chou's form: the composition, then the terms of sequence order, on one scale."""
    scale = 1 + weight * order.sum(axis=1, keepdims=True)
    return np.hstack([composition, weight * order]) / scale
