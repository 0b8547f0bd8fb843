"""`genefate query`."""

from collections.abc import Callable
from importlib import import_module

from genefate.genome.ids import UNKNOWN
from genefate.report.answer import Answer
from genefate.report.gene_answer import unknown_gene
from genefate.report.paralog_answer import paralog_answer
from genefate.run.errors import AnyPath, InputError
from genefate.run.results import Results
from genefate.studies.answers import Answers

_GENE_ANSWERS: dict[str, Callable[[Answers, int], Answer]] = {"redundancy": paralog_answer}


def query(name: str, results: AnyPath | Results) -> Answer:
    """One gene's scores and their reasons, or one family's partners, from a results folder.

    A gene goes by any of its ids or symbols. One that is not in the genome gets that as its
    answer, with near matches.
    """
    results = results if isinstance(results, Results) else Results.open(results)
    if results.summary["command"] == "coevolution":
        return import_module("genefate.report.family_answer").family_answer(results, name)
    if results.summary.get("study") not in _GENE_ANSWERS:
        raise InputError(
            f"these are the results of `genefate {results.summary['command']}`, which has no query",
            f"Give a folder written by {', '.join(_GENE_ANSWERS)} or coevolution",
            path=results.folder,
        )
    answers = Answers(results)
    gene = answers.find(name)
    if gene == UNKNOWN:
        return unknown_gene(answers, name)
    return _GENE_ANSWERS[results.summary["study"]](answers, gene)
