"""What the answers of all studies share. Imports nothing heavy, as `query` must be quick."""

import polars as pl

from genefate.report.answer import Answer
from genefate.studies.answers import Answers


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
    if metrics := summary.get("metrics"):
        low, high = metrics["auroc_interval"]
        sentences.append(
            f"On held-out families the model's AUROC is {metrics['auroc']:.2f} ({low:.2f} to "
            f"{high:.2f}); chance is 0.50. Known rows carry held-out scores, and rows unlike the "
            "labelled ones get no call."
        )
    return sentences
