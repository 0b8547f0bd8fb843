"""The sections that every trained model's report shares."""

import math
from typing import Any, TypeGuard

import polars as pl
from matplotlib.axes import Axes

from genefate.report import protocols
from genefate.report.charts import BLUE, GREY, ORANGE, chart
from genefate.report.page import Chart, Headline, Note, Part, Rows, Section
from genefate.run.results import Results

_SHOWN_FEATURES = 15
_LONGEST_NAME = 60
_MOST_POINTS = 2000


def trust_section(
    results: Results, *, rows: str = "rows", positive: str = "positive", groups: str = "groups"
) -> Section:
    """How far to trust it. The words name what was labelled: `pairs`, `redundant`, `families`."""
    metrics = results.summary["metrics"]
    parts: list[Part] = [Note(note) for note in results.summary["training_notes"]]
    parts.append(Headline(headline_figures(metrics)))
    single = metrics["best_single_feature"]
    unseen = (
        f"Every figure comes from {rows} that the model had not seen: {metrics['rows']:,} labelled "
        f"{rows} in {metrics['groups']:,} {groups}, over {metrics['folds']} held-out folds. "
        f"Intervals come from resampling the {groups}."
    )
    alone = f"The best single feature, chosen in each fold (most often {single['feature']}), gives"
    if "auroc" in metrics:
        parts += [
            unseen,
            f"AUROC is how often one of the {metrics['positives']:,} {positive} {rows} outscores "
            f"one of the others. Chance gives 0.50, and an average precision of "
            f"{metrics['chance']['average_precision']:.2f}. {alone} {_figure(single['auroc'])} and "
            f"{_figure(single['average_precision'])}.",
            _precision_chart(results, rows, positive),
            _calibration_chart(results, rows, positive),
        ]
    else:
        rank = f"{alone} a rank correlation of {_figure(single['spearman'])}, and chance gives 0."
        parts += [f"{unseen} {rank}", _fit_chart(results)]
    if "test" in metrics:
        name, figure = next(iter(headline_figures(metrics["test"]).items()))
        parts.append(
            f"A further {metrics['test']['rows']:,} {rows} were kept out of all training. On them "
            f"the final model has {name}: {figure}."
        )
    return Section("How far to trust it", [*parts, *protocols.trust_parts(results)])


def why_section(results: Results) -> Section:
    importance = results.table("importance")
    parts: list[Part] = [_importance_chart(importance)]
    categories = results.table("analyses/category_importance")
    if categories.height > 1:
        parts.append(_category_chart(categories))
    caption = (
        "Importance is a feature's share of all the movement in held-out scores. Sign is 1 where "
        "high values raise the score, and agreement is the share of folds with that sign."
    )
    parts.append(Rows(importance.filter(pl.col("importance") > 0), caption, "importance.tsv"))
    return Section("Why", [*parts, *protocols.why_parts(results)])


def headline_figures(metrics: dict[str, Any]) -> dict[str, str]:
    if "auroc" not in metrics:
        return {
            "Rank correlation (95% interval)": with_interval(metrics, "spearman"),
            "Variance explained": with_interval(metrics, "r_squared"),
            "Root mean squared error": f"{metrics['rmse']:.3g}",
        }
    return {
        "AUROC (95% interval)": with_interval(metrics, "auroc"),
        "Average precision": with_interval(metrics, "average_precision"),
        "Precision of calls": _percent(metrics["precision"]),
        "Recall of calls": _percent(metrics["recall"]),
    }


def with_interval(metrics: dict[str, Any], name: str) -> str:
    """Such as `0.71 (0.63 to 0.79)`."""
    low, high = metrics[f"{name}_interval"]
    return _figure(metrics[name]) + (f" ({low:.2f} to {high:.2f})" if _is_known(low) else "")


def _is_known(figure: float | None) -> TypeGuard[float]:
    """Unknown is NaN in a draft, and null once the summary is saved."""
    return figure is not None and not math.isnan(figure)


def _figure(figure: float | None) -> str:
    return f"{figure:.2f}" if _is_known(figure) else "unknown"


def _percent(share: float | None) -> str:
    return f"{share:.0%}" if _is_known(share) else "unknown"


def _fit_chart(results: Results) -> Chart:
    heldout = results.table("heldout", pl.col("repeat") == 1)
    shown = heldout.gather_every(1 + heldout.height // _MOST_POINTS)

    def draw(axes: Axes) -> None:
        axes.plot(shown["score"], shown["label"], ".", alpha=0.5)
        axes.axline((shown["score"][0],) * 2, slope=1, color=GREY, linestyle="--")
        axes.set(xlabel="Held-out prediction", ylabel="Known value")

    return chart("Predicted and known", "On the dashed line the two are equal.", draw)


def _precision_chart(results: Results, rows: str, positive: str) -> Chart:
    curves, metrics = results.table("analyses/curves"), results.summary["metrics"]

    def draw(axes: Axes) -> None:
        axes.plot(curves["recall"], curves["precision"], label="model")
        axes.axhline(curves["precision"][-1], color=GREY, linestyle="--", label="chance")
        if _is_known(metrics["precision"]):
            axes.plot(metrics["recall"], metrics["precision"], "o", color=ORANGE, label="calls")
        axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02))
        axes.legend()

    caption = (
        f"Going down the ranking: the share of {positive} {rows} found (recall), and the share of "
        f"picks that are right (precision). Calls start at a score of {metrics['threshold']:.2f}."
    )
    return chart("Precision and recall", caption, draw)


def _calibration_chart(results: Results, rows: str, positive: str) -> Chart:
    bins = results.table("analyses/calibration")

    def draw(axes: Axes) -> None:
        axes.plot([0, 1], [0, 1], color=GREY, linestyle="--")
        axes.plot(bins["score"], bins["observed"], "o-")
        axes.set(xlabel="Held-out score", ylabel=f"Share that are {positive}")

    caption = (
        f"On the dashed line, a score is the chance of being {positive} among {rows} like the "
        f"labelled ones. The mean gap is {results.summary['metrics']['calibration_error']:.3f}."
    )
    return chart("What a score means", caption, draw)


def _importance_chart(importance: pl.DataFrame) -> Chart:
    top = importance.head(_SHOWN_FEATURES).filter(pl.col("importance") > 0).reverse()
    colours = {1: BLUE, -1: ORANGE, 0: GREY}

    def draw(axes: Axes) -> None:
        signed = top["importance"] * top["sign"].replace(0, 1)
        axes.barh(range(top.height), 100 * signed, color=[colours[sign] for sign in top["sign"]])
        axes.set_yticks(range(top.height), [_short(name) for name in top["feature"]])
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.set_xlabel("Importance (%)")

    caption = (
        "The features that move held-out scores most: to the right if a high value raises the "
        "score, to the left if it lowers it. Related features share their credit."
    )
    return chart("Leading features", caption, draw, (7, 4.2))


def _category_chart(categories: pl.DataFrame) -> Chart:
    top = categories.head(_SHOWN_FEATURES).reverse()

    def draw(axes: Axes) -> None:
        axes.barh(range(top.height), 100 * top["importance"])
        axes.set_yticks(range(top.height), [_short(name) for name in top["category"]])
        axes.set_xlabel("Importance (%)")

    return chart("Kinds of evidence", "How far each category moves the scores as a whole.", draw)


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}\u2026"
