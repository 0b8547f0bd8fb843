"""How much of each gene lies under each kind of interval, and how many of them it meets."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from genefate.features.evidence import Evidence, Measure
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.sources.intervals import INTERVALS


def track_cover(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    for feature, intervals, starts, ends in _kinds(genome, "share under"):
        cover = _bases_up_to(intervals, ends) - _bases_up_to(intervals, starts - 1)
        yield Measure(feature, cover / (ends - starts + 1))


def track_counts(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    for feature, intervals, starts, ends in _kinds(genome, "overlaps with"):
        yield Measure(feature, overlap_counts(intervals, starts, ends))


def overlap_counts(intervals: pl.DataFrame, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """How many intervals share a base with each stretch; NaN for one without a position."""
    begun = np.searchsorted(intervals["start"].sort().to_numpy(), ends, side="right")
    return begun - np.searchsorted(intervals["end"].sort().to_numpy(), starts) + 0 * starts


def _kinds(
    genome: Genome, measure: str
) -> Iterator[tuple[Feature, pl.DataFrame, np.ndarray, np.ndarray]]:
    """Each kind's feature and sorted intervals, with the genes' starts and ends."""
    for source, rows in genome.load(INTERVALS).items():
        assert genome.positions is not None
        genes, rows = on_one_line(genome.positions, rows)
        starts, ends = genes["start"].to_numpy(), genes["end"].to_numpy()
        category = source.options.get("category", "epigenetic")
        for (kind,), intervals in rows.sort("kind", "start").group_by("kind", maintain_order=True):
            feature = Feature(f"{measure} {source.name} {kind}", category, source.name)
            yield feature, intervals, starts, ends


def on_one_line(genes: pl.DataFrame, intervals: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Both with their chromosomes laid end to end. Genes on others get no position."""
    names = intervals["chromosome"].unique(maintain_order=True)
    offset = pl.col("chromosome").replace_strict(
        names, np.arange(len(names)) * 2.0**35, default=None
    )
    return genes.with_columns(pl.col("start", "end") + offset), intervals.with_columns(
        pl.col("start", "end") + offset
    )


def _bases_up_to(intervals: pl.DataFrame, places: np.ndarray) -> np.ndarray:
    """Covered bases up to each place, counting once where the sorted intervals overlap."""
    ends = np.maximum.accumulate(intervals["end"].to_numpy())
    starts = np.maximum(intervals["start"].to_numpy() - 1, np.r_[-1, ends[:-1]])
    totals = np.cumsum(ends - starts)
    corners = np.column_stack([starts, ends]).ravel()
    return np.interp(places, corners, np.column_stack([totals - (ends - starts), totals]).ravel())
