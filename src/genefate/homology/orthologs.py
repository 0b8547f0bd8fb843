"""A genome set beside each of the manifest's other species."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from genefate.genome.genome import Genome
from genefate.homology import measures
from genefate.homology.pairs import PAIR, ranked
from genefate.homology.synteny import NO_ANCHORS, GeneOrder, blocks_between

_MOST_SIMILAR_FIRST = [-pl.col("similarity"), pl.col("evalue")]


@dataclass(frozen=True)
class Comparison:
    """In each frame `a` is a gene of the genome, and `b` one of `species`."""

    species: Genome
    best: pl.DataFrame  # a, b, similarity: each gene's best hit
    orthologs: pl.DataFrame  # with identity, similarity, reciprocal_best, ka, ks and more
    anchors: pl.DataFrame  # block, a, b

    @property
    def closeness(self) -> float:
        return (
            self.orthologs.filter("reciprocal_best")
            .select(pl.col("similarity").median().fill_null(0))
            .item()
        )

    def best_similarity(self, gene_count: int) -> np.ndarray:
        """Each gene's similarity to its best hit, and NaN if it has none."""
        values = np.full(gene_count, np.nan)
        values[self.best["a"]] = self.best["similarity"]
        return values


def compare_species(genome: Genome, jobs: int | None) -> list[Comparison]:
    """The closest species first."""
    if compare_species not in genome.memo:
        found = [_compare(genome, other, jobs) for other in genome.species]
        genome.memo[compare_species] = sorted(found, key=lambda one: -one.closeness)
    return genome.memo[compare_species]


def _compare(genome: Genome, other: Genome, jobs: int | None) -> Comparison:
    for one in (genome, other):
        if not any(one.proteins):
            problem = f"species are compared by their proteins, and {one.name} has none"
            raise genome.manifest.error(problem, "Add its proteins or coding_sequences", one.name)
    measures.check_coding_sequences(other)
    # Numbered as one genome, the two can be ranked and aligned like paralogs.
    proteins, offset = [*genome.proteins, *other.proteins], len(genome.genes)
    hits = measures.hits_in(genome, other, jobs).with_columns(pl.col("b") + offset)
    hits = ranked(hits.hstack(measures.similarities(proteins, hits, jobs)), _MOST_SIMILAR_FIRST)
    hits = hits.with_columns(reciprocal_best=(pl.col("rank_a") == 0) & (pl.col("rank_b") == 0))
    orthologs = pl.concat([hits.filter("reciprocal_best"), _later_copies(hits, proteins, jobs)])
    hits, orthologs = (rows.with_columns(pl.col("b") - offset) for rows in (hits, orthologs))
    orthologs = orthologs.drop("evalue", "rank_a", "rank_b").sort(PAIR)
    anchors = NO_ANCHORS
    if genome.positions is not None and other.positions is not None:
        anchors = blocks_between(
            hits, GeneOrder.of(genome.positions), GeneOrder.of(other.positions)
        )
    return Comparison(
        other,
        hits.filter(rank_a=0).select(*PAIR, "similarity"),
        orthologs.hstack(measures.rates(genome, orthologs, jobs, other)),
        anchors,
    )


def _later_copies(hits: pl.DataFrame, proteins: list[str], jobs: int | None) -> pl.DataFrame:
    """Genes copied from one of a reciprocal best pair after the species split.

    Such a gene's best hit is the pair's other gene, and it is closer to its source than both are
    to that.
    """
    found = []
    for copy, partner in ("ab", "ba"):
        sources = hits.filter("reciprocal_best").select(partner, source=copy, apart="similarity")
        rows = hits.filter(pl.col(f"rank_{copy}") == 0, ~pl.col("reciprocal_best"))
        rows = rows.join(sources, partner).sort(PAIR)
        together = measures.similarities(proteins, rows.select(a=copy, b="source"), jobs)
        is_later = together["similarity"] >= (rows["similarity"] + rows["apart"]) / 2
        found.append(rows.filter(is_later).select(hits.columns))
    return pl.concat(found)
