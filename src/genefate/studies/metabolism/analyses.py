"""What the held-out scores say about the labels: doubtful ones, their features, and pathways."""

from dataclasses import replace

import numpy as np
import polars as pl

from genefate.features.expression import percentiles
from genefate.genome.genome import Genome
from genefate.genome.sources.pathways import PATHWAYS
from genefate.learn.training import Training
from genefate.stats.corrections import benjamini_hochberg
from genefate.stats.group_tests import kruskal_dunn
from genefate.stats.metrics import auroc, average_precision, call_metrics
from genefate.studies.answers import Scores
from genefate.studies.groups import fold_groups
from genefate.studies.labels import Labels
from genefate.studies.metabolism.classes import GENERAL, SPECIALISED, pathway_kinds
from genefate.studies.question import Candidates
from genefate.studies.study import Study

LEAST_DOUBT = 0.75
OUTCOMES = [
    f"{label}, called {call}" for label in (GENERAL, SPECIALISED) for call in (GENERAL, SPECIALISED)
]

_COMPARED_FEATURES = 30


def misannotations(study: Study, training: Training) -> pl.DataFrame:
    """`doubt` is the other class's chance, by models that saw neither the gene nor its family."""
    labels, genes = study.labels.values, study.labels.genes
    doubt = np.abs(labels - training.scores)
    rows = np.flatnonzero((doubt >= LEAST_DOUBT) & (training.calls != labels))
    rows = rows[np.argsort(-doubt[rows].round(5), kind="stable")]
    table = study.question.ids(study.genome, genes[rows]).with_columns(
        label=labels[rows],
        score=training.scores[rows].round(5),
        doubt=doubt[rows].round(5),
        reasons=pl.Series(training.reasons[rows].text(training.model.names), dtype=pl.String),
    )
    if (pathways := study.genome.load_one(PATHWAYS)) is None:
        return table
    names = pl.coalesce("name", "pathway").drop_nulls().unique().sort().str.join("; ")
    listed = dict(pathways.group_by("gene").agg(names).iter_rows())
    own = [listed.get(gene) or None for gene in genes[rows, 0]]
    return table.with_columns(pathways=pl.Series(own, dtype=pl.String))


def features_by_outcome(study: Study, training: Training) -> pl.DataFrame:
    """The leading features' mean percentile in each class as labelled and as called."""
    table, importance = study.task.features, training.importance
    names = importance.filter(pl.col("feature").is_in(table.names))["feature"][:_COMPARED_FEATURES]
    values = table.values[:, [table.names.index(name) for name in names]]
    outcomes = 2 * study.labels.values + training.calls
    ranks = np.ma.masked_invalid(percentiles(values))
    means = {
        name: ranks[outcomes == at].mean(axis=0).filled(np.nan).round(1)
        if (outcomes == at).any()
        else np.full(len(names), np.nan)
        for at, name in enumerate(OUTCOMES)
    }
    q = benjamini_hochberg(kruskal_dunn(values, outcomes)[0]["p"])
    return pl.DataFrame({"feature": names, **means, "q": q}).fill_nan(None)


def scores_by_pathway(genome: Genome, candidates: Candidates, scores: Scores) -> pl.DataFrame:
    scored = pl.DataFrame(
        {"gene": candidates.genes[:, 0], "score": scores.scores, "call": scores.calls}
    )
    rows = (
        pathway_kinds(genome).unique(["gene", "pathway"], maintain_order=True).join(scored, "gene")
    )
    table = rows.group_by("pathway").agg(
        pl.col("name").min(),
        pl.col("kind").first().alias("class"),
        genes=pl.len(),
        median_score=pl.col("score").median().round(4),
        called_specialised=(pl.col("call") == 1).sum(),
    )
    return table.sort("median_score", "pathway", descending=[True, False])


def separate_test(
    study: Study, test: Labels, scores: Scores, jobs: int | None
) -> dict[str, float | None]:
    """Accuracy on a list that no model learned from.

    A test gene that has a label carries its held-out score. One without has the final model's,
    which may have seen its family: `with_known_family` counts those.
    """
    rows = study.candidates.rows_of(test.genes)
    both = replace(test, genes=np.vstack([test.genes, study.labels.genes]), groups=None)
    groups = fold_groups(study.genome, both, jobs)
    is_flattered = np.isin(groups[: len(test)], groups[len(test) :]) & ~np.isin(rows, study.rows)
    labels, own, is_mixed = test.values, scores.scores[rows], len(np.unique(test.values)) == 2
    return {
        "rows": len(test),
        "positives": int(labels.sum()),
        "with_known_family": int(is_flattered.sum()),
        "auroc": auroc(labels, own) if is_mixed else None,
        "average_precision": average_precision(labels, own) if is_mixed else None,
        **call_metrics(labels, scores.calls[rows] == 1),
    }
