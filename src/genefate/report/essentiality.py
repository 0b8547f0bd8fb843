"""The report of `genefate essentiality`."""

import polars as pl
from matplotlib.axes import Axes

from genefate.report.charts import BLUE, GREY, ORANGE, chart
from genefate.report.chromosomes import chromosome_sections
from genefate.report.learning import why_section
from genefate.report.page import Chart, Page, Part, Rows, Section
from genefate.report.protocols import analysis_tables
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

_TITLE = "Which genes are essential?"
_SHOWN_TERMS, _SHOWN_TESTS = 300, 1000
_SET_TABLES = {
    "feature_sets": "FULL has every labelled gene, NR one of each cluster at 25% identity, and "
    "NR_SELECTED those with only 25 features. Each fold chose its own features; low and high bound "
    "the AUROC.",
    "consensus_features": "The features among the leading 40 of both FULL and NR.",
}
_RECORD_TABLES = {
    "phenotype_classes": "With E lethal of T records, the score is (E / T) squared: essential "
    "above 0.9, non-essential below 0.1, and conditional between.",
}


def essentiality_page(results: Results) -> Page:
    summary = results.summary
    later = [*_enrichment(results), *chromosome_sections(results)]
    if "starter" in summary:
        return starter_page(results, _TITLE, "genes", "essential", *_screen(results), *later)
    if "metrics" not in summary:
        return source_only_page(results, _TITLE, "genes", "essential", *_screen(results), *later)
    inputs = inputs_section(results)
    sections = [
        answer_section(results, "genes", "essential"),
        study_trust(
            results,
            "genes",
            "essential",
            score_chart(results, "genes", "essential"),
            *analysis_tables(results, _SET_TABLES),
        ),
        *_screen(results),
        *transfer_sections(results, "genes"),
        why_section(results),
        _single_features(results),
        *later,
        Section(inputs.title, [*inputs.parts, *analysis_tables(results, _RECORD_TABLES)]),
    ]
    subtitle = f"{summary['genome']['name']}, {summary['genome']['genes']:,} genes"
    return Page(_TITLE, subtitle, sections, study_notes(results))


def screen_sentences(results: Results) -> list[str]:
    sentences = []
    if "analyses/top_picks" in results.tables:
        plain, *mixed = results.table("analyses/top_picks").iter_rows(named=True)
        sentences.append(
            f"Of the top {plain['top']} labelled genes by held-out score, {plain['precision']:.0%} "
            f"are essential (chance {plain['chance']:.0%})."
        )
        sentences += [
            f"A real screen meets conditional genes too. With them, the top {row['top']} hold "
            f"{row['essential']} essential, {row['conditional']} conditional and "
            f"{row['non_essential']} non-essential genes: a precision of {row['precision']:.0%} "
            f"(chance {row['chance']:.0%})."
            for row in mixed
        ]
    if found := results.summary.get("validation"):
        unlabelled = found["auroc_unlabelled"]
        sentences.append(
            f"In {found['file']}, {found['lethal']:,} of {found['genes']:,} genes are lethal. The "
            f"scores rank them with an AUROC of {found['auroc']:.2f}"
            + ("." if unlabelled is None else f", and {unlabelled:.2f} among unlabelled genes.")
        )
    return sentences


def _screen(results: Results) -> list[Section]:
    parts: list[Part] = [*screen_sentences(results)]
    if found := results.summary.get("validation"):
        called, rejected = found["lethal_among_called"], found["lethal_among_rejected"]
        if None not in (called, rejected):
            parts.append(
                f"It found {called:.0%} of the genes called essential lethal, and "
                f"{rejected:.0%} of those called not essential."
            )
        parts.append(_validation_chart(results))
    return [Section("What a screen would find", parts)] if parts else []


def _validation_chart(results: Results) -> Chart:
    curves, fit = results.table("analyses/validation"), results.summary["validation"].get("fit")

    def draw(axes: Axes) -> None:
        axes.plot(curves["score"], 100 * curves["from_top"], color=BLUE, label="at or above it")
        axes.plot(
            curves["score"], 100 * curves["from_bottom"], "--", color=ORANGE, label="at or below it"
        )
        if fit:
            line = 100 * (fit["intercept"] + fit["slope"] * curves["score"])
            axes.plot(curves["score"], line, ":", color=GREY, label="linear fit")
        axes.set(xlabel="Score", ylabel="Genes lethal in the screen (%)", ylim=(0, 102))
        axes.legend()

    caption = "The share of hits as genes are added from the highest score, and from the lowest."
    if fit:
        caption += (
            f" For the first, Pearson's r is {fit['pearson']:.2f} and the adjusted R\u00b2 "
            f"{fit['adjusted_r_squared']:.2f}. Its points share their genes, so those describe the "
            "curve and test nothing."
        )
    return chart("An independent screen", caption, draw)


def _single_features(results: Results) -> Section:
    tests = results.table("analyses/feature_tests")
    text = (
        f"{(tests['t_holm'] < 0.05).sum():,} of the {tests.height:,} features differ between "
        "essential and non-essential genes by a t-test, and "
        f"{(tests['holm'] < 0.05).sum():,} by Wilcoxon's or Fisher's test (p < 0.05 after Holm's "
        "correction). These tests treat related genes as independent, and feed no model."
    )
    caption = "The clearest differences first. Sign is 1 where essential genes are higher."
    shown = tests.select("feature", "category", "test", "sign", "cohen_d", "holm", "t_holm")
    parts: list[Part] = [
        text,
        Rows(shown.head(_SHOWN_TESTS), caption, "analyses/feature_tests.tsv"),
    ]
    if "analyses/feature_correlations" in results.tables:
        parts.append(_correlation_chart(results.table("analyses/feature_correlations")))
    return Section("Features one by one", parts)


def _correlation_chart(rows: pl.DataFrame) -> Chart:
    names = rows["feature"].unique(maintain_order=True)
    matrix = rows["correlation"].to_numpy().reshape(-1, len(names)).T

    def draw(axes: Axes) -> None:
        cells = axes.pcolormesh(matrix, cmap="PuOr", vmin=-1, vmax=1)
        labels = [f"{name[:50]} ({at})" for at, name in enumerate(names, 1)]
        axes.set_yticks([at + 0.5 for at in range(len(names))], labels, fontsize=7)
        columns = ["E", *map(str, range(1, len(names) + 1))]
        axes.set_xticks([at + 0.5 for at in range(len(columns))], columns, fontsize=7)
        axes.axvline(1, color="black")
        axes.invert_yaxis()
        axes.figure.colorbar(cells, label="Rank correlation")

    caption = "The leading features with being essential (column E), and with one another."
    return chart("Correlations", caption, draw, (9, 5))


def _enrichment(results: Results) -> list[Section]:
    if "analyses/go_enrichment" not in results.tables:
        return []
    terms = results.table("analyses/go_enrichment", pl.col("q") < 0.05)
    text = (
        f"{terms.height:,} GO terms are more common among the genes called essential than among "
        "all annotated genes with a call (false discovery rate below 5%). The model reads GO terms "
        "too, so this describes its calls and does not confirm them."
    )
    shown = terms.head(_SHOWN_TERMS).select("term", "aspect", "chosen", "expected", "fold", "q")
    rows = Rows(
        shown.rename({"chosen": "called genes"}),
        "The clearest first.",
        "analyses/go_enrichment.tsv",
    )
    return [Section("What the called genes do", [text, rows] if terms.height else [text])]
