"""A gene by the company that it keeps: its duplicates, its family, and genes with its domains."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from scipy import sparse

from genefate.features.domains import family_matrix, likely_domains
from genefate.features.evidence import Evidence, Measure
from genefate.features.evolution import known_paralogs
from genefate.features.expression import percentiles
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.memberships import indicator
from genefate.genome.sources.own_tables import PAIR_TABLES

_MODES = ("wgd", "tandem", "proximal", "transposed", "dispersed")


def duplicates(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    """What is known of pairs, as the mean over each gene's."""
    if (paralogs := known_paralogs(genome, jobs)) is not None:
        pairs = paralogs.pairs.filter(pl.col("mode").is_not_null() | pl.col("ks").is_not_null())
        columns = {f"duplication mode = {mode}": pl.col("mode") == mode for mode in _MODES}
        table = pairs.select(**columns, Ks="ks", **{"Ka/Ks": "ka_ks"}).cast(pl.Float32)
        ends = pairs["a"].to_numpy(), pairs["b"].to_numpy()
        yield from _pair_means(
            genome, *ends, table.columns, table.to_numpy(), "paralogs", "evolution"
        )
    for source, own in genome.load(PAIR_TABLES).items():
        assert own.pairs is not None
        category = source.options.get("category", "other")
        a, b = np.divmod(own.pairs, 2**32)
        yield from _pair_means(genome, a, b, own.names, own.values, source.name, category)


def kindred_means(
    genome: Genome, measures: Sequence[Measure], jobs: int | None
) -> Iterator[Evidence]:
    """Each measure's mean percentile in a gene's family, and among the genes with its domains.

    Function is largely a family's, and one gene's measurements are noisy or missing.
    """
    domains = likely_domains(genome, jobs)
    kinds = {
        "family": family_matrix(genome, jobs),
        "domain": None if domains is None else domains.matrix,
    }
    if not measures:
        return
    values = percentiles(np.column_stack([measure.values for measure in measures]))
    for kind, members in kinds.items():
        if members is not None:
            means = row_means(members, row_means(members.T, values))
            for measure, column in zip(measures, means.T, strict=True):
                own = measure.feature
                topic = f"{kind}'s {own.topic or own.name}"
                feature = Feature(f"{own.name} ({kind} rank)", f"{kind} means", own.source, topic)
                yield Measure(feature, column)


def row_means(members: sparse.sparray, values: np.ndarray) -> np.ndarray:
    """For each row of `members`, the mean of its members' known values."""
    known = np.isfinite(values)
    counts = members @ known.astype(np.float32)
    return members @ np.where(known, values, 0) / np.where(counts > 0, counts, np.nan)


def _pair_means(
    genome: Genome,
    a: np.ndarray,
    b: np.ndarray,
    names: Sequence[str],
    values: np.ndarray,
    source: str,
    category: str,
) -> Iterator[Evidence]:
    pairs = np.tile(np.arange(len(a)), 2)
    means = row_means(indicator(np.r_[a, b], pairs, (len(genome.genes), len(a))), values)
    for name, column in zip(names, means.T, strict=True):
        if np.isfinite(column).any():
            yield Measure(Feature(f"{name}, mean of its pairs", category, source, source), column)
