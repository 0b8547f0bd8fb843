"""What other species, dead copies and the ages of collinear blocks add."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from genefate.features.evidence import Evidence, Flag, Measure, PairMeasures
from genefate.features.own_tables import look_up
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.sources.own_tables import pair_key
from genefate.homology.history import PRESENT, gene_history
from genefate.homology.pairs import pair_numbers
from genefate.homology.paralogs import find_paralogs, has_paralog_evidence
from genefate.homology.pseudogenes import find_pseudogenes


def other_species(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    feature = partial(Feature, category="evolution", source="other species")
    for column in gene_history(genome, jobs=jobs).select(pl.selectors.numeric()):
        values = column.cast(pl.Float32).to_numpy()
        if column.name.startswith(PRESENT):
            yield Flag(feature(column.name, topic="presence in other species"), values)
        else:
            rate, towards, _ = column.name.partition(" to ")
            topic = f"{rate.split()[-1]} to other species" if towards else ""
            yield Measure(feature(column.name, topic=topic), values)
    if (dead := find_pseudogenes(genome, jobs=jobs)) is not None:
        has_copy = np.bincount(dead["gene"], minlength=len(genome.genes)) > 0
        yield Flag(feature("pseudogene paralog", source="pseudogenes"), has_copy.astype(np.float32))
    if has_paralog_evidence(genome):
        yield from _since_duplication(find_paralogs(genome, jobs=jobs).pairs)


def _since_duplication(pairs: pl.DataFrame) -> Iterator[Evidence]:
    is_dated = pl.col("event").is_not_null() | (pl.col("mode") != "wgd")
    columns: dict[str, pl.Expr] = {
        f"from whole-genome duplication {event}": pl.when(is_dated).then(
            pl.col("event").eq_missing(event)
        )
        for event in pairs["event"].drop_nulls().unique().sort()
    }
    for rate in ("Ka", "Ks"):
        own = [f"{rate.lower()}_a", f"{rate.lower()}_b"]
        if pairs[own[0]].count():
            columns[f"own {rate} (slower copy)"] = pl.min_horizontal(own)
            columns[f"own {rate} (faster copy)"] = pl.max_horizontal(own)
    if columns:
        values = pairs.select(**columns).cast(pl.Float32).to_numpy(order="c")
        features = [
            Feature(name, "evolution", "coding_sequences", name.partition(" (")[0])
            for name in columns
        ]
        yield PairMeasures(features, partial(look_up, pair_key(*pair_numbers(pairs)), values))
