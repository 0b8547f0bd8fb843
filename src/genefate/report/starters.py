"""The report of a study that a starter model answered."""

import polars as pl

from genefate.report.page import Page, Part, Rows, Section
from genefate.report.starter_card import (
    auroc_words,
    claim_sentences,
    distance_sentences,
    source_sentences,
)
from genefate.report.study import answer_section, inputs_section, study_notes
from genefate.run.results import Results

_HOW_TO_ADD = {
    "annotation": "annotation (a GFF3 or GTF file)",
    "expression": "expression (a table of genes by samples, such as TPM from salmon or kallisto)",
    "networks": "networks (protein interactions, such as STRING's physical links)",
    "GO": "GO terms (a GAF file, or a table from eggNOG-mapper, with go-basic.obo as ontology)",
}


def starter_summary(results: Results, rows: str, positive: str) -> list[str]:
    summary = results.summary
    counts = summary["counts"]
    return [
        " ".join(source_sentences(summary)),
        f"Scored {counts['scored']:,} {rows}: {counts['called']:,} called {positive}, and "
        f"{counts['without_call']:,} too unlike the labelled ones for a call.",
        *claim_sentences(summary),
        *(f"Note: {note}" for note in [*_notes(results), *summary["genome"]["notes"]]),
        *_unused_evidence(results),
    ]


def starter_page(results: Results, title: str, rows: str, positive: str, *more: Section) -> Page:
    caption = (
        "Importance is a feature's share of all the movement in the scores, and sign is 1 where "
        "high values raise them. Features count as percentiles within this genome."
    )
    sections = [
        answer_section(results, rows, positive),
        _card(results, rows, positive),
        *more,
        Section("Why", [Rows(results.table("importance"), caption, "importance.tsv")]),
        inputs_section(results),
    ]
    subtitle = f"{results.summary['genome']['name']}, by the starter model"
    return Page(title, subtitle, sections, _notes(results))


def _card(results: Results, rows: str, positive: str) -> Section:
    summary, card = results.summary, results.summary["starter"]
    tests = [
        {
            "trained on": test["trained_on"],
            "tested on": test["tested_on"],
            "AUROC": auroc_words(test).removeprefix("AUROC "),
            f"{positive} of all": f"{test['positives']:,} of {test['rows']:,}",
            "calls that were right": f"{test['precision']:.0%}",
            f"{positive} {rows} called": f"{test['recall']:.0%}",
        }
        for test in card["tests"]
    ]
    parts: list[Part] = [
        " ".join(source_sentences(summary)),
        " ".join(claim_sentences(summary)),
        Rows(
            pl.DataFrame(tests),
            "The model is the mean of one twin for each species, and each twin was tested on the "
            "other species with none of its labels. The model's design was chosen on these same "
            "species, so a third may do worse.",
        ),
        *_unused_evidence(results),
        *(
            f"Labels of {one['species']}{' (model-labelled)' * one['model_labelled']}: "
            f"{one['rows']:,} {rows}, {one['positives']:,} of them {positive}. "
            f"Source: {one['labels']}."
            for one in card["training"]
            if one["species"] in card["used"]
        ),
        card["credit"],
    ]
    return Section("How far to trust it: the model card", parts)


def _unused_evidence(results: Results) -> list[str]:
    lacking = [_HOW_TO_ADD[kind] for kind in results.summary["starter"]["lacking"]]
    return [f"The model would also use {'; '.join(lacking)}."] if lacking else []


def _notes(results: Results) -> list[str]:
    card = results.summary["starter"]
    model_labelled = [
        f"The training labels of {one['species']} are model-labelled, and no person checked them."
        for one in card["training"]
        if one["model_labelled"] and one["species"] in card["used"]
    ]
    return [*study_notes(results), *distance_sentences(results.summary), *model_labelled]
