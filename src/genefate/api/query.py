"""`genefate query`."""

from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from os import PathLike

from genefate.formats.tabular import read_table
from genefate.genome.ids import UNKNOWN
from genefate.report.answer import Answer
from genefate.report.gene_answer import scored_gene, unknown_gene
from genefate.report.paralog_answer import paralog_answer
from genefate.run.errors import AnyPath, InputError
from genefate.run.results import Results
from genefate.studies.answers import Answers

MOST_NAMES = 50_000

_GENE_ANSWERS: dict[str, Callable[[Answers, int], Answer]] = {
    "redundancy": paralog_answer,
    "essentiality": partial(scored_gene, "genes", "essential"),
    "metabolism": partial(scored_gene, "enzymes", "specialised"),
}


def query(name: str, results: AnyPath | Results) -> Answer:
    """One gene's scores and their reasons, or one family's partners, from a results folder.

    A gene goes by any of its ids or symbols. One that is not in the genome gets that as its
    answer, with near matches.
    """
    return query_many([name], results)[0]


def query_many(names: Iterable[str] | AnyPath, results: AnyPath | Results) -> list[Answer]:
    """As `query`, for several names, or for those in the first column of a file."""
    if isinstance(names, str | PathLike):
        names = filter(None, read_table(names).text(0))
    names = list(names)
    if len(names) > MOST_NAMES:
        raise InputError(
            f"{len(names):,} names are over the limit of {MOST_NAMES:,}", "Use the results' tables"
        )
    results = results if isinstance(results, Results) else Results.open(results)
    if results.summary["command"] == "coevolution":
        family_answer = import_module("genefate.report.family_answer").family_answer
        return [family_answer(results, name) for name in names]
    studies = [Answers(study) for study in _studies(results)]
    return [_gene_answer(studies, name) for name in names]


def _studies(results: Results) -> list[Results]:
    if results.summary["command"] == "demo":
        return [Results.open(results.folder / name) for name in _GENE_ANSWERS]
    if results.summary.get("study") in _GENE_ANSWERS:
        return [results]
    raise InputError(
        f"these are the results of `genefate {results.summary['command']}`, which has no query",
        f"Give a folder written by {', '.join(_GENE_ANSWERS)} or coevolution",
        path=results.folder,
    )


def _gene_answer(studies: list[Answers], name: str) -> Answer:
    parts = [
        _GENE_ANSWERS[study.results.summary["study"]](study, gene)
        for study in studies
        if (gene := study.find(name)) != UNKNOWN
    ]
    if not parts:
        return unknown_gene(studies[0], name)
    paragraphs = dict.fromkeys(paragraph for part in parts for paragraph in part.paragraphs)
    tables = {title: table for part in parts for title, table in part.tables.items()}
    return Answer(parts[0].title, list(paragraphs), tables)
