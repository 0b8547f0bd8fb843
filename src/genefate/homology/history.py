"""What other species tell of each gene."""

import polars as pl

from genefate.genome.genome import Genome


def gene_history(genome: Genome, *, jobs: int | None = None) -> pl.DataFrame:
    return pl.DataFrame()
