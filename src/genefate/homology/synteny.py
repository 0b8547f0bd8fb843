"""Collinear blocks: homologous genes in the same order along two stretches of chromosome.

Long blocks are found as MCScanX finds them. An old duplication in a genome that has lost most
copies, such as yeast, leaves shorter ones. Those are sought among reciprocal best matches, where
no long block lies, and kept as far as they outnumber the chains that chance gives.
"""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from genefate.homology.chains import Chain, best_chains
from genefate.homology.pairs import PAIR, pair_numbers, ranked
from genefate.run.seeds import random_stream

UNPLACED = -1
PROXIMAL_DISTANCE = 10
NO_ANCHORS = pl.DataFrame(schema=dict.fromkeys(["block", *PAIR], pl.Int64))

_ANCHORS_PER_GENE = 5
_LONGEST_STEP = 26
_ARRAY_WIDTH = 5
_ANCHOR_SCORE, _LEAST_SCORE, _MOST_EVALUE = 50, 200, 1e-5
_SHUFFLES, _FALSE_SHARE = 20, 0.05


@dataclass(frozen=True)
class GeneOrder:
    """The chromosomes laid end to end, with empty slots between them."""

    slots: np.ndarray  # for each gene, or `UNPLACED`
    starts: np.ndarray  # for each slot, in bases

    @staticmethod
    def of(positions: pl.DataFrame) -> "GeneOrder":
        placed = positions.with_row_index("gene").drop_nulls("start")
        placed = placed.sort("chromosome", "start", "end", "gene")
        chromosomes = placed["chromosome"].rle_id().to_numpy().astype(np.int64)
        taken = np.arange(len(placed)) + _LONGEST_STEP * chromosomes
        slots, starts = np.full(len(positions), UNPLACED), np.zeros(taken.max(initial=0) + 1)
        slots[placed["gene"]], starts[taken] = taken, placed["start"]
        return GeneOrder(slots, starts)

    @property
    def gene_count(self) -> int:
        return int(np.sum(self.slots != UNPLACED))


def blocks_within(hits: pl.DataFrame, order: GeneOrder) -> pl.DataFrame:
    """`block, a, b` for each anchor, with `a` in the block's first stretch."""
    a, b = pair_numbers(hits)
    a, b = np.where(order.slots[a] < order.slots[b], [a, b], [b, a])
    points = _ranked_points(hits.with_columns(a=a, b=b, x=order.slots[a], y=order.slots[b]))
    points = _one_per_array(points.filter(pl.col("y") - pl.col("x") > PROXIMAL_DISTANCE))
    anchors = _long_blocks(points, order, order)
    covered = np.zeros(len(order.starts), bool)
    for x, y in anchors.group_by("block").agg("x", "y").select("x", "y").iter_rows():
        covered[min(x) : max(x) + 1] = covered[min(y) : max(y) + 1] = True
    free = ~covered[points["x"].to_numpy()] & ~covered[points["y"].to_numpy()]
    short = _short_blocks(points.filter(free, pl.col("is_best")), order)
    anchors = pl.concat([anchors, short.with_columns(pl.col("block") + len(anchors))])
    # Within one array of tandem copies, any run of genes matches the next.
    return _numbered(anchors.filter((pl.col("x").max() < pl.col("y").min()).over("block")))


def blocks_between(hits: pl.DataFrame, order: GeneOrder, other: GeneOrder) -> pl.DataFrame:
    """The same for two species, with `b` a gene of the other."""
    a, b = pair_numbers(hits)
    points = hits.with_columns(x=order.slots[a], y=other.slots[b])
    points = points.filter(pl.col("x") != UNPLACED, pl.col("y") != UNPLACED)
    return _numbered(_long_blocks(points.sort("x", "y"), order, other))


def _ranked_points(hits: pl.DataFrame) -> pl.DataFrame:
    return (
        ranked(hits)
        .filter(pl.min_horizontal("rank_a", "rank_b") < _ANCHORS_PER_GENE, pl.col("x") != UNPLACED)
        .select(*PAIR, "x", "y", is_best=pl.max_horizontal("rank_a", "rank_b") == 0)
    )


def _one_per_array(points: pl.DataFrame) -> pl.DataFrame:
    """A gene's hits to an array of tandem copies count once, and the first copy stands for all."""
    for gene, partner in (("x", "y"), ("y", "x")):
        new = (pl.col(gene).diff() != 0) | (pl.col(partner).diff() > _ARRAY_WIDTH)
        points = points.sort(gene, partner).with_columns(new=new.fill_null(True))
        points = points.with_columns(array=pl.col("new").cum_sum())
        points = points.with_columns(pl.col("is_best").any().over("array")).filter("new")
    return points.drop("new", "array").sort("x", "y")


def _long_blocks(points: pl.DataFrame, first: GeneOrder, second: GeneOrder) -> pl.DataFrame:
    places = points.select("x", "y").to_numpy()
    bases = np.c_[first.starts[places[:, 0]], second.starts[places[:, 1]]]
    blocks, left = [], np.arange(len(points))
    # Taking a chain's points away can let the rest form a better one.
    while chains := [
        left[chain]
        for score, chain in best_chains(places[left], _LONGEST_STEP, _anchor_less_gap)
        if score >= _LEAST_SCORE
    ]:
        blocks += [chain for chain in chains if _is_unlikely(chain, places, bases)]
        left = np.setdiff1d(left, np.concatenate(chains))
    return _in_blocks(points, blocks)


def _anchor_less_gap(across: np.ndarray, up: np.ndarray) -> np.ndarray:
    return _ANCHOR_SCORE - (np.maximum(across, up) - 1)


def _is_unlikely(chain: np.ndarray, places: np.ndarray, bases: np.ndarray) -> bool:
    """Whether the hits in a chain's rectangle would rarely hold one as tight (Wang 2006)."""
    (left, bottom), (right, top) = places[chain].min(axis=0), places[chain].max(axis=0)
    heights = places[slice(*np.searchsorted(places[:, 0], [left, right + 1])), 1]
    around = np.count_nonzero((heights >= bottom) & (heights <= top))
    steps = np.maximum(np.abs(np.diff(bases[chain], axis=0)), 1)
    ways = math.log(2) + math.lgamma(around + 1) - math.lgamma(around - len(chain) + 1)
    return bool(ways + np.log(steps / steps.sum(axis=0)).sum() < math.log(_MOST_EVALUE))


def _short_blocks(points: pl.DataFrame, order: GeneOrder) -> pl.DataFrame:
    density = max(len(points), 1) / (order.gene_count**2 / 2)

    def chains(places: np.ndarray) -> list[Chain]:
        return best_chains(places, _LONGEST_STEP, lambda across, up: -np.log(density * across * up))

    places = points.select("x", "y").to_numpy()
    found, by_chance = chains(places), []
    random = random_stream(0, "short blocks")
    for _ in range(_SHUFFLES if found else 0):
        shuffled = np.sort(random.permutation(places.ravel()).reshape(-1, 2), axis=1)
        by_chance += [
            score for score, chain in chains(shuffled[np.argsort(shuffled[:, 0])]) for _ in chain
        ]
    scores, sizes = np.array([(score, len(chain)) for score, chain in found]).reshape(-1, 2).T
    false = (len(by_chance) - np.searchsorted(np.sort(by_chance), scores)) / _SHUFFLES
    # One more, so that a lone chain of two or three genes is never enough.
    passing = np.flatnonzero(false + 1 <= _FALSE_SHARE * np.cumsum(sizes))
    kept = found[: passing.max(initial=-1) + 1]
    return _in_blocks(points, [np.array(chain) for _, chain in kept])


def _in_blocks(points: pl.DataFrame, chains: list[np.ndarray]) -> pl.DataFrame:
    block = np.full(len(points), -1)
    for number, chain in enumerate(chains):
        block[chain] = number
    return points.with_columns(block=block).filter(pl.col("block") >= 0)


def _numbered(anchors: pl.DataFrame) -> pl.DataFrame:
    """Blocks count from 1, the largest first."""
    anchors = anchors.sort(-pl.len().over("block").cast(pl.Int64), "block", "x")
    return anchors.select(pl.col("block").rle_id().cast(pl.Int64) + 1, *PAIR)
