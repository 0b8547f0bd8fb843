"""Frames of gene pairs, with the genes' positions in columns `a` and `b`."""

from collections.abc import Sequence

import numpy as np
import polars as pl

PAIR = ["a", "b"]
NO_HITS = pl.DataFrame(schema={"a": pl.Int64, "b": pl.Int64, "evalue": pl.Float64})

# E-values bottom out at 0, and pairs that only share a family have none.
CLOSEST_FIRST = [pl.col("evalue"), -pl.col("similarity")]


def both_ways(pairs: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([pairs, pairs.with_columns(a="b", b="a")])


def lower_first(pairs: pl.DataFrame) -> pl.DataFrame:
    return pairs.with_columns(a=pl.min_horizontal(PAIR), b=pl.max_horizontal(PAIR))


def ranked(pairs: pl.DataFrame, order: Sequence[pl.Expr] = CLOSEST_FIRST) -> pl.DataFrame:
    """Add `rank_a`, the place of `b` among all of `a`'s partners from 0, and `rank_b` likewise."""
    links = both_ways(pairs.select(*PAIR, *(key.alias(f"key{n}") for n, key in enumerate(order))))
    links = links.with_row_index("row").sort(*links.columns[2:], "b", nulls_last=True)
    places = links.select("row", place=pl.int_range(pl.len()).over("a")).sort("row")["place"]
    return pairs.with_columns(rank_a=places[: len(pairs)], rank_b=places[len(pairs) :])


def pair_numbers(pairs: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return pairs["a"].to_numpy(), pairs["b"].to_numpy()
