"""The report of `genefate redundancy`."""

from genefate.report.learning import why_section, with_interval
from genefate.report.page import Page, Part, Rows, Section
from genefate.report.protocols import trust_parts, why_parts
from genefate.report.redundancy_analyses import cusack_sections, degree_sections, trends_section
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

_TITLE = "Which paralogs back each other up?"


def redundancy_page(results: Results) -> Page:
    summary = results.summary
    if "starter" in summary:
        return starter_page(results, _TITLE, "pairs", "redundant")
    if "metrics" not in summary:
        return source_only_page(results, _TITLE, "pairs", "redundant", trends_section(results))
    why = why_section(results)
    sections = [
        answer_section(results, "pairs", "redundant"),
        study_trust(
            results, "pairs", "redundant", *_partner_sentences(results), *trust_parts(results)
        ),
        _ordinary_pairs(results),
        Section(why.title, [*why.parts, *why_parts(results)]),
        *transfer_sections(results, "pairs"),
        trends_section(results),
        *degree_sections(results),
        *cusack_sections(results),
        inputs_section(results),
    ]
    subtitle = f"{summary['genome']['name']}, {summary['genome']['genes']:,} genes"
    return Page(_TITLE, subtitle, sections, study_notes(results))


def redundancy_summary(results: Results) -> list[str]:
    """What the command prints beyond the lines that all studies share."""
    lines = _partner_sentences(results)
    if degree := results.summary.get("degree"):
        lines.append(f"Degree, on held-out families: Spearman {with_interval(degree, 'spearman')}.")
    return lines


def _partner_sentences(results: Results) -> list[str]:
    if not (partners := results.summary.get("partners")):
        return []
    low, high = (100 * bound for bound in partners["difference_interval"])
    return [
        f"With its family held out, a known partner ranks first in query for "
        f"{partners['first']:.0%} of {partners['genes']:,} genes with several paralogs. The "
        f"closest sequence is a known partner for {partners['closest_sequence']:.0%} (95% interval "
        f"of the difference: {low:+.0f} to {high:+.0f} points)."
    ]


def _ordinary_pairs(results: Results) -> Section:
    metrics = results.summary["metrics"]
    text = (
        "A score is the chance of redundancy for a pair chosen as the labelled ones were, and "
        f"{metrics['positives'] / metrics['rows']:.0%} of those are redundant. Double mutants are "
        "mostly made of pairs that already look redundant, so for an ordinary pair of paralogs the "
        "chance is often lower than its score. To choose among one gene's paralogs, use "
        "genefate query."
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
