"""The report of `genefate metabolism`."""

import math

import polars as pl
from matplotlib.axes import Axes

from genefate.report.charts import BLUE, GREEN, ORANGE, chart
from genefate.report.learning import why_section
from genefate.report.page import Chart, Page, Part, Rows, Section
from genefate.report.starters import starter_page
from genefate.report.study import (
    answer_section,
    inputs_section,
    score_chart,
    study_notes,
    study_trust,
)
from genefate.report.transfer import source_only_page, transfer_sections
from genefate.run.results import Results

_TITLE = "Which enzymes make specialised metabolites?"
_WORDS = ("enzymes", "specialised")
_SHOWN_FEATURES = 12


def metabolism_page(results: Results) -> Page:
    summary = results.summary
    if "starter" in summary:
        return starter_page(results, _TITLE, *_WORDS, *_pathways(results))
    if "metrics" not in summary:
        return source_only_page(results, _TITLE, *_WORDS, *_pathways(results))
    sections = [
        answer_section(results, *_WORDS, score_chart(results, *_WORDS)),
        study_trust(results, *_WORDS, *_curated_lists(results)),
        *_models(results),
        _doubtful_labels(results),
        *_pathways(results),
        *transfer_sections(results, _WORDS[0]),
        why_section(results),
        inputs_section(results),
    ]
    subtitle = f"{summary['genome']['name']}, {summary['genome']['genes']:,} genes"
    return Page(_TITLE, subtitle, sections, study_notes(results))


def metabolism_summary(results: Results) -> list[str]:
    lines = _curated_lists(results)
    if "analyses/misannotations" in results.tables:
        count = results.table("analyses/misannotations").height
        lines.append(f"{count:,} labels are doubtful: see analyses/misannotations.tsv.")
    if "analyses/models" in results.tables:
        lines += [
            f"Model {row['model']}: AUROC {row['auroc']:.2f} ({row['features']} features; "
            f"labels: {row['labels']})."
            for row in results.table("analyses/models").iter_rows(named=True)
        ]
    return lines


def _curated_lists(results: Results) -> list[str]:
    lines = []
    if "analyses/corrections" in results.tables:
        rows = results.table("analyses/corrections")
        lines.append(
            f"Of {rows.height:,} curated genes, {(rows['annotated'] != rows['curated']).sum():,} "
            f"changed class and {rows['annotated'].null_count():,} had none."
        )
    if test := results.summary.get("separate_test"):
        figures = {"AUROC": test["auroc"], "precision": test["precision"], "recall": test["recall"]}
        listed = [
            f"{name} {value:.2f}"
            for name, value in figures.items()
            if math.isfinite(value or 0) and value is not None
        ]
        lines.append(
            f"On the {test['rows']:,} test genes ({test['positives']:,} specialised): "
            f"{', '.join(listed) or 'none is called specialised'}."
        )
        if seen := test["with_known_family"]:
            lines.append(f"The model had seen the family of {seen:,} of them, which flatters it.")
    return lines


def _models(results: Results) -> list[Section]:
    if "analyses/models" not in results.tables:
        return []
    table = results.table("analyses/models")
    parts: list[Part] = [
        "Every model is tested on held-out families at their real class ratio, and genes are "
        "dropped from training only. The paper also dropped them from its test rows: that figure "
        "is in the last column, and does not hold for new genes. The scores in this report are "
        f"model {2 if 2 in table['model'] else 1}'s.",
        Rows(
            table, "Models 2 and 8 need --curated, and 3 to 8 need --from.", "analyses/models.tsv"
        ),
    ]
    return [Section("The models of Moore and others (2020)", parts)]


def _doubtful_labels(results: Results) -> Section:
    table = results.table("analyses/misannotations").with_columns(
        pl.col("label").replace_strict({1: "specialised", 0: "general"}, return_dtype=pl.String)
    )
    text = (
        f"For {table.height:,} genes, models that saw neither the gene nor its family make the "
        "other class at least three times as likely as the labelled one. Check these first. Many "
        "will be rightly labelled, and only unusual for their class."
    )
    caption = "Doubt is the chance that the model gives to the other class."
    rows = Rows(table.drop("score"), caption, "analyses/misannotations.tsv")
    return Section("Likely mis-annotations", [text, rows, _outcome_chart(results)])


def _outcome_chart(results: Results) -> Chart:
    table = results.table("analyses/features_by_class").head(_SHOWN_FEATURES).reverse()
    styles = [
        (ORANGE, "o", "full"),
        (ORANGE, "^", "none"),
        (BLUE, "o", "none"),
        (BLUE, "^", "full"),
    ]

    def draw(axes: Axes) -> None:
        for name, (colour, marker, fill) in zip(table.columns[1:-1], styles, strict=True):
            axes.plot(
                table[name], range(table.height), marker, color=colour, fillstyle=fill, label=name
            )
        axes.set_yticks(range(table.height), [name[:55] for name in table["feature"]])
        axes.set_xlabel("Mean percentile among the labelled enzymes")
        axes.grid(axis="y", alpha=0.3)
        axes.figure.legend(loc="outside lower center", ncols=2)

    caption = (
        "Colour is the annotated class and shape the predicted one, so hollow marks are genes "
        "whose label the model contradicts."
    )
    return chart("Features by annotated and predicted class", caption, draw, (8, 4.4))


def _pathways(results: Results) -> list[Section]:
    if "analyses/pathways" not in results.tables:
        return []
    table = results.table("analyses/pathways")
    kinds = {"general": ORANGE, "dual": GREEN, "specialised": BLUE}

    def draw(axes: Axes) -> None:
        for (kind, colour), marker in zip(kinds.items(), "os^", strict=True):
            if (own := table.filter(pl.col("class") == kind)).height:
                points = own["median_score"], own["genes"]
                axes.plot(*points, marker, label=kind, color=colour, alpha=0.6, markersize=4)
        axes.set(xlabel="Median score of its genes", ylabel="Genes", yscale="log", xlim=(0, 1))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
        axes.legend()

    caption = "A pathway that scores against its class may be misplaced, or share its enzymes."
    parts: list[Part] = [Rows(table, caption, "analyses/pathways.tsv")]
    if table["class"].count():
        parts.insert(0, chart("Pathways by class", "Each mark is one pathway.", draw))
    return [Section("Scores by pathway", parts)]
