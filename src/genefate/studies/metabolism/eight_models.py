"""Moore's eight models, on held-out folds. Only training rows are ever filtered."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from genefate.learn.evaluation import Scored, summarise
from genefate.learn.fold_work import over_splits, score_split
from genefate.learn.folds import Split, can_learn_from, outer_splits
from genefate.learn.recipe import Recipe
from genefate.learn.task import Task
from genefate.run.errors import InputError
from genefate.run.seeds import random_stream
from genefate.stats.metrics import call_metrics
from genefate.studies.study import Study
from genefate.studies.transfer.portable import portable_task
from genefate.studies.transfer.run import Loan
from genefate.studies.transfer.shared import plain_name

_OWN, _CURATED, _FILTERED = "own", "own, corrected", "own, less those that model 3 contradicts"


@dataclass(frozen=True)
class Curated:
    """The study with its labels corrected, and the genes that the curated list has."""

    study: Study
    genes: np.ndarray


@dataclass(frozen=True)
class _Model:
    number: int
    labels: str
    features: str
    task: Task
    dropped: np.ndarray | None = None
    ready: Scored | None = None  # scores of all rows, for a model that learns nothing here


def eight_models(
    study: Study,
    curated: Curated | None,
    loan: Loan | None,
    recipe: Recipe,
    seed: int,
    jobs: int | None,
) -> pl.DataFrame:
    """Models 2 and 8 need the `curated` study, and 3 to 8 a loan from another species."""
    rows = []
    for model in sorted(_models(study, curated, loan, seed), key=lambda model: model.number):
        task = model.task
        splits = outer_splits(task, np.arange(len(task)), recipe.folds, recipe.repeats or 1, seed)
        work = partial(_score, model, recipe, seed)
        folds = over_splits(task, work, splits, jobs, f"Model {model.number}")
        metrics = summarise(task, folds, recipe.bootstraps, seed)
        rows.append(
            {
                "model": model.number,
                "labels": model.labels,
                "features": model.features,
                "dropped_from_training": 0 if model.dropped is None else int(model.dropped.sum()),
                "auroc": metrics["auroc"],
                "auroc_low": metrics["auroc_interval"][0],
                "auroc_high": metrics["auroc_interval"][1],
                "average_precision": metrics["average_precision"],
                "f1_on_all_test_genes": metrics["f1"],
                "f1_on_kept_test_genes": _f1_of_kept(model, folds),
            }
        )
    return pl.DataFrame(rows).with_columns(pl.col(pl.Float64).round(4)).fill_nan(None)


def _models(
    study: Study, curated: Curated | None, loan: Loan | None, seed: int
) -> Iterator[_Model]:
    yield _Model(1, _OWN, "all", study.task)
    if curated is not None:
        yield _Model(2, _CURATED, "all", curated.study.task)
    if loan is None:
        return
    source = _from_source(study, loan)
    shared = portable_task(study, set(map(plain_name, loan.task.features.features)))
    contradicted = _contradicted(study, source)
    at_random = random_stream(seed, "control").permutation(contradicted)
    yield _Model(3, "the source's", "shared", shared, ready=source)
    yield _Model(4, _OWN, "shared", shared)
    yield _Model(5, _FILTERED, "shared", shared, contradicted)
    yield _Model(6, "own, less as many at random", "shared", shared, at_random)
    yield _Model(7, _FILTERED, "all", study.task, contradicted)
    if curated is not None:
        # A curated label stands, whatever model 3 says of it.
        doubted = _contradicted(curated.study, _from_source(curated.study, loan))
        doubted &= ~np.isin(curated.study.labels.genes[:, 0], curated.genes)
        yield _Model(8, f"{_FILTERED}, corrected", "all", curated.study.task, doubted)


def _from_source(study: Study, loan: Loan) -> Scored:
    portable = loan.portable
    rows = portable.candidates.rows_of(study.labels.genes)
    scores = portable.scores(rows, portable.normalised.values(rows))
    return Scored(0, 0, np.arange(len(rows)), scores, portable.model.threshold)


def _contradicted(study: Study, source: Scored) -> np.ndarray:
    return (source.scores >= source.threshold) != study.task.labels


def _score(model: _Model, recipe: Recipe, seed: int, split: Split) -> Scored:
    if (ready := model.ready) is not None:
        scores = ready.scores[split.heldout]
        return Scored(split.repeat, split.fold, split.heldout, scores, ready.threshold)
    if model.dropped is not None:
        split = replace(split, training=split.training[~model.dropped[split.training]])
        if not can_learn_from(model.task.labels[split.training]):
            problem = f"model {model.number} has one class left, as model 3 contradicts the other"
            raise InputError(problem, "Borrow from a closer species, or use the default recipe")
    return score_split(model.task, [recipe], seed, split)[0]


def _f1_of_kept(model: _Model, folds: list[Scored]) -> float:
    """The paper's figure, for which the dropped genes leave the test rows too."""
    if model.dropped is None:
        return np.nan
    rows = np.concatenate([fold.rows for fold in folds])
    calls = np.concatenate([fold.scores >= fold.threshold for fold in folds])
    kept = ~model.dropped[rows]
    return call_metrics(model.task.labels[rows[kept]], calls[kept])["f1"]
