"""A test of each feature alone against the label. It describes the rows, and feeds no model."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from genefate.features.table import FeatureTable
from genefate.learn.scaling import column_blocks
from genefate.run.parallel import parallel_map
from genefate.stats import group_tests
from genefate.stats.corrections import benjamini_hochberg, holm


def two_class_tests(
    table: FeatureTable, labels: np.ndarray, jobs: int | None = None
) -> pl.DataFrame:
    """Fisher's test for a feature of 0 and 1, Wilcoxon's for the others, and a t-test for all."""
    positive = labels == 1

    def test(values: np.ndarray) -> pl.DataFrame:
        binary = ((values == 0) | (values == 1) | ~np.isfinite(values)).all(0)
        result, t = group_tests.wilcoxon(values, positive), group_tests.welch(values, positive)
        higher = np.sign(np.nan_to_num(result["effect"] + t["effect"] * binary)).astype(np.int64)
        for name, figures in group_tests.fisher(values[:, binary], positive).items():
            result[name][binary] = figures
        kind = {"test": np.where(binary, "Fisher", "Wilcoxon").tolist(), "sign": higher}
        return pl.DataFrame(kind | result | {"cohen_d": t["effect"], "t_p": t["p"]})

    tests = _corrected(table, _by_block(test, table, jobs))
    tests = tests.with_columns(t_holm=holm(tests["t_p"].to_numpy()))
    return _best_first(tests)


def regression_tests(
    table: FeatureTable, labels: np.ndarray, jobs: int | None = None
) -> pl.DataFrame:
    def test(values: np.ndarray) -> pl.DataFrame:
        return pl.DataFrame({"test": "Spearman", **group_tests.spearman(values, labels)})

    return _best_first(_corrected(table, _by_block(test, table, jobs)))


def many_class_tests(
    table: FeatureTable, classes: np.ndarray, names: Sequence[str], jobs: int | None = None
) -> pl.DataFrame:
    """Kruskal-Wallis, then Dunn's z and Holm-corrected p for each pair. Class -1 is left out."""
    known = classes >= 0

    def test(values: np.ndarray) -> pl.DataFrame:
        result, pairs = group_tests.kruskal_dunn(values[known], classes[known])
        adjusted = np.apply_along_axis(holm, 0, [pair["p"] for pair in pairs.values()])
        for ((a, b), pair), p in zip(pairs.items(), adjusted, strict=True):
            result[f"z: {names[a]} against {names[b]}"] = pair["effect"]
            result[f"p: {names[a]} against {names[b]}"] = p
        return pl.DataFrame({"test": "Kruskal-Wallis", **result})

    return _best_first(_corrected(table, _by_block(test, table, jobs)))


def _by_block(
    test: Callable[[np.ndarray], pl.DataFrame], table: FeatureTable, jobs: int | None
) -> pl.DataFrame:
    parts = [table.values[:, block] for block in column_blocks(table.values)]
    return pl.concat(parallel_map(test, parts, jobs=jobs, step="Testing features"))


def _corrected(table: FeatureTable, tests: pl.DataFrame) -> pl.DataFrame:
    p, after = tests["p"].to_numpy(), tests.columns.index("p") + 1
    columns = [
        pl.Series("feature", table.names),
        pl.Series("category", [feature.category for feature in table.features]),
        *tests.get_columns()[:after],
        pl.Series("q", benjamini_hochberg(p)),
        pl.Series("holm", holm(p)),
        *tests.get_columns()[after:],
    ]
    return pl.DataFrame(columns)


def _best_first(tests: pl.DataFrame) -> pl.DataFrame:
    return tests.fill_nan(None).sort("p", nulls_last=True, maintain_order=True)
