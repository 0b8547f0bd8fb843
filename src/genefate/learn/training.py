"""Cross-validating a recipe on a task, and fitting its final model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from genefate.learn import evaluation, importance, protocols, screening
from genefate.learn.evaluation import Scored
from genefate.learn.familiarity import fit_familiarity
from genefate.learn.fitting import Fit
from genefate.learn.fold_data import training_sample
from genefate.learn.fold_work import Explained, explain_split, over_splits, score_split
from genefate.learn.folds import Split, count_split_groups, outer_splits, random_share
from genefate.learn.model import Model
from genefate.learn.reasons import Reasons
from genefate.learn.recipe import Recipe, load_recipe
from genefate.learn.task import Task, check_enough
from genefate.run.errors import AnyPath, InputError
from genefate.run.seeds import random_stream

# Past either, one repeat of the folds measures accuracy well enough.
_MOST_ROWS_REPEATED, _MOST_CELLS_REPEATED = 10_000, 20_000_000


@dataclass(frozen=True)
class Validation:
    """`heldout` has `row`, `label`, `repeat`, `fold` and `score`; `scores` each row's mean.

    Test rows are in no fold: `cross_validate` leaves them NaN, and `train` scores them last.
    """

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
    analyses: dict[str, pl.DataFrame]
    notes: list[str]


def cross_validate(
    task: Task, *, recipe: Recipe | AnyPath | None = None, seed: int = 0, jobs: int | None = None
) -> Validation:
    """Held-out scores and metrics alone, on the folds that `train` uses for the same seed."""
    recipe = load_recipe(recipe)
    _, splits = _plan(task, recipe, seed)
    work = partial(score_split, task, [recipe], seed)
    folds = [own[0] for own in over_splits(task, work, splits, jobs, "Cross-validating")]
    metrics = evaluation.summarise(task, folds, recipe.bootstraps, seed)
    return Validation(_heldout(task, folds), _mean_scores(task, folds), metrics)


def train(
    task: Task, *, recipe: Recipe | AnyPath | None = None, seed: int = 0, jobs: int | None = None
) -> Training:
    """Cross-validate, explain, and fit the final model. `recipe` is a built-in name or a file."""
    recipe = load_recipe(recipe)
    recipes = [recipe, *recipe.variants]
    last, splits = _plan(task, recipe, seed)
    work = partial(explain_split, task, recipes, seed)
    final, *folds = over_splits(task, work, [last, *splits], jobs, "Training")
    assert final.final is not None
    scored, influences = [fold.scored[0] for fold in folds], [fold.influences[0] for fold in folds]
    model = _model(task, final.final, last.training, importance.shares(influences), seed)
    metrics = evaluation.summarise(task, scored, recipe.bootstraps, seed)
    metrics |= {"threshold": model.threshold, "best_single_feature": _best_feature(task, folds)}
    features, odd = task.all_features, screening.odd_columns(task, seed)
    analyses = {
        "category_importance": importance.category_importance(features, influences),
        "odd_columns": odd,
        "tuning": pl.DataFrame(final.final.tuning if len(final.final.tuning) > 1 else []),
        "members": pl.DataFrame(
            {"member": name, "weight": round(share, 4)} for name, share in final.shares.items()
        ),
    }
    if len(last.heldout):
        metrics["test"] = evaluation.summarise(task, final.scored[:1], recipe.bootstraps, seed)
        analyses["test"] = _heldout(task, final.scored[:1]).drop("repeat", "fold")
    if recipe.compare:
        analyses["comparison"] = protocols.comparison(task, recipes, folds, seed)
        analyses["agreed_ranks"] = protocols.agreed_ranks(task, folds, analyses["comparison"])
    subsampled = partial(protocols.subsampled, task, rows=last.training, seed=seed, jobs=jobs)
    if shares := recipe.learning_curve:
        analyses["learning_curve"] = subsampled(recipes, shares=shares, draws=recipe.curve_draws)
    if recipe.refits:
        analyses["refits"] = subsampled([recipe], shares=[0.9], draws=recipe.refits)
    if recipe.sensitivity:
        dropped = protocols.sensitivity(task, recipe, splits, folds, seed=seed, jobs=jobs)
        analyses["sensitivity"] = dropped
    calls, reasons = _calls_and_reasons([*folds, final])
    return Training(
        heldout=_heldout(task, scored),
        scores=_mean_scores(task, [*scored, final.scored[0]]),
        metrics=metrics,
        model=model,
        calls=calls,
        reasons=reasons,
        importance=importance.feature_importance(features, influences),
        analyses={name: table for name, table in analyses.items() if table.height},
        notes=[*screening.column_notes(odd, "likely leak"), *_design_notes(task, last, metrics)],
    )


def _plan(task: Task, recipe: Recipe, seed: int) -> tuple[Split, list[Split]]:
    """The final model's split, which holds out only the test rows, and the folds."""
    rows = np.arange(len(task))
    if not task.all_features:
        raise InputError("there are no features to learn from", "Give at least one")
    is_test = np.zeros(len(task), bool) if task.test_rows is None else task.test_rows
    if recipe.test_share and task.test_rows is None and task.folds is None:
        is_test = random_share(task, rows, recipe.test_share, random_stream(seed, "test"))
    kept = rows[~is_test]
    try:
        check_enough(task.labels[kept], task.groups[kept], regression=task.regression)
    except InputError as error:
        problem = f"with {is_test.sum():,} test rows set aside, {error.problem}"
        raise InputError(problem, "Set fewer aside, or add labelled rows") from error
    is_large = len(task) > _MOST_ROWS_REPEATED or task.features.values.size > _MOST_CELLS_REPEATED
    splits = outer_splits(task, kept, recipe.folds, recipe.repeats or (1 if is_large else 3), seed)
    return Split(0, 0, kept, rows[is_test]), splits


def _model(task: Task, fit: Fit, rows: np.ndarray, shares: np.ndarray, seed: int) -> Model:
    sample = training_sample(task, rows, seed)
    used = np.isin(np.arange(len(shares)), fit.scorer.preparation.sources)
    random = random_stream(seed, "familiar")
    familiarity = fit_familiarity(sample.rows, sample.groups, (shares + 1e-12) * used, random)
    return Model(task.all_features, fit.scorer, importance.typical_values(sample.rows), familiarity)


def _heldout(task: Task, folds: Sequence[Scored]) -> pl.DataFrame:
    labels = task.labels if task.regression else task.labels.astype(np.int64)
    tables = (
        pl.DataFrame({"row": fold.rows, "label": labels[fold.rows]}).with_columns(
            repeat=fold.repeat, fold=fold.fold, score=fold.scores
        )
        for fold in folds
    )
    return pl.concat(tables).sort("repeat", "row")


def _mean_scores(task: Task, folds: Sequence[Scored]) -> np.ndarray:
    rows = np.concatenate([fold.rows for fold in folds])
    totals = np.bincount(rows, np.concatenate([fold.scores for fold in folds]), len(task))
    counts = np.bincount(rows, minlength=len(task))
    return totals / np.where(counts, counts, np.nan)


def _calls_and_reasons(folds: Sequence[Explained]) -> tuple[np.ndarray, Reasons]:
    """A row's call is by its mean lead over its folds' thresholds; a fold that agrees says why."""
    rows = np.concatenate([fold.scored[0].rows for fold in folds])
    leads = np.concatenate([fold.scored[0].scores - fold.scored[0].threshold for fold in folds])
    calls = np.bincount(rows, leads) >= 0
    order = np.lexsort(((leads >= 0) != calls[rows], rows))
    chosen = order[np.unique(rows[order], return_index=True)[1]]
    return calls, Reasons.join([fold.reasons for fold in folds])[chosen]


def _best_feature(task: Task, folds: Sequence[Explained]) -> dict[str, Any]:
    usual = Counter(fold.best_feature for fold in folds).most_common(1)[0][0]
    metrics = evaluation.plain_metrics(task, [fold.best_feature_scored for fold in folds])
    # A feature is not on the label's scale, so only its ordering can be judged.
    ordering = {key: value for key, value in metrics.items() if key not in ("r_squared", "rmse")}
    return {"feature": task.all_features[usual].name} | ordering


def _design_notes(task: Task, last: Split, metrics: dict[str, Any]) -> list[str]:
    notes = []
    if task.folds is not None and (split := count_split_groups(task.groups, task.folds)):
        notes.append(
            f"The given folds split {split:,} of the groups. Related rows on both sides of a fold "
            "make the accuracy look better than it will be on new groups."
        )
    if shared := len(np.intersect1d(task.groups[last.training], task.groups[last.heldout])):
        notes.append(
            f"The test rows share {shared:,} groups with training rows, which flatters the test."
        )
    metric = evaluation.main_metric(task)
    if metrics[f"{metric}_interval"][0] <= metrics["chance"][metric]:
        notes.append(
            "The model is not clearly better than chance on held-out rows, so do not act on its "
            "scores. More labels, or other features, may help."
        )
    return notes
