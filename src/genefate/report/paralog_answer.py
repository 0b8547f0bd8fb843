"""One gene's paralogs, and which to knock out with it."""

import polars as pl

from genefate.report.answer import Answer
from genefate.report.gene_answer import accuracy_sentences, gene_title, in_words
from genefate.studies.answers import Answers
from genefate.studies.base_rates import at_base_rate
from genefate.studies.redundancy.planning import close_links, knockout_partners

_ORDINARY_SHARE = 0.05


def paralog_answer(answers: Answers, gene: int) -> Answer:
    name, title = answers.genes[gene], gene_title(answers, gene)
    paralogs = answers.rows(gene)
    if paralogs.is_empty():
        return Answer(title, [f"{name} has no paralog in this genome, so none can back it up."])
    partners = knockout_partners(paralogs)
    untested = paralogs.filter(pl.col("label").is_null())
    if partners:
        known = " The pair is known to be redundant." if (paralogs["label"] == 1).any() else ""
        paragraphs = [f"Knock out {' and '.join(partners)} with {name}.{known}"]
    else:
        partners = untested["gene"].head(1).to_list()
        best = f" The best untested one is {partners[0]}." if partners else ""
        paragraphs = [f"No paralog of {name} is called redundant with it.{best}"]
    paragraphs += [
        f"{link.first} and {link.second} are only {link.bases / 1000:,.0f} kb apart, so a cross "
        "will rarely combine their mutations. Edit both in one line."
        for link in close_links([name, *partners], answers.gene_table)
    ]
    if metrics := answers.results.summary.get("metrics"):
        share, best_score = metrics["positives"] / metrics["rows"], paralogs["score"][0]
        paragraphs.append(
            f"A score is the chance of redundancy among pairs like the labelled ones, {share:.0%} "
            f"of which are redundant. If 1 ordinary pair in {1 / _ORDINARY_SHARE:.0f} is, a "
            f"score of {best_score:.2f} means "
            f"{at_base_rate(best_score, share, _ORDINARY_SHARE):.0%}."
        )
    table = in_words(answers, paralogs, "redundant").rename({"gene": "paralog"})
    return Answer(title, [*paragraphs, *accuracy_sentences(answers)], {"Paralogs": table})
