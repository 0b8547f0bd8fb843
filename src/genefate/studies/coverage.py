"""Finding evidence that gives the label away by which rows it covers."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import stats

from genefate.features.table import FeatureTable
from genefate.genome.genome import Genome
from genefate.genome.sources.sequences import CODING_SEQUENCES, PROTEINS
from genefate.studies.labels import Labels
from genefate.studies.question import Question

# Every gene has a sequence and a position, so a gap in these was made by whoever built the file.
_COMPLETE_SOURCES = ["proteins", "annotation"]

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


def withhold_leaking_sequences(question: Question, genome: Genome, labels: Labels) -> None:
    """Forget coding sequences that were collected by label, before anything is made from them.

    They reach rates, duplication modes and, translated, the proteins. Where they are the only
    sequences, the run is confined to their genes instead.
    """
    isoforms = genome.load_one(CODING_SEQUENCES)
    if not isoforms or not genome.sources(PROTEINS):
        return
    known = np.isin(labels.genes, list(isoforms)).min(axis=1)[:, None]
    shares, is_uneven, _ = _gaps(known, labels.values)
    if is_uneven[0]:
        isoforms.clear()
        genome.note(
            f"The coding sequences in {genome.sources(CODING_SEQUENCES)[0].path.name} are left "
            f"out, with all that would be made from them. They cover {shares[0, 0]:.0%} of the "
            f"{question.positive[0]} {question.rows} and {shares[0, 1]:.0%} of the others, so "
            "having one would give the label away."
        )


def _gaps(known: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's share known in both classes, and whether the two differ at all, and widely."""
    sizes = np.array([(labels == 1).sum(), (labels == 0).sum()])
    covered = np.stack([known[labels == 1].sum(axis=0), known[labels == 0].sum(axis=0)], axis=1)
    shares = covered / sizes
    gaps = np.abs(shares[:, 0] - shares[:, 1])
    odds = (covered + 0.5) / (sizes - covered + 0.5)
    lopsided = odds.max(axis=1) / odds.min(axis=1) >= _LOPSIDED_ODDS
    is_uneven = gaps >= _GAP_IF_COMPLETE
    chance = stats.hypergeom(sizes.sum(), covered[is_uneven].sum(axis=1), sizes[0])
    found = covered[is_uneven, 0]
    is_uneven[is_uneven] = 2 * np.minimum(chance.cdf(found), chance.sf(found - 1)) < _SIGNIFICANCE
    return shares, is_uneven, is_uneven & (gaps >= np.where(lopsided, _GAP_IF_LOPSIDED, _WIDE_GAP))


def check_coverage(table: FeatureTable, labels: np.ndarray) -> Coverage:
    """A feature leaks by its own gaps, and all those of a source by the gaps of the whole."""
    known = np.isfinite(table.values)
    sources = np.array([feature.source for feature in table.features])
    shares, _, leaks = _gaps(known, labels)
    names, source_of = np.unique(sources, return_inverse=True)
    reached = np.column_stack([known[:, source_of == at].any(axis=1) for at in range(len(names))])
    _, is_uneven, is_wide = _gaps(reached, labels)
    leaks |= np.where(np.isin(names, _COMPLETE_SOURCES), is_uneven, is_wide)[source_of]
    by_feature = pl.DataFrame(
        {
            "source": sources,
            "positives_covered": shares[:, 0],
            "negatives_covered": shares[:, 1],
            "left_out": leaks,
        }
    )
    order = np.lexsort((-known.sum(axis=0), ~leaks))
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
