"""What the calls say about the genome as a whole."""

from typing import Any

import numpy as np
import polars as pl

from genefate.features.evolution import known_paralogs
from genefate.genome.genome import Genome
from genefate.genome.sources.go import GO
from genefate.learn.evaluation import group_counts, interval
from genefate.run.results import Draft
from genefate.run.seeds import random_stream
from genefate.stats.enrichment import enrichment
from genefate.studies.answers import NONE, Scores
from genefate.studies.study import Study

_KS_EDGES = [0.25, 0.5, 0.75, 1, 1.5, 2, 3]
# Chen's classes, by a gene's number of paralogs.
_FAMILY_SIZES = {"small": (1, 4), "medium": (5, 20), "large": (21, np.inf)}
_MOST_PARTNERS = 10
_RESAMPLES = 1000


def write_trends(draft: Draft, genome: Genome, scores: Scores, jobs: int | None) -> None:
    """Only pairs with a call count, since the others' scores rest on no labels."""
    paralogs = known_paralogs(genome, jobs)
    assert paralogs is not None
    genes = paralogs.pairs.select("a", "b").to_numpy()
    everyone, with_call, called = (
        np.bincount(genes[rows].ravel(), minlength=len(genome.genes))
        for rows in (slice(None), scores.calls != NONE, scores.calls == 1)
    )
    counts = np.bincount(
        np.minimum(called[with_call > 0], _MOST_PARTNERS), minlength=_MOST_PARTNERS + 1
    )
    names = [*map(str, range(_MOST_PARTNERS)), f"{_MOST_PARTNERS}+"]
    draft.write_table(
        "analyses/partners_per_gene", pl.DataFrame({"partners": names, "genes": counts})
    )
    pairs = paralogs.pairs.with_columns(score=scores.scores, call=scores.calls).filter(
        pl.col("call") != NONE
    )
    draft.write_table("analyses/score_trends", _score_trends(pairs))
    tables = [
        enrichment(members.matrix, members.labels, background & chosen, background)
        .filter(pl.col("q") < 0.05)
        .select(pl.lit(size).alias("families"), pl.lit(kind).alias("genes"), pl.all())
        for size, (fewest, most) in _FAMILY_SIZES.items()
        for background in [(with_call > 0) & (everyone >= fewest) & (everyone <= most)]
        for kind, chosen in (("with a redundant partner", called > 0), ("without", called == 0))
        for members in (genome.load_one(GO) or {}).values()
    ]
    if tables:
        draft.write_table(
            "analyses/go_enrichment", pl.concat(tables).sort("p", "term", maintain_order=True)
        )


def redundant_share(study: Study, scores: Scores, seed: int) -> dict[str, Any] | None:
    """Among pairs no more remote than three in four labelled ones, where error rates are known."""
    remoteness = study.candidates.remoteness
    assert remoteness is not None
    alike = study.candidates.within(
        np.quantile(remoteness[study.rows], 0.75, axis=0, method="lower")
    )
    calls = scores.calls[alike & (scores.calls != NONE) & (scores.labels == NONE)]
    known, task = alike[study.rows], study.task
    heldout_calls = scores.calls[study.rows[known]]
    groups = np.unique(task.groups[known], return_inverse=True)[1]
    return corrected_share(calls, task.labels[known], heldout_calls, groups, seed)


def corrected_share(
    calls: np.ndarray, labels: np.ndarray, heldout_calls: np.ndarray, groups: np.ndarray, seed: int
) -> dict[str, Any] | None:
    """The share of redundant pairs behind some `calls`, by Rogan and Gladen's correction.

    The interval resamples the labelled families, on which the model's error rates were measured.
    None if those rates cannot explain the calls.
    """
    if not len(calls) or len(np.unique(labels)) < 2:
        return None
    count = groups.max() + 1
    random = random_stream(seed, "share")
    draws = group_counts(count, _RESAMPLES, random)
    found, false = (
        draws
        @ np.bincount(groups, rows * heldout_calls, count)
        / np.maximum(draws @ np.bincount(groups, rows, count), 1)
        for rows in (labels == 1, labels == 0)
    )
    if not false[0] < calls.mean() < found[0]:
        return None
    called = np.r_[calls.mean(), random.binomial(len(calls), calls.mean(), _RESAMPLES) / len(calls)]
    shares = np.clip((called - false) / np.maximum(found - false, 1e-9), 0, 1)
    return {
        "pairs": len(calls),
        "called": called[0],
        "share": shares[0],
        "interval": interval(shares),
    }


def _score_trends(pairs: pl.DataFrame) -> pl.DataFrame:
    edges = [0, *_KS_EDGES]
    names = [
        *(f"{low:g} to {high:g}" for low, high in zip(edges, _KS_EDGES, strict=False)),
        f"over {edges[-1]:g}",
    ]
    bins = pl.sum_horizontal(pl.col("ks") > edge for edge in _KS_EDGES)
    kinds = {
        "Ks": pl.when(pl.col("ks").is_not_null()).then(pl.lit(pl.Series(names)).gather(bins)),
        "duplication mode": pl.col("mode"),
        "whole-genome duplication": pl.col("event"),
    }
    score = pl.col("score")
    tables = (
        pairs.select("score", "call", group=group.cast(pl.String), by=pl.lit(kind))
        .drop_nulls()
        .group_by("by", "group")
        .agg(
            pairs=pl.len(),
            lower=score.quantile(0.25),
            median=score.median(),
            upper=score.quantile(0.75),
            called=pl.mean("call"),
        )
        .sort(pl.col("group").replace({name: str(at) for at, name in enumerate(names)}))
        for kind, group in kinds.items()
    )
    return pl.concat(tables).with_columns(pl.col(pl.Float64).round(4))
