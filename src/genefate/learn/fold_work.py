"""Fitting and scoring one split, and spreading splits over cores."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from genefate.learn import importance, screening
from genefate.learn.evaluation import Scored
from genefate.learn.fitting import Fit, Fitter
from genefate.learn.fold_data import heldout_values, training_sample
from genefate.learn.folds import Split
from genefate.learn.model import Scorer
from genefate.learn.reasons import Reasons, main_reasons, topic_numbers
from genefate.learn.recipe import Recipe
from genefate.learn.task import Task
from genefate.run.parallel import core_count, parallel_map
from genefate.run.seeds import derived_seed

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each worker holds a prepared copy of its training rows, so a large table gets fewer workers.
_CELLS_AT_ONCE = 450_000_000


@dataclass(frozen=True)
class Explained:
    """A split's outcome for the recipe, then for each variant. Only the final fit is kept."""

    scored: list[Scored]
    influences: list[importance.Influence]
    reasons: Reasons
    best_feature: int
    best_feature_scored: Scored
    shares: dict[str, float]
    final: Fit | None


def over_splits(
    task: Task, work: Callable[[Item], Result], items: Sequence[Item], jobs: int | None, step: str
) -> list[Result]:
    workers = min(core_count(jobs), max(2, _CELLS_AT_ONCE // max(1, task.features.values.size)))
    # Iteration limits are deliberate: held-out rows judge the fit that they give.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return list(parallel_map(work, items, jobs=workers, step=step))


def score_split(
    task: Task, recipes: Sequence[Recipe], seed: int, split: Split, without: int | None = None
) -> list[Scored]:
    """Each recipe's held-out scores, perhaps with one feature withheld."""
    fitter, values = _open(task, seed, split, without)
    scorers = (fitter.fit(recipe).scorer for recipe in recipes)
    return [_scored(split, scorer.score(values), scorer) for scorer in scorers]


def explain_split(task: Task, recipes: Sequence[Recipe], seed: int, split: Split) -> Explained:
    """Repeat 0 is the final fit, which may hold no rows out."""
    fitter, values = _open(task, seed, split)
    typical = importance.typical_values(fitter.raw.rows)
    scored, influences = [], []
    for number, recipe in enumerate(recipes if len(values) else recipes[:1]):
        fitted = fitter.fit(recipe)
        scores, effects = fitted.scorer.explain(values)
        scored.append(_scored(split, scores, fitted.scorer))
        if split.repeat:
            influences.append(importance.influence(effects, values, typical, fitter.raw.categories))
        if number == 0:
            main = fitted
            calls, topics = scores >= fitted.scorer.threshold, topic_numbers(task.all_features)
            reasons = main_reasons(effects, values, calls, typical, topics)
    best, alone = screening.best_single_feature(fitter.raw, values)
    single, final = replace(scored[0], scores=alone), None if split.repeat else main
    return Explained(scored, influences, reasons, best, single, main.shares, final)


def _open(
    task: Task, seed: int, split: Split, without: int | None = None
) -> tuple[Fitter, np.ndarray]:
    sample = training_sample(
        task, split.training, derived_seed(seed, split.repeat, split.fold), without
    )
    return Fitter(sample), heldout_values(task, split.heldout, split.training)


def _scored(split: Split, scores: np.ndarray, scorer: Scorer) -> Scored:
    return Scored(split.repeat, split.fold, split.heldout, scores, scorer.threshold)
