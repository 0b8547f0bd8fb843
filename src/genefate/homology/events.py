"""Telling whole-genome duplications apart by the Ks of their blocks."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from genefate.homology.pairs import PAIR, lower_first

_FEWEST_RATES = 3
_LOWEST_KS, _NEAR_SATURATION, _HIGHEST_KS = 0.02, 2.0, 5.0
_BANDWIDTH = 0.1  # of the natural logarithm of Ks
_DEEP_VALLEY = 0.75  # of the lower peak beside it
# Less than this is a segmental duplication, not one of the whole genome.
_LEAST_SHARE, _FEWEST_BLOCKS = 0.05, 3


def dated_blocks(
    anchors: pl.DataFrame, pairs: pl.DataFrame, borders: Sequence[float] = ()
) -> pl.DataFrame:
    """`block, ks, saturated, event`. Events count from 1, the youngest first.

    A block's Ks is the median over its pairs, the saturated ones too. Events are the peaks of
    those medians, unless `borders` gives the Ks between them.
    """
    blocks = (
        lower_first(anchors)
        .join(pairs.select(*PAIR, "rough_ks"), PAIR)
        .group_by("block")
        .agg(ks=pl.col("rough_ks").clip(0, 2 * _HIGHEST_KS).median(), rates=pl.count("rough_ks"))
        .filter(pl.col("rates") >= _FEWEST_RATES)
        .sort("block")
    )
    ks, weights = blocks["ks"].to_numpy(), blocks["rates"].to_numpy()
    events = np.searchsorted(borders, ks) + 1 if borders else _peaks(ks, weights)
    return blocks.select(
        "block",
        ks=pl.when(pl.col("ks") <= _HIGHEST_KS).then("ks"),
        saturated=pl.col("ks") > _HIGHEST_KS,
        event=pl.Series(events, dtype=pl.Int64).replace(0, None),
    )


def _peaks(ks: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each block's peak, or 0 if it is in none."""
    logs, finite = np.log(np.maximum(ks, _LOWEST_KS)), ks <= _HIGHEST_KS
    borders = _valleys(logs[finite], weights[finite])
    peak = np.searchsorted(borders, logs)
    # Saturated blocks are an event of their own, unless the last peak is close to saturation too.
    oldest = ks[finite & (peak == len(borders))]
    if not len(oldest) or np.median(oldest) < _NEAR_SATURATION:
        peak[~finite] += 1
    is_event = np.bincount(peak, weights) >= _LEAST_SHARE * weights.sum()
    is_event &= np.bincount(peak) >= _FEWEST_BLOCKS
    return (np.cumsum(is_event) * is_event)[peak]


def _valleys(logs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Where the density of blocks, by their number of pairs, dips between two peaks."""
    grid = np.linspace(np.log(_LOWEST_KS), np.log(_HIGHEST_KS), 400)
    # The median of a few pairs is less sure than that of many.
    widths = np.sqrt(_BANDWIDTH**2 + 0.1 / weights)
    density = (np.exp(-0.5 * ((grid[:, None] - logs) / widths) ** 2) * weights / widths).sum(axis=1)
    rising = np.diff(density) > 0
    dips = (np.flatnonzero(~rising[:-1] & rising[1:]) + 1).tolist()
    while dips:
        parts = np.split(density, dips)
        depths = [
            density[dip] / min(left.max(), right.max())
            for dip, left, right in zip(dips, parts, parts[1:], strict=False)
        ]
        if max(depths) <= _DEEP_VALLEY:
            break
        dips.pop(int(np.argmax(depths)))
    return grid[dips]
