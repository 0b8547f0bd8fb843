"""The columns that the manifest lists from the user's own tables."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from genefate.features.evidence import Evidence, Flag, Measure, PairMeasures
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.roles import Source
from genefate.genome.sources.own_tables import GENE_TABLES, PAIR_TABLES, Columns, pair_key


def own_columns(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    for source, columns in genome.load(GENE_TABLES).items():
        for feature, values in zip(_features(source, columns), columns.values.T, strict=True):
            is_flag = np.isin(values[np.isfinite(values)], (0, 1)).all()
            yield Flag(feature, values) if is_flag else Measure(feature, values)
    for source, columns in genome.load(PAIR_TABLES).items():
        assert columns.pairs is not None
        yield PairMeasures(
            _features(source, columns), partial(look_up, columns.pairs, columns.values)
        )


def look_up(keys: np.ndarray, values: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The row of `values` for each pair among the ascending `keys`; NaN for any other."""
    wanted = pair_key(a, b)
    rows = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where((keys[rows] == wanted)[:, None], values[rows], np.nan)


def _features(source: Source, columns: Columns) -> list[Feature]:
    category = source.options.get("category", "other")
    return [Feature(name, category, source.name, source.name) for name in columns.names]
