"""Analyses beyond the model: of single features, the chromosomes and the called genes."""

import numpy as np
import polars as pl

from genefate.features.table import FeatureTable
from genefate.genome.genome import Genome
from genefate.genome.sources.go import GO
from genefate.learn.feature_tests import two_class_tests
from genefate.learn.task import Task
from genefate.stats.enrichment import enrichment
from genefate.stats.group_tests import spearman
from genefate.studies.answers import NONE, Scores
from genefate.studies.essentiality.chromosomes import along_chromosomes
from genefate.studies.essentiality.labels import CONDITIONAL

_CORRELATED = 25


def feature_analyses(task: Task, ranked: pl.Series, jobs: int | None) -> dict[str, pl.DataFrame]:
    """A test of each feature, and how the first of the `ranked` ones correlate."""
    places = {name: at for at, name in enumerate(task.features.names)}
    leading = [places[name] for name in ranked if name in places][:_CORRELATED]
    return {
        "feature_tests": two_class_tests(task.features, task.labels, jobs),
        "feature_correlations": _correlations(
            task.features.columns(np.array(leading, int)), task.labels
        ),
    }


def _correlations(table: FeatureTable, labels: np.ndarray) -> pl.DataFrame:
    """Rank correlations with the label and with one another, where both are known."""
    rows = []
    for name, target in zip(["essential", *table.names], [labels, *table.values.T], strict=True):
        known = np.isfinite(target)
        rho = spearman(table.values[known], target[known])["effect"]
        rows += [
            (feature, name, round(value, 4))
            for feature, value in zip(table.names, rho.tolist(), strict=True)
        ]
    return pl.DataFrame(
        rows, {"feature": pl.String, "with": pl.String, "correlation": pl.Float64}, orient="row"
    )


def genome_analyses(
    genome: Genome, scores: Scores, conditional: np.ndarray
) -> dict[str, pl.DataFrame]:
    classes = {
        "essential": np.flatnonzero(scores.labels == 1),
        "non-essential": np.flatnonzero(scores.labels == 0),
        CONDITIONAL: conditional,
    }
    if not len(classes["essential"]):
        classes = {
            "called essential": np.flatnonzero(scores.calls == 1),
            "called non-essential": np.flatnonzero(scores.calls == 0),
        }
    analyses = along_chromosomes(genome, classes)
    terms = [
        enrichment(members.matrix, members.labels, scores.calls == 1, scores.calls != NONE).select(
            pl.lit(aspect).alias("aspect"), pl.all()
        )
        for aspect, members in (genome.load_one(GO) or {}).items()
    ]
    return analyses | ({"go_enrichment": pl.concat(terms).sort("p", "term")} if terms else {})
