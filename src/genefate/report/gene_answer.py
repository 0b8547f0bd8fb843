"""What the answers of all studies share. Imports nothing heavy, as `query` must be quick."""

import polars as pl

from genefate.report.answer import Answer
from genefate.report.starter_card import claim_sentences, distance_sentences, source_sentences
from genefate.studies.answers import Answers


def scored_gene(rows: str, positive: str, answers: Answers, gene: int) -> Answer:
    """The answer of a study that scores single genes."""
    name, title, row = answers.genes[gene], gene_title(answers, gene), answers.rows(gene)
    if row.is_empty():
        return Answer(
            title, [f"{name} is not among the {rows}, so it has no score for being {positive}."]
        )
    score, call = row.select("score", "call").row(0)
    verdict = {1: f"is called {positive}", 0: f"is not called {positive}", None: "gets no call"}
    above, total = answers.count_above(score), answers.results.summary["counts"]["scored"]
    sentence = (
        f"{name} {verdict[call]}. Its score of {score:.2f} ranks {above + 1:,} of {total:,} {rows}."
    )
    table = in_words(answers, row, positive)
    return Answer(
        title,
        [sentence, *accuracy_sentences(answers)],
        {answers.results.summary["study"].capitalize(): table},
    )


def unknown_gene(answers: Answers, name: str) -> Answer:
    genome = answers.results.summary["genome"]["name"]
    if sharing := answers.ids.sharing(name):
        return Answer(
            name, [f"{name} names several genes: {', '.join(sharing)}. Give one of them."]
        )
    near = answers.ids.near(name)
    hint = f" Did you mean {' or '.join(near)}?" if near else ""
    if not answers.ids.aliases[0] and not answers.ids.aliases[1]:
        hint += " To ask by symbol, add a table of symbols to the manifest as aliases."
    return Answer(name, [f"{name} is not a protein-coding gene of {genome}.{hint}"])


def gene_title(answers: Answers, gene: int) -> str:
    name = answers.genes[gene]
    symbol = answers.gene_table.filter(gene=name)["symbol"].first()
    return f"{name} ({symbol!s})" if symbol else name


def in_words(answers: Answers, rows: pl.DataFrame, positive: str) -> pl.DataFrame:
    """Rows of `Answers` for people: with symbols, words for calls, and no empty column."""
    words = {1: positive, 0: f"not {positive}"}
    table = rows.join(
        answers.gene_table.select("gene", "symbol"), on="gene", how="left", maintain_order="left"
    )
    table = table.select("gene", "symbol", pl.exclude("gene", "symbol")).with_columns(
        pl.col("call").replace_strict(words, default="no call", return_dtype=pl.String),
        pl.col("label").replace_strict(words, default=None, return_dtype=pl.String),
    )
    return table.select(column for column in table if column.count()).rename(
        {"label": "known"}, strict=False
    )


def accuracy_sentences(answers: Answers) -> list[str]:
    summary = answers.results.summary
    sentences = ["This genome is simulated."] if summary["genome"]["simulated"] else []
    if "starter" in summary:
        parts = (source_sentences, claim_sentences, distance_sentences)
        sentences.append(" ".join(sentence for part in parts for sentence in part(summary)))
    elif metrics := summary.get("metrics"):
        low, high = metrics["auroc_interval"]
        sentences.append(
            f"On held-out families the model's AUROC is {metrics['auroc']:.2f} ({low:.2f} to "
            f"{high:.2f}); chance is 0.50. Known rows carry held-out scores, and rows unlike the "
            "labelled ones get no call."
        )
    else:
        sentences.append("No labels were given for this genome, so no accuracy was measured on it.")
    return sentences
