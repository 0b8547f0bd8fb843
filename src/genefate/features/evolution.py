"""Families, duplication and divergence, and how a pair stands among its other paralogs."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from genefate.features.evidence import Evidence, Measure, PairMeasures
from genefate.features.own_tables import look_up
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.sources.own_tables import pair_key
from genefate.homology.paralogs import Paralogs, find_paralogs, has_paralog_evidence

_MODES = {
    "wgd": "whole-genome duplicates",
    "tandem": "tandem duplicates",
    "proximal": "proximal duplicates",
    "transposed": "transposed duplicates",
    "dispersed": "dispersed duplicates",
}
_STRENGTH = -pl.col("evalue").clip(1e-200).log10()
# A paralog with this share of another's similarity is about as good a backup.
_NEARLY = 0.8


def known_paralogs(genome: Genome, jobs: int | None) -> Paralogs | None:
    """None if the manifest has nothing to find paralogs from."""
    return find_paralogs(genome, jobs=jobs) if has_paralog_evidence(genome) else None


def paralogy(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    paralogs = known_paralogs(genome, jobs)
    if paralogs is None:
        return
    feature = partial(Feature, category="evolution", source="paralogs")
    yield Measure(feature("family size"), np.bincount(paralogs.family)[paralogs.family])
    pairs = paralogs.pairs.sort("a", "b")
    if pairs.is_empty():
        return
    a, b = pairs["a"].to_numpy(), pairs["b"].to_numpy()
    columns = {
        "sequence similarity": pl.col("similarity"),
        "sequence identity": pl.col("identity"),
        "hit strength, as -log10 E": _STRENGTH,
        "reciprocal best match": pl.col("reciprocal_best"),
        "same family": pl.lit(paralogs.family[a] == paralogs.family[b]),
        "Ka": pl.col("ka"),
        "Ks": pl.col("ks"),
        "Ka/Ks": pl.when(pl.col("ks") > 0).then(pl.col("ka") / pl.col("ks")),
        **{name: pl.col("mode") == mode for mode, name in _MODES.items()},
    }
    table = pairs.select(**columns).cast(pl.Float32)
    measure, closeness = pair_closeness(pairs)
    if np.nan_to_num(closeness).any():
        standing, best = pair_standing(pairs, closeness, len(genome.genes))
        table = table.hstack(standing.cast(pl.Float32))
        if measure == "similarity":
            best[[not protein for protein in genome.proteins]] = np.nan
        yield Measure(feature(f"{measure} to the closest paralog"), best)
    table = table.select(column for column in table if column.count())
    rates = "coding_sequences" if any(genome.coding_sequences) else "duplicates"
    features = [
        feature(name, source=rates, topic="divergence")
        if name.startswith("K")
        else feature(name, topic=_topic(name))
        for name in table.columns
    ]
    yield PairMeasures(features, partial(look_up, pair_key(a, b), table.to_numpy(order="c")))


def _topic(name: str) -> str:
    if name.startswith(("sequence", "hit strength")):
        return "sequence similarity"
    return name.partition(" (")[0]


def pair_closeness(pairs: pl.DataFrame) -> tuple[str, np.ndarray]:
    """The best measure that there is, and its name."""
    if pairs["similarity"].count():
        return "similarity", pairs["similarity"].to_numpy()
    return "hit strength", pairs.select(_STRENGTH.fill_null(0).clip(0)).to_series().to_numpy()


def pair_standing(
    pairs: pl.DataFrame, closeness: np.ndarray, gene_count: int
) -> tuple[pl.DataFrame, np.ndarray]:
    """Each pair against its genes' other paralogs, and each gene's closeness to its closest."""
    gene = np.r_[pairs["a"].to_numpy(), pairs["b"].to_numpy()]
    own = np.nan_to_num(np.r_[closeness, closeness]).astype(np.float64)
    # One ascending line holds every gene's paralogs, closest first, so a search counts them.
    span = 2 * own.max() + 1
    line = np.sort(gene * span - own)
    first = np.searchsorted(line, (gene - 0.5) * span)
    count = np.bincount(gene, minlength=gene_count)[gene]
    closer = np.searchsorted(line, gene * span - own) - first
    rivals = np.searchsorted(line, gene * span - _NEARLY * own, side="right") - first - 1
    best = gene * span - line[first]
    second = np.where(count > 1, gene * span - line[np.minimum(first + 1, len(line) - 1)], 0)
    third = np.where(closer == 0, second, best).reshape(2, -1).max(axis=0)
    closer, rivals = closer.reshape(2, -1), rivals.reshape(2, -1)
    columns = {
        "closer paralogs (lower gene)": closer.min(axis=0),
        "closer paralogs (higher gene)": closer.max(axis=0),
        "other paralogs about as close (lower gene)": rivals.min(axis=0),
        "other paralogs about as close (higher gene)": rivals.max(axis=0),
        "closeness of a third copy": third,
        "lead over a third copy": closeness - third,
    }
    by_gene = np.zeros(gene_count)
    by_gene[gene] = best
    return pl.DataFrame({name: values + 0 * closeness for name, values in columns.items()}), by_gene
