"""The redundancy report's further sections: trends, degrees and Cusack's analyses."""

import polars as pl
from matplotlib.axes import Axes

from genefate.report.charts import COLOURS, GREY, chart
from genefate.report.learning import with_interval
from genefate.report.page import Chart, Part, Rows, Section
from genefate.report.protocols import analysis_tables
from genefate.run.results import Results

_CUSACK_TABLES = {
    "definitions": "AUROC from training on one definition (rows) and testing on each (columns), on "
    "other families. A definition with too few pairs has only its count.",
    "tests_by_category": "Features that differ between the classes at q < 0.05.",
    "separation": "Separation is 0 where wrongly called pairs have the median of the other "
    "non-redundant pairs, and 1 where they have that of the redundant ones.",
}


def trends_section(results: Results) -> Section:
    parts: list[Part] = [
        "These figures describe the pairs with a call. Ks, duplication mode and GO terms are also "
        "features, so a trend here is what the model has learned, and no independent check of it."
    ]
    if share := results.summary.get("redundant_share"):
        low, high = share["interval"]
        parts.append(
            f"Of the {share['pairs']:,} unlabelled pairs as close as most labelled ones, "
            f"{share['called']:.0%} are called redundant. Corrected for the model's held-out error "
            f"rates, {share['share']:.0%} are redundant (95% interval {low:.0%} to {high:.0%}). "
            "This assumes that the model errs on them as it does on labelled pairs."
        )
    elif "metrics" in results.summary:
        parts.append(
            "The share of redundant pairs cannot be estimated, as the model's error rates on "
            "labelled pairs do not account for its calls on the others."
        )
    counts = results.table("analyses/partners_per_gene")

    def draw(axes: Axes) -> None:
        axes.bar(counts["partners"], counts["genes"])
        axes.set(xlabel="Paralogs called redundant with it", ylabel="Genes")

    parts.append(
        chart("Redundant partners per gene", "Genes in at least one pair with a call.", draw)
    )
    parts += map(_trend_chart, results.table("analyses/score_trends").partition_by("by"))
    caption = "GO terms enriched at q < 0.05, among genes with 1 to 4, 5 to 20, and more paralogs."
    return Section(
        "Across the genome", [*parts, *analysis_tables(results, {"go_enrichment": caption})]
    )


def degree_sections(results: Results) -> list[Section]:
    if not (metrics := results.summary.get("degree")):
        return []
    pairs = results.table("analyses/interactions")
    verdict = (
        "Every pair's predicted degree is in degrees.tsv."
        if "degrees" in results.tables
        else "That is not clearly better than chance, so no degree is given for unmeasured pairs."
    )
    text = (
        "The interaction is the double mutant's relative fitness less the product of its singles', "
        f"and the degree is its negative. Of {pairs.height:,} measured pairs, "
        f"{pairs['redundant'].sum():,} are significantly redundant. Regression on "
        f"{metrics['rows']:,} pairs of paralogs ranks held-out degrees with a Spearman "
        f"correlation of {with_interval(metrics, 'spearman')}. {verdict}"
    )

    def draw(axes: Axes) -> None:
        axes.vlines(range(pairs.height), pairs["low"], pairs["high"], color=GREY, linewidth=0.8)
        axes.plot(pairs["interaction"], ".")
        axes.axhline(0, color="black", linewidth=0.8)
        axes.set(xlabel="Pairs, most redundant first", ylabel="Interaction")

    figure = chart("Measured interactions", "With 95% intervals.", draw, (7, 3.4))
    return [
        Section(
            "Redundancy as a degree", [text, figure, Rows(pairs, "", "analyses/interactions.tsv")]
        )
    ]


def cusack_sections(results: Results) -> list[Section]:
    if "analyses/components" not in results.tables:
        return []
    pairs = results.table("analyses/components").sort("outcome")

    def draw(axes: Axes) -> None:
        for (outcome,), own in pairs.partition_by("outcome", as_dict=True).items():
            at = pairs["outcome"].unique(maintain_order=True).to_list().index(outcome)
            axes.plot(
                own["component 1"],
                own[own.columns[-2]],
                "o^sx"[at],
                color=COLOURS[at],
                markersize=4,
                label=outcome,
            )
        axes.set(xlabel="Component 1", ylabel="Component 2")
        axes.legend()

    figure = chart(
        "Mis-predicted pairs", "Principal components of the leading features.", draw, (6, 4.2)
    )
    return [Section("Definitions and errors", [figure, *analysis_tables(results, _CUSACK_TABLES)])]


def _trend_chart(rows: pl.DataFrame) -> Chart:
    def draw(axes: Axes) -> None:
        places = range(rows.height)
        axes.hlines(places, rows["lower"], rows["upper"], color=GREY)
        axes.plot(rows["median"], places, "o")
        axes.set_yticks(
            places, [f"{group} ({pairs:,})" for group, pairs in rows["group", "pairs"].rows()]
        )
        axes.set(xlabel="Score", xlim=(0, 1), ylim=(rows.height - 0.5, -0.5))

    return chart(
        f"Scores by {rows['by'][0]}", "Median and quartiles, with the number of pairs.", draw
    )
