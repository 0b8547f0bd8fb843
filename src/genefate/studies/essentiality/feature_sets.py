"""The FULL, NR and NR_SELECTED sets of Campos and others 2020, and the features they agree on."""

from dataclasses import replace

import numpy as np
import polars as pl

from genefate.features.evolution import known_paralogs
from genefate.genome.genome import Genome
from genefate.learn.recipe import Recipe
from genefate.learn.task import Task
from genefate.learn.training import Training, train
from genefate.run.errors import InputError
from genefate.studies.question import name_ranks
from genefate.studies.study import Study

_IDENTITY = 0.25
# A local alignment of a shared domain reaches that identity too, and is no redundancy.
_SIMILARITY = 0.15
_LEADING, _SELECTED = 40, 25


def follows_campos(recipe: Recipe) -> bool:
    """The built-in recipe, or an edited copy whose name starts the same."""
    return recipe.name.lower().startswith("campos")


def non_redundant(genome: Genome, genes: np.ndarray, jobs: int | None) -> np.ndarray:
    """Which of these genes are centroids: the longest protein first, then any unlike those kept."""
    paralogs = known_paralogs(genome, jobs)
    alike: dict[int, set[int]] = {gene: set() for gene in genes.tolist()}
    if paralogs is not None:
        close = paralogs.pairs.filter(
            pl.col("identity") >= _IDENTITY, pl.col("similarity") >= _SIMILARITY
        )
        for a, b in close.select("a", "b").iter_rows():
            if a in alike and b in alike:
                alike[a].add(b)
                alike[b].add(a)
    kept: set[int] = set()
    ranks = name_ranks(genome)
    for gene in sorted(alike, key=lambda gene: (-len(genome.proteins[gene]), ranks[gene])):
        if kept.isdisjoint(alike[gene]):
            kept.add(gene)
    return np.isin(genes, list(kept))


def compare_sets(
    study: Study, full: Training, recipe: Recipe, *, seed: int, jobs: int | None
) -> dict[str, pl.DataFrame]:
    """Every learner on each set. Features are chosen inside each fold, the selected 25 too."""
    task, kept = study.task, non_redundant(study.genome, study.labels.genes[:, 0], jobs)
    learners = [{}, *recipe.compare]
    selected = [
        {**change, "sizes": [_SELECTED], "name": f"selected {at}"}
        for at, change in enumerate(learners)
    ]
    both = replace(
        recipe, compare=(*recipe.compare, *selected), learning_curve=(), refits=0, sensitivity=0
    )
    folds = None if task.folds is None else task.folds[:, kept]
    try:
        reduced = Task(task.features.rows(kept), task.labels[kept], task.groups[kept], folds)
    except InputError as error:
        study.genome.note(f"The NR sets were not made: without similar proteins, {error.problem}.")
        return {}
    nr = train(reduced, recipe=both, seed=seed, jobs=jobs)
    figures = ["learner", "auroc", "low", "high", "average_precision"]
    names = full.analyses["comparison"]["learner"]
    sets = {
        "FULL": (task, full.analyses["comparison"]),
        "NR": (reduced, nr.analyses["comparison"].head(len(learners))),
        "NR_SELECTED": (reduced, nr.analyses["comparison"].tail(len(learners))),
    }
    table = pl.concat(
        rows.with_columns(learner=names).select(
            pl.lit(name).alias("set"), pl.lit(len(own)).alias("genes"), *figures
        )
        for name, (own, rows) in sets.items()
    )
    in_full, in_nr = (
        one.analyses["agreed_ranks"]
        .filter(pl.col("agreed_rank") <= _LEADING)
        .select("feature", pl.col("agreed_rank").alias(name))
        for name, one in {"rank_in_full": full, "rank_in_nr": nr}.items()
    )
    return {
        "feature_sets": table.with_columns(pl.selectors.float().round(4)),
        "consensus_features": in_full.join(in_nr, on="feature", maintain_order="left"),
    }
