"""Scoring and testing all pairs of families, tile by tile, keeping only those worth keeping."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
import polars as pl

from genefate.run.parallel import blocks, parallel_map

PARTNERS = 10
# Every p-value is counted in a bin this narrow, so that q-values account for pairs not kept.
_BINS_PER_DECADE = 1_000
_SMALLEST_P = 1e-300
_BIN_COUNT = 300 * _BINS_PER_DECADE + 1

_PAIR = np.dtype([("a", "<i4"), ("b", "<i4"), ("score", "<f4"), ("p", "<f8")])

TileFunction = Callable[[slice, slice], np.ndarray]


@dataclass(frozen=True)
class Scan:
    """`pairs` has `a, b, score, p, q`, best first. The rest is about all pairs."""

    pairs: pl.DataFrame
    pair_count: int
    below_5_percent: int
    discoveries: int
    calibration: pl.DataFrame


@dataclass(frozen=True)
class _Tile:
    strongest: np.ndarray
    surest: np.ndarray
    partners: list[tuple[slice, np.ndarray]]
    histogram: np.ndarray
    below_5_percent: int


def scan_pairs(
    count: int,
    scores: TileFunction,
    p_values: TileFunction,
    *,
    keep: int,
    tile_size: int,
    jobs: int | None = None,
) -> Scan:
    """Keep the `keep` best scores and smallest p-values, and each family's best partners."""

    def visit(tile: tuple[slice, slice]) -> _Tile:
        return _summarised(*tile, scores(*tile), p_values(*tile), keep)

    strongest = surest = np.empty(0, _PAIR)
    partners = np.zeros((count, PARTNERS), _PAIR)
    histogram, below = np.zeros(_BIN_COUNT, np.int64), 0
    tiles = list(combinations_with_replacement(blocks(count, tile_size), 2))
    for tile in parallel_map(visit, tiles, jobs=jobs, step="Testing pairs"):
        strongest = np.concatenate([strongest, tile.strongest])
        strongest = strongest[_least(-strongest["score"], keep)]
        surest = np.concatenate([surest, tile.surest])
        surest = surest[_least(surest["p"], keep)]
        for rows, found in tile.partners:
            both = np.hstack([partners[rows], found])
            partners[rows] = np.take_along_axis(both, _least(-both["score"], PARTNERS), 1)
        histogram[: len(tile.histogram)] += tile.histogram
        below += tile.below_5_percent
    kept = np.concatenate([strongest, surest, partners[partners["score"] > 0]])
    pairs = pl.DataFrame(kept).unique(["a", "b"])
    pairs = pairs.sort("score", "p", "a", "b", descending=[True, False, False, False])
    levels, q, ranks = _q_values(np.sort(surest["p"]), histogram)
    return Scan(
        pairs.with_columns(q=q[np.searchsorted(levels, pairs["p"].to_numpy())]),
        int(histogram.sum()),
        below,
        int(ranks[q < 0.05].max(initial=0)),
        _calibration(histogram),
    )


def _summarised(rows: slice, columns: slice, scores: np.ndarray, p: np.ndarray, keep: int) -> _Tile:
    a, b = np.mgrid[rows, columns].astype(np.int32)
    p = np.clip(p, _SMALLEST_P, 1)
    if rows == columns:
        # The two triangles can differ in their last bits, and a family is not its own partner.
        scores, p = np.where(a < b, scores, scores.T) * (a != b), np.where(a < b, p, p.T)

    def pairs(cells: np.ndarray) -> np.ndarray:
        found = np.empty(cells.shape, _PAIR)
        found["a"], found["b"] = np.sort([a.take(cells), b.take(cells)], axis=0)
        found["score"], found["p"] = scores.take(cells), p.take(cells)
        return found

    cells = np.arange(a.size).reshape(a.shape)
    partners = [(rows, pairs(np.take_along_axis(cells, _least(-scores, PARTNERS), 1)))]
    if rows != columns:
        best = _least(-scores.T, PARTNERS)
        partners.append((columns, pairs(np.take_along_axis(cells.T, best, 1))))
    cells = cells[a < b]
    tested = p.take(cells)
    return _Tile(
        pairs(cells[_least(-scores.take(cells), keep)]),
        pairs(cells[_least(tested, keep)]),
        partners,
        np.bincount((-np.log10(tested) * _BINS_PER_DECADE).astype(np.int64)),
        int((tested < 0.05).sum()),
    )


def _least(values: np.ndarray, count: int) -> np.ndarray:
    """Positions of the `count` least values along the last axis, in no order."""
    if values.shape[-1] <= count:
        return np.broadcast_to(np.arange(values.shape[-1]), values.shape)
    return np.argpartition(values, count)[..., :count]


def _q_values(
    smallest: np.ndarray, histogram: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Benjamini and Hochberg's steps: rising p-values, their q, and how many pairs reach each.

    The `smallest` p-values have exact ranks. The others take their bin's upper edge.
    """
    filled = np.flatnonzero(histogram)[::-1]
    edges = np.minimum(10 ** (-filled / _BINS_PER_DECADE) * (1 + 1e-9), 1)
    levels = np.append(smallest, edges)
    ranks = np.append(np.arange(len(smallest)) + 1, np.cumsum(histogram[filled]))
    order = np.argsort(levels, kind="stable")
    levels, ranks = levels[order], ranks[order]
    q = np.minimum.accumulate((levels * histogram.sum() / ranks)[::-1])[::-1]
    return levels, np.minimum(q, 1), ranks


def _calibration(histogram: np.ndarray) -> pl.DataFrame:
    """How many pairs reach each p-value, in steps of a tenth of a decade, and how many should."""
    bins = np.arange(0, (np.log10(histogram.sum()) + 1) * _BINS_PER_DECADE, 100).astype(int)
    p = 10 ** (-bins / _BINS_PER_DECADE)
    reached = np.cumsum(histogram[::-1])[::-1][bins]
    return pl.DataFrame({"p": p, "pairs": reached, "by_chance": p * histogram.sum()})
