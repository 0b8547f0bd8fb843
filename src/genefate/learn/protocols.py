"""What a recipe can ask for beyond cross-validation, each as a table."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl
from scipy.stats import rankdata

from genefate.learn import evaluation, importance
from genefate.learn.evaluation import Scored
from genefate.learn.fold_work import Explained, over_splits, score_split
from genefate.learn.folds import Split, can_learn_from, random_share
from genefate.learn.recipe import Recipe
from genefate.learn.task import Task
from genefate.run.seeds import random_stream

_AGREEING_LEARNERS = 3


def variant_names(recipes: Sequence[Recipe]) -> list[str]:
    """The recipe's own model goes by its learner, marked if a variant has that name too."""
    own, others = recipes[0].learner, [recipe.name for recipe in recipes[1:]]
    return [f"{own} (the model)" if own in others else own, *others]


def comparison(
    task: Task, recipes: Sequence[Recipe], folds: Sequence[Explained], seed: int
) -> pl.DataFrame:
    """Each variant's metrics, and its paired difference from the recipe's own model."""
    metric = evaluation.main_metric(task)
    by_recipe = zip(*(fold.scored for fold in folds), strict=True)
    results = [
        evaluation.resampled_metrics(task, own, recipes[0].bootstraps, seed) for own in by_recipe
    ]
    rows = []
    for name, result in zip(variant_names(recipes), results, strict=True):
        difference = result[metric] - results[0][metric]
        row = {"learner": name} | {key: float(figures[0]) for key, figures in result.items()}
        row |= dict(zip(("low", "high"), evaluation.interval(result[metric]), strict=True))
        row["difference"] = float(difference[0])
        bounds = ("difference_low", "difference_high")
        rows.append(row | dict(zip(bounds, evaluation.interval(difference), strict=True)))
    return pl.DataFrame(rows)


def agreed_ranks(task: Task, folds: Sequence[Explained], compared: pl.DataFrame) -> pl.DataFrame:
    """Each feature's rank under every variant, and their median over the best three variants."""
    by_recipe = zip(*(fold.influences for fold in folds), strict=True)
    ranks = np.array([rankdata(-importance.shares(own), "max") for own in by_recipe])
    merit = compared[evaluation.main_metric(task)].to_numpy()
    best = np.argsort(-merit, kind="stable")[:_AGREEING_LEARNERS]
    table = pl.DataFrame(
        {
            "feature": [feature.name for feature in task.all_features],
            "agreed_rank": np.median(ranks[best], axis=0),
            **{
                f"rank in {name}": own for name, own in zip(compared["learner"], ranks, strict=True)
            },
        }
    )
    return table.sort("agreed_rank", maintain_order=True)


def subsampled(
    task: Task,
    recipes: Sequence[Recipe],
    rows: np.ndarray,
    shares: Sequence[float],
    draws: int,
    *,
    seed: int,
    jobs: int | None,
) -> pl.DataFrame:
    """Metrics from training on a random share of the rows' groups and scoring the rest.

    A draw too small to learn from, or to judge by, is left out.
    """
    splits, drawn = [], []
    for share in shares:
        for draw in range(1, draws + 1):
            taken = random_share(task, rows, share, random_stream(seed, "share", str(share), draw))
            if can_learn_from(task.labels[rows[taken]]) and can_learn_from(
                task.labels[rows[~taken]]
            ):
                splits.append(Split(-draw, round(100 * share), rows[taken], rows[~taken]))
                drawn.append({"share": share, "draw": draw, "rows": int(taken.sum())})
    work = partial(score_split, task, recipes, seed)
    return pl.DataFrame(
        {"learner": name} | draw | evaluation.plain_metrics(task, [scored])
        for draw, own in zip(
            drawn, over_splits(task, work, splits, jobs, "Subsampling"), strict=True
        )
        for name, scored in zip(variant_names(recipes), own, strict=True)
    )


def sensitivity(
    task: Task,
    recipe: Recipe,
    splits: Sequence[Split],
    folds: Sequence[Explained],
    *,
    seed: int,
    jobs: int | None,
) -> pl.DataFrame:
    """Chen's drop-one test: how the first repeat's held-out scores change without a feature."""
    shares = importance.shares([fold.influences[0] for fold in folds])
    leading = np.argsort(-shares, kind="stable")[: recipe.sensitivity].tolist()
    first = [split for split in splits if split.repeat == 1]
    full = [fold.scored[0] for fold in folds if fold.scored[0].repeat == 1]

    def without(column: int) -> list[Scored]:
        return [score_split(task, [recipe], seed, split, column)[0] for split in first]

    metric, features = evaluation.main_metric(task), task.all_features
    scores, level = evaluation.pooled_repeats(full)[0].scores, evaluation.plain_metrics(task, full)
    rows = []
    for column, own in zip(
        leading, over_splits(task, without, leading, jobs, "Dropping features"), strict=True
    ):
        with np.errstate(invalid="ignore", divide="ignore"):
            correlation = np.corrcoef(scores, evaluation.pooled_repeats(own)[0].scores)[0, 1]
        change = evaluation.plain_metrics(task, own)[metric] - level[metric]
        rows.append((features[column].name, correlation, change))
    table = pl.DataFrame(rows, ["feature", "correlation", f"{metric}_change"], orient="row")
    return table.sort("correlation", maintain_order=True)
