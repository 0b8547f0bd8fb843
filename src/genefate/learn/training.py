"""Cross-validating a recipe on a task, and fitting its final model."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from genefate.learn import evaluation, importance, screening
from genefate.learn.evaluation import Scored
from genefate.learn.familiarity import fit_familiarity
from genefate.learn.fitting import Fit, fit
from genefate.learn.fold_data import heldout_values, training_sample
from genefate.learn.folds import Split, count_split_groups, outer_splits
from genefate.learn.model import Model
from genefate.learn.reasons import Reasons, main_reasons
from genefate.learn.recipe import Recipe, load_recipe
from genefate.learn.task import Task
from genefate.run.parallel import parallel_map
from genefate.run.seeds import derived_seed, random_stream


@dataclass(frozen=True)
class Validation:
    """`heldout` has `row`, `label`, `repeat`, `fold` and `score`; `scores` each row's mean."""

    heldout: pl.DataFrame
    scores: np.ndarray
    metrics: dict[str, Any]


@dataclass(frozen=True)
class Training(Validation):
    """`scores`, `calls` and `reasons` come, for each row, from models that never saw its label."""

    model: Model
    calls: np.ndarray
    reasons: Reasons
    importance: pl.DataFrame
    analyses: dict[str, pl.DataFrame] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def cross_validate(
    task: Task, *, recipe: Recipe | str | None = None, seed: int = 0, jobs: int | None = None
) -> Validation:
    """Held-out scores and metrics alone, on the folds that `train` uses for the same seed."""
    recipe = load_recipe(recipe)
    splits = _splits(task, recipe, seed)
    work = partial(_score_fold, task, recipe, seed)
    folds = list(parallel_map(work, splits, jobs=jobs, step="Cross-validating"))
    return _validation(task, folds, recipe, seed)


def train(
    task: Task, *, recipe: Recipe | str | None = None, seed: int = 0, jobs: int | None = None
) -> Training:
    recipe = load_recipe(recipe)
    splits = _splits(task, recipe, seed)
    everything = np.arange(len(task))
    work = partial(_explain_fold, task, recipe, seed)
    last = Split(0, 0, everything, everything[:5])
    final, *folds = parallel_map(work, [last, *splits], jobs=jobs, step="Training")
    validation = _validation(task, [fold.scored for fold in folds], recipe, seed)
    features = task.all_features
    influences = [fold.influence for fold in folds]
    values = training_sample(task, everything, seed).rows
    familiarity = fit_familiarity(
        values, task.groups, importance.shares(influences), random_stream(seed, "familiar")
    )
    model = Model(features, final.fit.scorer, importance.typical_values(values), familiarity)
    single = [replace(fold.scored, scores=fold.single_scores) for fold in folds]
    resampled = evaluation.resampled_metrics(task, single, 0, seed)
    usual = Counter(fold.single for fold in folds).most_common(1)[0][0]
    best = {"feature": features[usual].name} | {k: float(v[0]) for k, v in resampled.items()}
    metrics = validation.metrics | {"threshold": model.threshold, "best_single_feature": best}
    rows = np.concatenate([fold.scored.rows for fold in folds])
    margins = np.concatenate([fold.scored.scores - fold.scored.threshold for fold in folds])
    calls = np.bincount(rows, margins) >= 0
    order = np.lexsort(((margins >= 0) != calls[rows], rows))
    chosen = order[np.unique(rows[order], return_index=True)[1]]
    odd = screening.odd_columns(task, seed)
    notes = screening.column_notes(odd)
    if task.folds is not None and (split := count_split_groups(task.groups, task.folds)):
        notes.append(f"The given folds split {split:,} groups, which flatters the accuracy.")
    return Training(
        validation.heldout,
        validation.scores,
        metrics,
        model,
        calls,
        Reasons.join([fold.reasons for fold in folds])[chosen],
        importance.feature_importance(features, influences),
        {
            "category_importance": importance.category_importance(features, influences),
            "odd_columns": odd,
        },
        notes,
    )


@dataclass(frozen=True)
class _Explained:
    scored: Scored
    fit: Fit
    reasons: Reasons
    influence: importance.Influence
    single: int
    single_scores: np.ndarray


def _splits(task: Task, recipe: Recipe, seed: int) -> list[Split]:
    return outer_splits(task, np.arange(len(task)), recipe.folds, recipe.repeats or 3, seed)


def _score_fold(task: Task, recipe: Recipe, seed: int, split: Split) -> Scored:
    sample = training_sample(task, split.training, derived_seed(seed, split.repeat, split.fold))
    scorer = fit(sample, recipe).scorer
    scores = scorer.score(heldout_values(task, split.heldout, split.training))
    return Scored(split.repeat, split.fold, split.heldout, scores, scorer.threshold)


def _explain_fold(task: Task, recipe: Recipe, seed: int, split: Split) -> _Explained:
    sample = training_sample(task, split.training, derived_seed(seed, split.repeat, split.fold))
    fitted = fit(sample, recipe)
    values = heldout_values(task, split.heldout, split.training)
    scores, effects = fitted.scorer.explain(values)
    typical, threshold = importance.typical_values(sample.rows), fitted.scorer.threshold
    return _Explained(
        Scored(split.repeat, split.fold, split.heldout, scores, threshold),
        fitted,
        main_reasons(effects, values, scores >= threshold, typical),
        importance.influence(effects, values, typical, sample.categories),
        *screening.best_single_feature(sample, values),
    )


def _validation(task: Task, folds: list[Scored], recipe: Recipe, seed: int) -> Validation:
    heldout = pl.concat(
        pl.DataFrame(
            {"row": fold.rows, "label": task.labels[fold.rows].astype(np.int64)}
        ).with_columns(repeat=fold.repeat, fold=fold.fold, score=fold.scores)
        for fold in folds
    ).sort("repeat", "row")
    rows = heldout["row"].to_numpy()
    scores = np.bincount(rows, heldout["score"].to_numpy()) / np.bincount(rows)
    resampled = evaluation.resampled_metrics(task, folds, recipe.bootstraps, seed)
    return Validation(heldout, scores, evaluation.summarise(task, folds, resampled))
