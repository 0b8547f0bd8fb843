"""One gene's paralogs, and which to knock out with it."""

import polars as pl

from genefate.report.answer import Answer
from genefate.report.gene_answer import accuracy_sentences, gene_title, in_words
from genefate.studies.answers import Answers
from genefate.studies.base_rates import at_base_rate
from genefate.studies.redundancy.planning import (
    PARTNER,
    WITHOUT_SEQUENCE,
    close_links,
    knockout_partners,
    ranked_paralogs,
)

_ORDINARY_SHARE = 0.05


def paralog_answer(answers: Answers, gene: int) -> Answer:
    name, title = answers.genes[gene], gene_title(answers, gene)
    paralogs = ranked_paralogs(answers.rows(gene))
    if paralogs.is_empty():
        results = answers.results
        if WITHOUT_SEQUENCE in results.tables and name in results.table(WITHOUT_SEQUENCE)["gene"]:
            return Answer(
                title, [f"No sequence was given for {name}, so its paralogs are unknown."]
            )
        return Answer(title, [f"{name} has no paralog in this genome, so none can back it up."])
    partners = knockout_partners(paralogs)
    paragraphs = [_advice(name, paralogs.filter(pl.col("gene").is_in(partners)))]
    paragraphs += [
        f"{link.first} and {link.second} are only {link.bases / 1000:,.0f} kb apart, so a cross "
        "will rarely combine their mutations. Edit both in one line."
        for link in close_links([name, *partners], answers.gene_table)
    ]
    summary = answers.results.summary
    if "starter" not in summary and (metrics := summary.get("metrics")):
        share, best_score = metrics["positives"] / metrics["rows"], paralogs["score"][0]
        paragraphs.append(
            "The column partner is each paralog's chance of being the one, if any is. "
            f"A score is the chance of redundancy among pairs like the labelled ones, {share:.0%} "
            f"of which are redundant. If 1 ordinary pair in {1 / _ORDINARY_SHARE:.0f} is, a "
            f"score of {best_score:.2f} means "
            f"{at_base_rate(best_score, share, _ORDINARY_SHARE):.0%}."
        )
    table = in_words(answers, paralogs, "redundant").rename({"gene": "paralog"})
    return Answer(title, [*paragraphs, *accuracy_sentences(answers)], {"Paralogs": table})


def _advice(name: str, partners: pl.DataFrame) -> str:
    if partners.is_empty():
        return f"Every paralog of {name} is known not to be redundant with it."
    names = " and ".join(", ".join(partners["gene"]).rsplit(", ", 1))
    if partners["label"][0] == 1:
        return f"Knock out {names} with {name}. The pair is known to be redundant."
    which = "this one" if partners.height == 1 else "among these"
    chance = (
        f"If a paralog backs it up, it is {which} with a chance of {partners[PARTNER].sum():.0%}."
    )
    if (partners["call"] == 1).any():
        return f"Knock out {names} with {name}. {chance}"
    doubt = f"The likeliest backup of {name} is not called redundant with it."
    return f"{doubt} To try anyway, knock out {names}. {chance}"
