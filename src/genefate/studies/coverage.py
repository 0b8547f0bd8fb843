"""Finding evidence that gives the label away by which rows it covers."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import stats

from genefate.features.table import FeatureTable

# Every gene has a sequence and a position, so a gap in these was made by whoever built the file.
_COMPLETE_SOURCES = {"proteins", "coding_sequences", "annotation"}

_SIGNIFICANCE = 1e-3
_GAP_IF_COMPLETE = 0.1
# Measurements miss silent and little-studied genes, which is biology. It is not when the gap
# between the classes is this wide, or when one class is all but wholly in or out.
_WIDE_GAP = 0.5
_GAP_IF_LOPSIDED, _LOPSIDED_ODDS = 0.2, 30


@dataclass(frozen=True)
class Coverage:
    """`leaks` marks features. `table` has each source's share of known values in each class."""

    leaks: np.ndarray
    table: pl.DataFrame


def check_coverage(table: FeatureTable, labels: np.ndarray) -> Coverage:
    known = np.isfinite(table.values)
    sources = np.array([feature.source for feature in table.features])
    sizes = np.array([(labels == 1).sum(), (labels == 0).sum()])
    covered = np.stack([known[labels == 1].sum(axis=0), known[labels == 0].sum(axis=0)], axis=1)
    shares = covered / sizes
    gaps = np.abs(shares[:, 0] - shares[:, 1])
    odds = (covered + 0.5) / (sizes - covered + 0.5)
    lopsided = odds.max(axis=1) / odds.min(axis=1) >= _LOPSIDED_ODDS
    needed = np.where(lopsided, _GAP_IF_LOPSIDED, _WIDE_GAP)
    needed[np.isin(sources, list(_COMPLETE_SOURCES))] = _GAP_IF_COMPLETE
    chance = stats.hypergeom(sizes.sum(), covered.sum(axis=1), sizes[0])
    p = 2 * np.minimum(chance.cdf(covered[:, 0]), chance.sf(covered[:, 0] - 1))
    leaks = (gaps >= needed) & (p < _SIGNIFICANCE)
    by_feature = pl.DataFrame(
        {
            "source": sources,
            "positives_covered": shares[:, 0],
            "negatives_covered": shares[:, 1],
            "left_out": leaks,
        }
    )
    order = np.lexsort((-covered.sum(axis=1), ~leaks))
    by_source = (
        by_feature[order]
        .group_by("source", maintain_order=True)
        .agg(
            pl.col("positives_covered", "negatives_covered").first().round(4),
            features=pl.len(),
            left_out=pl.col("left_out").sum(),
        )
    )
    return Coverage(leaks, by_source.sort("source"))
