"""Report parts for the analyses that only some recipes run."""

import polars as pl
from matplotlib.axes import Axes

from genefate.report.charts import chart
from genefate.report.page import Chart, Part, Rows
from genefate.run.results import Results

_METRIC_NAMES = {"auroc": "AUROC", "spearman": "Rank correlation"}
_TRUST_TABLES = {
    "comparison": "Each learner on the same folds. The difference from the model in use (the "
    "first) has a paired 95% interval: one that spans 0 shows no clear winner.",
    "tuning": "The settings tried for the final model, by their merit on its inner folds. Each "
    "held-out fold made its own choice.",
}
_WHY_TABLES = {
    "agreed_ranks": "Each feature's rank by importance, as the median of the best three learners.",
    "sensitivity": "With each feature dropped in turn: how the held-out scores correlate with the "
    "full model's, and the change in accuracy.",
}


def trust_parts(results: Results) -> list[Part]:
    metric = next(name for name in _METRIC_NAMES if name in results.summary["metrics"])
    charts = {"comparison": _comparison, "learning_curve": _learning_curve, "refits": _refits}
    drawn = [
        draw(results.table(f"analyses/{name}").drop_nulls(metric), metric)
        for name, draw in charts.items()
        if f"analyses/{name}" in results.tables
    ]
    return [*drawn, *analysis_tables(results, _TRUST_TABLES)]


def why_parts(results: Results) -> list[Part]:
    return analysis_tables(results, _WHY_TABLES)


def analysis_tables(results: Results, captions: dict[str, str]) -> list[Part]:
    """Those of the named analyses that the results hold."""
    paths = {f"analyses/{name}": caption for name, caption in captions.items()}
    return [
        Rows(results.table(path), caption, f"{path}.tsv")
        for path, caption in paths.items()
        if path in results.tables
    ]


def _comparison(table: pl.DataFrame, metric: str) -> Chart:
    table = table.reverse()

    def draw(axes: Axes) -> None:
        axes.hlines(range(table.height), table["low"].to_numpy(), table["high"].to_numpy())
        axes.plot(table[metric], range(table.height), "o")
        axes.set_yticks(range(table.height), table["learner"].str.slice(0, 50))
        axes.set(xlabel=_METRIC_NAMES[metric], ymargin=0.15)

    size = (5, max(3.4, 0.25 * table.height))
    return chart("Learners compared", "On the same folds, with 95% intervals.", draw, size)


def _learning_curve(table: pl.DataFrame, metric: str) -> Chart:
    means = table.group_by("learner", "share", maintain_order=True).agg(pl.mean(metric))

    def draw(axes: Axes) -> None:
        for (learner,), own in means.group_by("learner", maintain_order=True):
            axes.plot(100 * own["share"], own[metric], "o-", label=learner, markersize=3)
        axes.set(xlabel="Labelled rows trained on (%)", ylabel=_METRIC_NAMES[metric])
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=8)

    caption = "Scored on the remaining rows. A curve that still rises says more labels would help."
    return chart("Learning curve", caption, draw)


def _refits(table: pl.DataFrame, metric: str) -> Chart:
    def draw(axes: Axes) -> None:
        axes.hist(table[metric], bins=30)
        axes.set(xlabel=_METRIC_NAMES[metric], ylabel="Fits")

    caption = f"{table.height:,} fits, each on a random 90% of the groups and scored on the rest."
    return chart("Spread over refits", caption, draw)
