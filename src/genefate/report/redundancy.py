"""The report of `genefate redundancy`."""

from genefate.report.learning import why_section
from genefate.report.page import Page, Part, Rows, Section
from genefate.report.study import (
    answer_section,
    inputs_section,
    score_chart,
    study_notes,
    study_trust,
)
from genefate.run.results import Results


def redundancy_page(results: Results) -> Page:
    summary = results.summary
    sections = [
        answer_section(results, "pairs", "redundant"),
        study_trust(results, "pairs", "redundant"),
        _ordinary_pairs(results),
        why_section(results),
        inputs_section(results),
    ]
    subtitle = f"{summary['genome']['name']}, {summary['genome']['genes']:,} genes"
    return Page("Which paralogs back each other up?", subtitle, sections, study_notes(results))


def _ordinary_pairs(results: Results) -> Section:
    metrics = results.summary["metrics"]
    text = (
        "A score is the chance of redundancy for a pair chosen as the labelled ones were, and "
        f"{metrics['positives'] / metrics['rows']:.0%} of those are redundant. Double mutants are "
        "mostly made of pairs that already look redundant, so for an ordinary pair of paralogs the "
        "chance is lower than its score. Use scores to rank a gene's paralogs."
    )
    caption = (
        "The chance that a score stands for, if 1 in 5, 20 or 100 ordinary pairs is redundant. "
        "The labels cannot tell which holds; Chen and others (2010) called 1 in 36 in Arabidopsis."
    )
    parts: list[Part] = [
        text,
        Rows(results.table("analyses/base_rates"), caption),
        score_chart(results, "pairs", "redundant"),
    ]
    return Section("What a score means for an ordinary pair", parts)
