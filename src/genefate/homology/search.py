"""Protein search: seeds choose the pairs, and Opal scores them by Smith-Waterman."""

from collections.abc import Sequence

import numpy as np
import polars as pl
import pyopal
from scipy import sparse

from genefate.homology.composition import mask_low_complexity, residue_shares, score_scales
from genefate.homology.pairs import PAIR, both_ways, pair_numbers, ranked
from genefate.homology.residues import Packed, as_letters, pack_proteins, self_scores
from genefate.homology.seeds import SHAPES, likely_pairs
from genefate.run.parallel import blocks, parallel_map

# BLAST's default scoring, and its constants for the E-value.
ALIGNER = pyopal.Aligner("BLOSUM62", gap_open=12, gap_extend=1)
_LAMBDA, _K = 0.267, 0.041
_CHANCE_ALIGNMENT_LENGTH = 100

# Gapped scores between biased proteins, such as coiled coils, inflate faster than lambda falls.
_USUAL_SCALE, _BIAS_PENALTY = 0.92, 2.5
_PLAINLY_ALIKE = 0.5  # of the higher self score
_VOTERS, _LEAST_VOTES = 6, 0.5
_QUERIES_PER_TASK = 100


def search_within(proteins: Sequence[str], evalue: float, *, jobs: int | None) -> pl.DataFrame:
    """`a < b` and `evalue`, for all pairs that reach `evalue`."""
    scorer = _Scorer(proteins, sum(map(len, proteins)), evalue, jobs)
    seeded = likely_pairs(scorer.masked, SHAPES, jobs=jobs)
    hits = scorer.hits(seeded)
    inferred = _hits_of_hits(hits, len(proteins)).join(seeded, PAIR, "anti")
    return pl.concat([hits, scorer.hits(inferred)]).sort(PAIR)


def search_between(
    first: Sequence[str],
    second: Sequence[str],
    evalue: float,
    *,
    best: int,
    only_second: bool = False,
    shapes: tuple[str, ...] = SHAPES[:3],
    jobs: int | None,
) -> pl.DataFrame:
    """`a` in `first`, `b` in `second` and `evalue`, for about the `best` hits of each protein.

    `only_second` leaves out those of `first`. An E-value that is reached without gaps stands.
    """
    scorer = _Scorer([*first, *second], sum(map(len, first)), evalue, jobs)
    seeded = likely_pairs(scorer.masked, shapes, split=len(first), jobs=jobs)
    rank = pl.col("rank_b") if only_second else pl.min_horizontal("rank_a", "rank_b")
    seeded = ranked(seeded, [-pl.col("score")]).filter(rank < best)
    sure = scorer.significant(seeded, seeded["score"].to_numpy())
    hits = pl.concat([sure, scorer.hits(seeded.join(sure, PAIR, "anti"))])
    return hits.with_columns(pl.col("b") - len(first)).sort(PAIR)


def _hits_of_hits(hits: pl.DataFrame, count: int) -> pl.DataFrame:
    """Each gene with the hits that its closest hits share. Seeds miss distant, gappy relatives."""
    links = both_ways(hits).sort("evalue", "b")
    voters = links.group_by("a").head(_VOTERS)
    closest, graph = (
        sparse.csr_array((np.ones(len(rows), np.int8), (rows["a"], rows["b"])), (count, count))
        for rows in (voters, links)
    )
    votes = (closest @ graph).tocoo()
    agreed = (votes.data >= _LEAST_VOTES * closest.sum(axis=1)[votes.row]) & (
        votes.row != votes.col
    )
    a, b = np.sort([votes.row[agreed], votes.col[agreed]], axis=0)
    return pl.DataFrame({"a": a, "b": b}).cast(pl.Int64).unique().sort(PAIR)


class _Scorer:
    def __init__(
        self, proteins: Sequence[str], searched: int, evalue: float, jobs: int | None
    ) -> None:
        self.masked: Packed = mask_low_complexity(pack_proteins(proteins))
        self.texts = as_letters(self.masked)
        self.own, self.shares = self_scores(self.masked), residue_shares(self.masked)
        self.database = pyopal.Database(self.texts)
        self.searched, self.evalue, self.jobs = searched, evalue, jobs

    def hits(self, pairs: pl.DataFrame) -> pl.DataFrame:
        return self.significant(pairs, self._local_scores(*pair_numbers(pairs)))

    def significant(self, pairs: pl.DataFrame, scores: np.ndarray) -> pl.DataFrame:
        a, b = pair_numbers(pairs)
        bias = np.maximum(_USUAL_SCALE - score_scales(self.shares, a, b), 0)
        # No bias makes two proteins alike from end to end.
        bias[scores > _PLAINLY_ALIKE * np.maximum(self.own[a], self.own[b])] = 0
        scores = scores * np.maximum(1 - _BIAS_PENALTY * bias, 0)
        shorter = np.minimum(self.masked.lengths[a], self.masked.lengths[b])
        space = np.maximum(shorter - _CHANCE_ALIGNMENT_LENGTH, shorter / 4) * self.searched
        hits = pl.DataFrame({"a": a, "b": b, "evalue": _K * space * np.exp(-_LAMBDA * scores)})
        return hits.filter(pl.col("evalue") <= self.evalue)

    def _local_scores(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        # Opal aligns one query with many targets at once, so a pair's busier gene is the query.
        partners = np.bincount(np.r_[a, b], minlength=len(self.texts))
        query = np.where(partners[a] >= partners[b], a, b)
        target = a + b - query
        order = np.lexsort((-self.masked.lengths[target], query))
        batches = np.split(order, np.flatnonzero(np.diff(query[order])) + 1) if len(a) else []

        def score(task: slice) -> list[int]:
            return [
                result.score
                for pairs in batches[task]
                for result in ALIGNER.align(
                    self.texts[query[pairs[0]]],
                    self.database.extract(target[pairs].tolist()),
                    mode="score",
                )
            ]

        tasks = blocks(len(batches), _QUERIES_PER_TASK)
        scored = parallel_map(score, tasks, jobs=self.jobs, step="Scoring hits")
        scores = np.empty(len(a))
        scores[order] = [value for values in scored for value in values]
        return scores
