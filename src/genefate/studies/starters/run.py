"""Scoring a genome with a starter model, adapted to its labels if it has any."""

from contextlib import suppress

import numpy as np
import polars as pl
from scipy.special import expit

from genefate.genome.ids import UNKNOWN
from genefate.learn.importance import typical_values
from genefate.learn.reasons import main_reasons, topic_numbers
from genefate.run.errors import InputError
from genefate.run.results import Draft
from genefate.studies.answers import NONE, Scores
from genefate.studies.groups import fold_groups
from genefate.studies.labels import Labels
from genefate.studies.scoring import write_scores
from genefate.studies.starters.accuracy import accuracy
from genefate.studies.starters.adapting import correction, group_folds
from genefate.studies.starters.starter import Starter
from genefate.studies.study import describe_genome


def run_starter(draft: Draft, starter: Starter, labels: Labels | None, seed: int) -> Scores:
    subject, verdict, question = starter.subject, starter.verdict, starter.design.question
    genome, candidates = subject.genome, subject.candidates
    draft.summary["starter"] = starter.card()
    effects, intercepts = (
        verdict.slope * verdict.effects,
        np.full(len(candidates), verdict.intercept),
    )
    known = np.full(len(candidates), NONE, np.int8)
    threshold = verdict.slope * verdict.threshold
    if labels is not None:
        labels = labels.without(
            genome, candidates.rows_of(labels.genes) == UNKNOWN, question.not_candidate
        )
        if not len(labels):
            raise labels.error(InputError("no labelled rows are left", "Add some, or give none"))
        rows, groups = candidates.rows_of(labels.genes), fold_groups(genome, labels, starter.jobs)
        known[rows], folds = labels.values, group_folds(groups, seed)
        effects, intercepts = adapted(starter, rows, labels.values, folds)
    merit = effects.sum(axis=1, dtype=np.float64)
    calls = merit >= threshold
    values = np.hstack([candidates.features.values(candidates.genes), verdict.opinions])
    typical = typical_values(values[subject.reference])
    reasons = main_reasons(effects, values, calls, typical, topic_numbers(verdict.features))
    reach = np.max([twin.reach for twin in starter.twins], axis=0).tolist()
    has_call = subject.described & candidates.within(reach)
    scores = Scores(
        expit(intercepts + merit), np.where(has_call, calls, NONE).astype(np.int8), known, reasons
    )
    write_scores(
        draft, question, genome, candidates, scores, [one.name for one in verdict.features]
    )
    draft.write_table("importance", _importance(starter, effects, values))
    if labels is not None:
        heldout = question.ids(genome, labels.genes).with_columns(
            label=labels.values, repeat=1, fold=folds, score=scores.scores[rows].round(5)
        )
        draft.write_table("heldout", heldout)
        draft.write_table("analyses/set_aside", labels.set_aside.sort("line"))
        draft.add_inputs([labels.path])
        own = draft.summary["starter"]["adapted"] = {
            "rows": len(rows),
            "positives": int(labels.values.sum()),
        }
        # Too few of a class, or too few families, give no accuracy.
        with suppress(InputError):
            draft.summary["metrics"] = accuracy(
                labels.values, scores.scores[rows], calls[rows], groups, seed
            )
            own["auroc_before"] = accuracy(
                labels.values, verdict.scores[rows], calls[rows], groups, seed
            )["auroc"]
    describe_genome(draft, genome)
    return scores


def adapted(
    starter: Starter, rows: np.ndarray, labels: np.ndarray, folds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Every row's effects and intercept, in log odds. A labelled row's never saw its fold."""
    verdict = starter.verdict
    columns = np.hstack([starter.subject.standard, np.nan_to_num(verdict.opinions)])
    odds = verdict.intercept + verdict.slope * verdict.merit[rows]
    effects, intercepts = np.empty_like(columns), np.empty(len(columns))
    parts = [(rows[folds == fold], folds != fold) for fold in np.unique(folds)]
    for scored, known in [(np.arange(len(columns)), np.ones(len(rows), bool)), *parts]:
        shift, weights = correction(odds[known], columns[rows[known]], labels[known])
        effects[scored] = verdict.slope * verdict.effects[scored] + columns[scored] * weights
        intercepts[scored] = verdict.intercept + shift
    return effects, intercepts


def _importance(starter: Starter, effects: np.ndarray, values: np.ndarray) -> pl.DataFrame:
    reference, features = starter.subject.reference, starter.verdict.features
    effects, values = effects[reference], values[reference]
    sizes = np.abs(effects).mean(axis=0, dtype=np.float64)
    is_high = values > np.ma.median(np.ma.masked_invalid(values), axis=0).filled(np.nan)
    signs = np.sign(((effects - effects.mean(axis=0)) * is_high).sum(axis=0))
    table = {
        "feature": [feature.name for feature in features],
        "category": [feature.category for feature in features],
        "importance": (sizes / sizes.sum()).round(4),
        "sign": signs.astype(int),
    }
    return pl.DataFrame(table).sort("importance", descending=True, maintain_order=True)
