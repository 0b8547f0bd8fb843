"""The parts that the reports of all studies share."""

import polars as pl
from matplotlib.axes import Axes

from genefate.report.charts import BLUE, GREY, ORANGE, chart
from genefate.report.learning import trust_section, with_interval
from genefate.report.page import Chart, Headline, Part, Rows, Section
from genefate.run.results import Results

SIMULATED = (
    "This genome is simulated, with a planted signal. Its genes are not real, and its accuracy "
    "says nothing about real species."
)


def study_notes(results: Results) -> list[str]:
    """What must be read before the answer."""
    notes = [SIMULATED] if results.summary["genome"]["simulated"] else []
    lowest = results.summary.get("metrics", {}).get("auroc_interval", [None])[0]
    if lowest is not None and lowest <= 0.5:
        notes.append(
            "On held-out genes this model is not clearly better than chance. Do not plan "
            "experiments on its scores; add labels or evidence first."
        )
    return notes


def study_summary(results: Results, rows: str, positive: str) -> list[str]:
    summary = results.summary
    metrics, counts = summary["metrics"], summary["counts"]
    sources = results.table("analyses/sources")
    return [
        f"{summary['genome']['name']}: {summary['genome']['genes']:,} genes. In {sources.height} "
        f"sources, {sources['ids_matched'].sum():,} ids matched and "
        f"{sources['ids_lost'].sum():,} did not.",
        f"Learned from {metrics['rows']:,} {rows}, {metrics['positives']:,} of them {positive}."
        + _set_aside(results),
        f"On held-out families: AUROC {with_interval(metrics, 'auroc')}, average precision "
        f"{metrics['average_precision']:.2f} "
        f"(chance {metrics['chance']['average_precision']:.2f}).",
        f"Scored {counts['scored']:,} {rows}: {counts['called']:,} called {positive}, and "
        f"{counts['without_call']:,} too unlike the labelled ones for a call.",
        *(
            f"Note: {note}"
            for note in [
                *study_notes(results),
                *summary["genome"]["notes"],
                *summary["training_notes"],
            ]
        ),
    ]


def study_trust(results: Results, rows: str, positive: str, *more: Part) -> Section:
    section = trust_section(results, rows=rows, positive=positive, groups="families")
    text = [part for part in section.parts if not isinstance(part, Chart)]
    charts = [part for part in section.parts if isinstance(part, Chart)]
    if alone := results.summary["metrics"].get("well_studied_alone"):
        text.append(
            "Genes get labels by being studied. How much is on record about them (their numbers "
            f"of GO terms and partners) alone gives an AUROC of {with_interval(alone, 'auroc')}. "
            "The nearer that is to the model's, the less the accuracy may hold for "
            "little-studied genes."
        )
    return Section(section.title, [*text, *charts, *more])


def answer_section(results: Results, rows: str, positive: str, *more: Part) -> Section:
    counts = results.summary["counts"]
    headline = {
        f"{rows} scored": f"{counts['scored']:,}",
        f"called {positive}": f"{counts['called']:,}",
        **({"genes in such a pair": f"{counts['genes_called']:,}"} if rows == "pairs" else {}),
        f"too unlike the labelled {rows} for a call": f"{counts['without_call']:,}",
    }
    caption = (
        f"The {rows} with a call, best first. The command genefate query answers for any gene."
    )
    return Section(
        "The answer", [Headline(headline), _prediction_rows(results, positive, caption), *more]
    )


def applied_sections(results: Results, rows: str, positive: str) -> list[Section]:
    """For scores from a saved model."""
    trust = (
        "No labels were given, so no accuracy was measured here. The accuracy in the model's own "
        f"report holds for {rows} like those that it was trained on. Its training {rows}, if they "
        "are among these, score better here than new ones would."
    )
    return [
        answer_section(results, rows, positive),
        Section("How far to trust it", [trust]),
        inputs_section(results),
    ]


def _prediction_rows(results: Results, positive: str, caption: str) -> Rows:
    """The rows with a call, best first, with the genes' symbols where there are any."""
    table = results.table("predictions", pl.col("call").is_not_null())
    symbols = results.table("genes").select("gene", "symbol").drop_nulls()
    for name in table.columns[: table.columns.index("score")]:
        symbol = pl.col(name).replace_strict(symbols["gene"], symbols["symbol"], default=None)
        table = table.with_columns(
            pl.concat_str(name, "(" + symbol + ")", separator=" ", ignore_nulls=True)
        )
    words = pl.col("call", "label").replace_strict({1: positive, 0: "no"}, return_dtype=pl.String)
    table = table.with_columns(words, pl.col("score").round(3)).rename({"label": "known"})
    return Rows(table, caption, "predictions.tsv")


def score_chart(results: Results, rows: str, positive: str) -> Chart:
    bins = results.table("analyses/scores")
    lines = {
        "positive": (f"known {positive}", BLUE, "-"),
        "negative": (f"known not {positive}", ORANGE, "--"),
        "like_the_labelled": ("unlabelled, with a call", "black", ":"),
        "unlike_the_labelled": ("unlabelled, no call", GREY, "-."),
    }

    def draw(axes: Axes) -> None:
        for column, (name, colour, style) in lines.items():
            if total := bins[column].sum():
                middles = (bins["from"] + bins["to"]) / 2
                axes.plot(
                    middles,
                    100 * bins[column] / total,
                    style,
                    color=colour,
                    label=f"{name} ({total:,})",
                )
        axes.set(xlabel="Score", ylabel=f"Share of {rows} (%)", xlim=(0, 1), ylim=(0, None))
        axes.legend()

    return chart("Scores", f"Known {rows} carry their held-out scores.", draw)


def inputs_section(results: Results) -> Section:
    parts: list[Part] = [*results.summary["genome"]["notes"]]
    parts.append(Rows(results.table("analyses/sources"), "Distinct ids in each file."))
    if "analyses/set_aside" in results.tables and (aside := _set_aside(results)):
        parts.append(Rows(results.table("analyses/set_aside"), aside, "analyses/set_aside.tsv"))
    return Section("What went in", parts)


def _set_aside(results: Results) -> str:
    counts = results.table("analyses/set_aside").group_by("reason", maintain_order=True).len()
    listed = "; ".join(f"{count:,} {reason}" for reason, count in counts.iter_rows())
    return f" Set aside: {listed}." if listed else ""
