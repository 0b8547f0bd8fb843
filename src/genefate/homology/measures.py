"""The expensive steps on a genome's sequences, each kept in the cache."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from genefate.genome.genome import Genome
from genefate.genome.sources.sequences import CODING_SEQUENCES
from genefate.homology.alignment import compare
from genefate.homology.diamond import diamond_hits
from genefate.homology.kaks import CodingSequences, pair_rates, rates_frame
from genefate.homology.pairs import PAIR, lower_first, pair_numbers
from genefate.homology.residues import pack_proteins
from genefate.homology.search import search_between, search_within
from genefate.homology.settings import homology_settings
from genefate.run.cache import cached

_HITS_PER_SPECIES = 5


def own_hits(genome: Genome, jobs: int | None) -> pl.DataFrame:
    """`a < b` and `evalue` among the genome's proteins."""
    settings, proteins = homology_settings(genome), genome.proteins

    def search() -> pl.DataFrame:
        if settings.search == "builtin":
            return search_within(proteins, settings.evalue, jobs=jobs)
        hits = lower_first(diamond_hits(proteins, proteins, settings.evalue, best=0, jobs=jobs))
        return hits.filter(pl.col("a") != pl.col("b"))

    return _cached_hits([proteins, settings.search, settings.evalue], search)


def hits_in(genome: Genome, other: Genome, jobs: int | None) -> pl.DataFrame:
    """`a`, `b` in the other species and `evalue`, for the best few hits of the genes of both."""
    settings, own, theirs = homology_settings(genome), genome.proteins, other.proteins

    def search() -> pl.DataFrame:
        if settings.search == "builtin":
            return search_between(own, theirs, settings.evalue, best=_HITS_PER_SPECIES, jobs=jobs)
        there, back = (
            diamond_hits(*sides, settings.evalue, best=_HITS_PER_SPECIES, jobs=jobs)
            for sides in ((own, theirs), (theirs, own))
        )
        return pl.concat([there, back.with_columns(a="b", b="a")])

    return _cached_hits([own, theirs, settings.search, settings.evalue], search)


def _cached_hits(key: list[object], search: Callable[[], pl.DataFrame]) -> pl.DataFrame:
    def arrays() -> dict[str, np.ndarray]:
        return {
            column.name: column.to_numpy() for column in search().group_by(PAIR).min().sort(PAIR)
        }

    return pl.DataFrame(cached("hits", key, arrays))


def similarities(proteins: Sequence[str], pairs: pl.DataFrame, jobs: int | None) -> pl.DataFrame:
    """Each pair's `identity` and `similarity`; null without proteins."""
    a, b = pair_numbers(pairs)
    found = cached(
        "identity", [proteins, a, b], lambda: compare(pack_proteins(proteins), a, b, jobs=jobs)
    )
    return pl.DataFrame(found).fill_nan(None)


def rates(
    genome: Genome, pairs: pl.DataFrame, jobs: int | None, other: Genome | None = None
) -> pl.DataFrame:
    """Each pair's row of `rates_frame`. With `other`, `b` is one of its genes."""
    method, code = homology_settings(genome).kaks, genome.manifest.genetic_code
    a, b = pair_numbers(pairs)
    sequences = genome.coding_sequences
    if other is not None:
        theirs = other.coding_sequences
        if other.manifest.genetic_code != code and any(theirs):
            genome.note(f"{other.name} has another genetic code, so there is no Ka or Ks with it.")
            theirs = [""] * len(theirs)
        sequences, b = [*sequences, *theirs], b + len(sequences)

    def estimate() -> dict[str, np.ndarray]:
        return pair_rates(CodingSequences(sequences, code), a, b, method=method, jobs=jobs)

    return rates_frame(cached("kaks", [sequences, a, b, method, code], estimate))


def check_coding_sequences(genome: Genome) -> None:
    for source in genome.sources(CODING_SEQUENCES):
        coding = CodingSequences(genome.coding_sequences, genome.manifest.genetic_code)
        coding.check_code(source.path, "genetic_code in the manifest")
