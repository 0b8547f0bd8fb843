"""A gene's neighbours on its chromosome."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy import sparse

from genefate.features.domains import family_matrix, likely_domains
from genefate.features.evidence import Evidence, Measure
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.memberships import indicator

CLUSTER_GENES, CLUSTER_BASES = 10, 10_000


def neighbour_matrix(positions: pl.DataFrame, most_gap: float = CLUSTER_BASES) -> sparse.csr_array:
    """Genes by genes: 1 for two within ten genes of each other, and with at most this gap."""
    ordered = positions.with_row_index("gene").drop_nulls(["chromosome", "start", "end"])
    ordered = ordered.sort("chromosome", "start", "end")
    steps = (
        ordered.select(a="gene", b=pl.col("gene").shift(-step)).filter(
            ordered.select(
                (pl.col("chromosome").shift(-step) == pl.col("chromosome"))
                & (pl.col("start").shift(-step) - pl.col("end") <= most_gap)
            ).to_series()
        )
        for step in range(1, CLUSTER_GENES + 1)
    )
    a, b = pl.concat(steps).to_numpy().T.astype(np.int64)
    return indicator(np.r_[a, b], np.r_[b, a], (positions.height, positions.height))


def neighbourhood(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    if (positions := genome.positions) is None:
        return
    spans = (positions["end"] - positions["start"] + 1).cast(pl.Float32).to_numpy()
    unknown = 0 * spans
    yield Measure(Feature("gene length", "evolution", "annotation"), spans)
    cluster_sizes = neighbour_matrix(positions).sum(axis=1) + unknown
    yield Measure(Feature("genes within 10 kb", "evolution", "annotation"), cluster_sizes)
    a, b = neighbour_matrix(positions, np.inf).nonzero()
    domains = likely_domains(genome, jobs)
    kinds = {
        "of its family": family_matrix(genome, jobs),
        "that share a domain": None if domains is None else domains.matrix,
    }
    for name, members in kinds.items():
        if members is not None:
            alike = np.diff(members[a].multiply(members[b]).indptr) > 0
            feature = Feature(f"neighbours {name}", "evolution", "annotation", "tandem copies")
            yield Measure(feature, np.bincount(a, alike, len(spans)) + unknown)
