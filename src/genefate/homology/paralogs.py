"""A genome's families and candidate pairs, from the manifest's files or else computed."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from genefate.genome.genome import Genome
from genefate.genome.sources.families import FAMILIES
from genefate.genome.sources.hits import HITS
from genefate.homology import families
from genefate.homology.alignment import compare
from genefate.homology.residues import pack_proteins
from genefate.homology.settings import homology_settings
from genefate.run.cache import cached


@dataclass(frozen=True)
class Paralogs:
    family: np.ndarray
    pairs: pl.DataFrame


def find_paralogs(genome: Genome, *, jobs: int | None = None) -> Paralogs:
    settings = homology_settings(genome)
    hits, listed = genome.load_one(HITS), genome.load_one(FAMILIES)
    if hits is None or listed is None:
        raise genome.manifest.error("paralogs are unknown", "Add hits and families")
    family, _ = families.listed_families(len(genome.genes), listed)
    hits = hits.filter(pl.col("evalue") <= settings.evalue)
    pairs = hits.join(families.family_pairs(family), ["a", "b"], "full", coalesce=True).sort(
        "a", "b"
    )
    a, b, proteins = pairs["a"].to_numpy(), pairs["b"].to_numpy(), pack_proteins(genome.proteins)
    measured = cached(
        "identity", [genome.proteins, a, b], lambda: compare(proteins, a, b, jobs=jobs)
    )
    return Paralogs(
        family,
        pairs.with_columns(
            **measured,
            reciprocal_best=pl.lit(None, pl.Boolean),
            mode=pl.lit(None, pl.String),
            ka=pl.lit(None, pl.Float64),
            ks=pl.lit(None, pl.Float64),
        ).fill_nan(None),
    )
