"""Redundancy as a degree: how far a double mutant falls below what its singles predict."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from genefate.features.table import FeatureTable
from genefate.genome.ids import UNKNOWN
from genefate.learn.task import Task
from genefate.learn.training import train
from genefate.run.errors import InputError
from genefate.run.parallel import blocks, parallel_map
from genefate.run.results import Draft
from genefate.studies.groups import fold_groups
from genefate.studies.labels import Labels
from genefate.studies.study import Study

_SIGNIFICANCE = 0.05
_ROWS_PER_BLOCK = 5000


def fitness_labels(measured: pl.DataFrame, path: Path) -> Labels:
    """A pair is redundant if its interaction is significantly negative."""
    values = (
        ((measured["interaction"] < 0) & (measured["q"] < _SIGNIFICANCE))
        .to_numpy()
        .astype(np.int64)
    )
    return Labels(path, measured.select("a", "b").to_numpy(), values, np.zeros_like(values))


def with_degrees(
    draft: Draft, study: Study, measured: pl.DataFrame, path: Path, *, seed: int, jobs: int | None
) -> Study:
    """Learn the degree by regression. Every pair gets one only if it beats chance when held out."""
    candidates, genome = study.candidates, study.genome
    labels = fitness_labels(measured, path)
    rows = candidates.rows_of(labels.genes)
    is_paralog = rows != UNKNOWN
    known, rows = labels.take(is_paralog), rows[is_paralog]
    features = FeatureTable(
        list(map(str, rows)), candidates.features.values(known.genes), candidates.features.features
    )
    degrees = -measured["interaction"].to_numpy()
    try:
        task = Task(
            features, degrees[is_paralog], fold_groups(genome, known, jobs), regression=True
        )
    except InputError as error:
        raise known.error(error) from error
    training = train(task, seed=seed, jobs=jobs)
    heldout = np.full(len(measured), np.nan)
    heldout[is_paralog] = training.scores
    table = study.question.ids(genome, labels.genes).hstack(measured.drop("a", "b"))
    table = table.with_columns(redundant=labels.values, degree=degrees, heldout_degree=heldout)
    draft.write_table("analyses/interactions", table.sort("interaction"))
    draft.summary["degree"] = training.metrics
    if training.metrics["spearman_interval"][0] <= 0:
        return study

    def score(block: slice) -> np.ndarray:
        return training.model.score(candidates.features.values(candidates.genes[block]))

    parts = blocks(len(candidates), _ROWS_PER_BLOCK)
    predicted = np.concatenate(
        list(parallel_map(score, parts, jobs=jobs, step="Predicting degrees"))
    )
    predicted[rows] = training.scores
    everything = study.question.ids(genome, candidates.genes).with_columns(
        degree=predicted.round(4)
    )
    draft.write_table(
        "degrees", everything.sort("degree", "gene_a", "gene_b", descending=[True, False, False])
    )
    return replace(
        study,
        candidates=replace(
            candidates, details={**candidates.details, "degree": predicted.astype(np.float32)}
        ),
    )
