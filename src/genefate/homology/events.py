"""Telling whole-genome duplications apart by the Ks of their blocks."""

import numpy as np
import polars as pl

from genefate.homology.pairs import PAIR, lower_first

_FEWEST_RATES = 3
_LOWEST_KS, _HIGHEST_KS = 0.02, 5.0
_BANDWIDTH = 0.1  # of the natural logarithm of Ks
# A peak has this share of all anchors, and the valley beside it falls to this share of its height.
_LEAST_SHARE, _DEEP_VALLEY = 0.03, 0.75


def dated_blocks(anchors: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """`block, ks, saturated, event`. Events count from 1, the youngest first.

    A block's Ks is the median over its pairs, the saturated ones too. Blocks that are saturated
    even so make up the last event.
    """
    blocks = (
        lower_first(anchors)
        .join(pairs.select(*PAIR, "rough_ks"), PAIR)
        .group_by("block")
        .agg(ks=pl.col("rough_ks").clip(0, 2 * _HIGHEST_KS).median(), rates=pl.count("rough_ks"))
        .filter(pl.col("rates") >= _FEWEST_RATES)
        .sort("block")
    )
    ks = blocks["ks"].to_numpy()
    saturated = ks > _HIGHEST_KS
    logs = np.log(np.maximum(ks, _LOWEST_KS))
    borders = _valleys(logs[~saturated], blocks["rates"].to_numpy()[~saturated])
    events = np.where(saturated, len(borders) + 1, np.searchsorted(borders, logs))
    return blocks.select(
        "block",
        ks=pl.when(pl.lit(~saturated)).then("ks"),
        saturated=saturated,
        event=pl.Series(events).rank("dense").cast(pl.Int64),
    )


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
        shares = np.array([part.sum() for part in parts]) / density.sum()
        if max(depths) > _DEEP_VALLEY:
            dips.pop(int(np.argmax(depths)))
        elif shares[smallest := int(shares.argmin())] < _LEAST_SHARE:
            dips.remove(max(dips[max(smallest - 1, 0) : smallest + 1], key=density.__getitem__))
        else:
            break
    return grid[dips]
