"""Scoring every candidate in blocks, and writing the predictions."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from genefate.genome.genome import Genome
from genefate.learn.model import Assessment, Model
from genefate.learn.reasons import Reasons
from genefate.learn.training import Training
from genefate.run.parallel import blocks, parallel_map
from genefate.run.results import Draft
from genefate.studies.answers import NONE, Scores, write_answers
from genefate.studies.question import Candidates, Question, name_ranks, row_keys

ROWS_WITH_REASONS = 20_000

_CELLS_PER_BLOCK = 2_000_000


def score_candidates(
    candidates: Candidates,
    model: Model,
    columns: np.ndarray,
    jobs: int | None,
    derived: Callable[[np.ndarray], np.ndarray] | None = None,
) -> Scores:
    """`columns` places the model's features among the candidates'; -1 for one that they lack.

    `derived` gives, for some of the candidates' rows, the features that are made from labels.
    """

    def assess(rows: np.ndarray) -> Assessment:
        values = candidates.features.values(candidates.genes[rows]).take(columns, axis=1)
        values[:, columns < 0] = np.nan
        return model.assess(values if derived is None else np.hstack([values, derived(rows)]))

    return score_in_blocks(candidates, assess, jobs)


def score_in_blocks(
    candidates: Candidates, assess: Callable[[np.ndarray], Assessment], jobs: int | None
) -> Scores:
    size = max(256, _CELLS_PER_BLOCK // len(candidates.features.features))
    rows = [np.arange(block.start, block.stop) for block in blocks(len(candidates), size)]
    parts = list(parallel_map(assess, rows, jobs=jobs, step="Scoring"))
    return Scores(
        np.concatenate([part.scores for part in parts]),
        np.concatenate([np.where(part.familiar, part.calls, NONE) for part in parts]).astype(
            np.int8
        ),
        np.full(len(candidates), NONE, np.int8),
        Reasons.join([part.reasons for part in parts]),
    )


def with_heldout(
    scores: Scores, comparable: np.ndarray, rows: np.ndarray, labels: np.ndarray, training: Training
) -> Scores:
    """Labelled rows take their score, call and reasons from models that never saw them."""
    scores.calls[~comparable] = NONE
    scores.scores[rows], scores.calls[rows], scores.labels[rows] = (
        training.scores,
        training.calls,
        labels,
    )
    for name, array in scores.reasons.arrays().items():
        array[rows] = training.reasons.arrays()[name]
    return scores


def write_scores(
    draft: Draft,
    question: Question,
    genome: Genome,
    candidates: Candidates,
    scores: Scores,
    feature_names: Sequence[str],
) -> None:
    """predictions.tsv, best first, and what `query` reads."""
    order = np.lexsort((row_keys(name_ranks(genome)[candidates.genes]), -scores.scores.round(5)))
    calls, labels = scores.calls[order], scores.labels[order]
    with_call = calls != NONE
    leading = (np.arange(len(order)) < ROWS_WITH_REASONS) | (
        with_call & (np.cumsum(with_call) <= ROWS_WITH_REASONS)
    )
    explained = np.flatnonzero(leading | (labels != NONE))
    reasons = pl.Series([None], dtype=pl.String).new_from_index(0, len(order))
    predictions = question.ids(genome, candidates.genes[order]).with_columns(
        score=scores.scores[order].round(5),
        call=pl.Series(calls).replace(NONE, None),
        label=pl.Series(labels).replace(NONE, None),
        reasons=reasons.scatter(explained, scores.reasons[order[explained]].text(feature_names)),
    )
    draft.write_table("predictions", predictions)
    write_answers(
        draft, genome.catalogue, candidates.genes, scores, candidates.details, feature_names
    )
    called = candidates.genes[scores.calls == 1]
    draft.summary["study"] = question.command
    draft.summary["counts"] = {
        "scored": len(candidates),
        "called": len(called),
        "without_call": int((~with_call).sum()),
        "genes_called": len(np.unique(called)),
    }
    draft.write_table("analyses/scores", _histogram(scores))


def _histogram(scores: Scores) -> pl.DataFrame:
    edges = np.linspace(0, 1, 21)
    kinds = {
        "positive": scores.labels == 1,
        "negative": scores.labels == 0,
        "like_the_labelled": (scores.labels == NONE) & (scores.calls != NONE),
        "unlike_the_labelled": scores.calls == NONE,
    }
    counts = {kind: np.histogram(scores.scores[rows], edges)[0] for kind, rows in kinds.items()}
    return pl.DataFrame({"from": edges[:-1].round(2), "to": edges[1:].round(2), **counts})
