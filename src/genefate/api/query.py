"""`genefate query`."""

import re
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
from genefate.studies.starters.ready import ReadyAnswers
from genefate.studies.starters.shipped import READY

MOST_NAMES = 50_000

_HEADING = re.compile(
    r"(?i)#? *(gene|locus|loci|family|id|name|symbol)s?([ _.]?(ids?|names?|symbols?|a|1))?"
)
_GENE_ANSWERS: dict[str, Callable[[Answers, int], Answer]] = {
    "redundancy": paralog_answer,
    "essentiality": partial(scored_gene, "genes", "essential"),
    "metabolism": partial(scored_gene, "enzymes", "specialised"),
}


def query(name: str, results: AnyPath | Results | None = None) -> Answer:
    """One gene's scores and their reasons, or one family's partners, from a results folder.

    A gene goes by any of its ids or symbols. One that is not in the genome gets that as its
    answer, with near matches. Without `results`, the ready answers for Arabidopsis are used.
    """
    return query_many([name], results)[0]


def query_many(
    names: Iterable[str] | AnyPath, results: AnyPath | Results | None = None
) -> list[Answer]:
    """As `query`, for several names, or for those in the first column of a file."""
    if isinstance(names, str | PathLike):
        names = _listed_names(names)
    names = list(names)
    if len(names) > MOST_NAMES:
        raise InputError(
            f"{len(names):,} names are over the limit of {MOST_NAMES:,}", "Use the results' tables"
        )
    if results is None:
        ready: list[Answers] = [ReadyAnswers(Results.open(READY / name)) for name in _GENE_ANSWERS]
        return [_ready_answer(ready, name) for name in names]
    results = results if isinstance(results, Results) else Results.open(results)
    if results.summary["command"] == "coevolution":
        family_answer = import_module("genefate.report.family_answer").family_answer
        return [family_answer(results, name) for name in names]
    studies = [Answers(study) for study in _studies(results)]
    return [_gene_answer(studies, name) for name in names]


def _listed_names(path: AnyPath) -> list[str]:
    """The first column without its heading, or all of a single line."""
    table = read_table(path, header=False)
    columns = range(len(table.names) if len(table) == 1 else 1)
    names = [name for column in columns for name in table.text(column) if name]
    return names[1:] if names and _HEADING.fullmatch(names[0]) else names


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


def _ready_answer(studies: list[Answers], name: str) -> Answer:
    if (gene := studies[0].find(name)) == UNKNOWN:
        near = studies[0].ids.near(name)
        text = (
            f"{name} is not a protein-coding locus of Arabidopsis thaliana, such as AT1G01610."
            + (f" Did you mean {' or '.join(near)}?" if near else "")
            + " For a symbol or another species, give a results folder after the gene."
        )
        return Answer(name, [text])
    paragraphs, parts = [], []
    for study in studies:
        summary = study.results.summary
        part = _GENE_ANSWERS[summary["study"]](study, study.find(name))
        credit = [f"Learned from {summary['labels']}."] if part.tables else []
        paragraphs.append(
            " ".join([f"{summary['study'].capitalize()}:", *part.paragraphs, *credit])
        )
        parts.append(part)
    tables = {title: table for part in parts for title, table in part.tables.items()}
    return Answer(
        f"{studies[0].genes[gene]}, from the ready answers for Arabidopsis", paragraphs, tables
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
