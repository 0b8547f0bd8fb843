"""The features, comparisons and error analyses of Cusack and others 2021."""

from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import polars as pl
from sklearn.decomposition import PCA

from genefate.features.coexpression import same_cluster
from genefate.features.genes import COMMON_EVIDENCE
from genefate.features.pairs import RULES
from genefate.learn.feature_tests import two_class_tests
from genefate.learn.fold_work import over_splits, score_split
from genefate.learn.folds import Split, outer_splits
from genefate.learn.recipe import Recipe
from genefate.learn.task import FEWEST_PER_CLASS
from genefate.learn.training import Training
from genefate.stats.metrics import auroc
from genefate.studies.labels import NO_LABEL
from genefate.studies.redundancy.definitions import built_in_definitions
from genefate.studies.redundancy.phenotypes import Trios
from genefate.studies.redundancy.question import REDUNDANCY, paralog_pairs
from genefate.studies.study import Study, prepare_study

RECIPE, DEFINITION = "cusack2021", "RD9"
# Its models record this, as they need its features.
STUDY = "redundancy by cusack2021"
CUSACK = replace(
    REDUNDANCY,
    candidates=partial(paralog_pairs, kinds=(*COMMON_EVIDENCE, same_cluster), rules=tuple(RULES)),
)

_FOLDS = 5
_LEADING = 200


def with_combinations(recipe: Recipe) -> Recipe:
    """The paper's 24 combinations of selector, size and transform, beside the recipe's own."""
    choices = product(("random_forest", "elastic_net"), (50, 100, 200, 500), ("NT", "MT", "BT"))
    compare = [
        {
            "name": f"{selector} {size} {mode}",
            "selector": selector,
            "sizes": [size],
            "transforms": mode,
        }
        for selector, size, mode in choices
        if (selector, (size,), mode) != (recipe.selector, recipe.sizes, recipe.transforms)
    ]
    return recipe if recipe.compare else recipe.changed({"compare": compare})


def across_definitions(
    study: Study, trios: Trios, recipe: Recipe, *, seed: int, jobs: int | None
) -> pl.DataFrame:
    """AUROC from training on each definition and testing on each, always on other families."""
    genome, definitions = study.genome, built_in_definitions()
    del definitions["default"]
    widest = prepare_study(
        study.question, genome, trios.labels(genome, definitions[DEFINITION]), jobs
    )
    task, usable = widest.task, {}
    for name, definition in definitions.items():
        inside = np.isin(
            widest.rows, widest.candidates.rows_of(trios.labels(genome, definition).genes)
        )
        usable[name] = np.where(inside, task.labels, NO_LABEL)
    sizes = {name: int((labels == 1).sum()) for name, labels in usable.items()}
    tested = [
        name
        for name, labels in usable.items()
        if len(np.unique(task.groups[labels == 1])) >= 2 * FEWEST_PER_CLASS
    ]
    folds = outer_splits(task, np.arange(len(task)), _FOLDS, 1, seed)
    splits = [
        Split(1, fold.fold, fold.training[usable[name][fold.training] != NO_LABEL], fold.heldout)
        for name in tested
        for fold in folds
    ]
    work = partial(score_split, task, [replace(recipe, compare=())], seed)
    scored = iter(over_splits(task, work, splits, jobs, "Comparing definitions"))
    rows = []
    for name, size in sizes.items():
        row = {"trained_on": name, "redundant_pairs": size}
        own = [next(scored)[0] for _ in folds] if name in tested else []
        for other in tested:
            parts = ((usable[other][fold.rows], fold.scores) for fold in own)
            figures = [auroc(y[y >= 0], s[y >= 0]) for y, s in parts if {0, 1} <= set(y)]
            row[other] = round(float(np.mean(figures)), 3) if figures else None
        rows.append(row)
    return pl.DataFrame(rows)


def error_analyses(study: Study, training: Training, jobs: int | None) -> dict[str, pl.DataFrame]:
    """Each feature's test, and what sets wrongly called pairs apart in the leading features."""
    table, labels = study.task.features, study.task.labels
    tests = two_class_tests(table, labels, jobs)
    by_category = tests.group_by("category").agg(
        features=pl.len(), significant=(pl.col("q") < 0.05).sum(), lowest_q=pl.min("q")
    )
    leading = table.columns(np.isin(table.names, training.importance["feature"].head(_LEADING)))
    values = np.ma.masked_invalid(leading.values.astype(np.float64))
    kinds = np.array(["rightly not called", "wrongly called", "missed", "rightly called"])
    outcome = kinds[2 * labels.astype(int) + training.calls]
    scaled = ((values - values.mean(axis=0)) / values.std(axis=0)).filled(0)
    analysis = PCA(min(2, scaled.shape[1]), svd_solver="full").fit(scaled)
    axes = [f"component {at + 1}" for at in range(analysis.n_components_)]
    places = pl.DataFrame(analysis.transform(scaled).round(4), axes, orient="row")
    features = pl.DataFrame(analysis.components_.round(4), axes, orient="col").insert_column(
        0, pl.Series("feature", leading.names)
    )
    separation = separation_scores(*(values[outcome == kind] for kind in kinds[[0, 1, 3]]))
    return {
        "feature_tests": tests,
        "tests_by_category": by_category.sort("category"),
        "separation": features.insert_column(1, pl.Series("separation", separation.round(4))),
        "components": study.question.ids(study.genome, study.labels.genes).with_columns(
            *places, outcome=outcome
        ),
    }


def separation_scores(
    rightly_not: np.ndarray, wrongly: np.ndarray, rightly: np.ndarray
) -> np.ndarray:
    """0 where wrongly called pairs are like the other non-redundant ones, 1 like the redundant."""
    if not (len(rightly_not) and len(wrongly) and len(rightly)):
        return np.full(wrongly.shape[1], np.nan)
    low, middle, high = (np.ma.median(rows, axis=0) for rows in (rightly_not, wrongly, rightly))
    return np.ma.divide(middle - low, high - low).filled(np.nan)
