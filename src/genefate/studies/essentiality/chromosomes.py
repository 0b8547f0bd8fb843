"""How each class of gene, and the variants, are spread along the chromosomes."""

from itertools import combinations

import numpy as np
import polars as pl
from scipy import stats

from genefate.genome.genome import Genome
from genefate.genome.sources.variants import VARIANTS
from genefate.stats.corrections import benjamini_hochberg
from genefate.stats.dip import dip_test

VARIANT_KIND = "variants"

_MOST_CHROMOSOMES = 30
_FEWEST_GENES, _FEWEST_TESTED = 30, 8
_ALL_BINS, _FEWEST_BINS, _MOST_BINS = 120, 4, 25
_TESTS = {
    "chromosome": pl.String,
    "test": pl.String,
    "of": pl.String,
    "against": pl.String,
    "count": pl.Int64,
    "statistic": pl.Float64,
    "p": pl.Float64,
}


def along_chromosomes(genome: Genome, classes: dict[str, np.ndarray]) -> dict[str, pl.DataFrame]:
    """Counts in bins, and tests, for the largest chromosomes. `classes` are gene positions."""
    if genome.positions is None:
        return {}
    middles = genome.positions.select("chromosome", place=(pl.col("start") + pl.col("end")) // 2)
    kinds = {name: middles[genes] for name, genes in classes.items()}
    if files := list(genome.load(VARIANTS).values()):
        kinds[VARIANT_KIND] = pl.concat(
            sites.select("chromosome", place="start") for sites in files
        )
    sizes = middles.drop_nulls().group_by("chromosome", maintain_order=True).len()
    largest = sizes.filter(
        pl.col("len") >= _FEWEST_GENES,
        pl.col("len").rank("ordinal", descending=True) <= _MOST_CHROMOSOMES,
    )
    bin_count = np.clip(_ALL_BINS // max(len(largest), 1), _FEWEST_BINS, _MOST_BINS)
    bins = []
    tests: list[tuple[object, ...]] = []
    for name in largest["chromosome"]:
        places = {
            kind: rows.filter(chromosome=name)["place"].to_numpy() for kind, rows in kinds.items()
        }
        places = {kind: own for kind, own in places.items() if len(own)}
        end = np.hstack([middles.filter(chromosome=name)["place"], *places.values()]).max()
        edges = np.linspace(0, end, bin_count + 1).round().astype(np.int64)
        for kind, own in places.items():
            counts = np.histogram(own, edges)[0]
            bins.append(
                pl.DataFrame(
                    {
                        "chromosome": name,
                        "kind": kind,
                        "from": edges[:-1],
                        "to": edges[1:],
                        "count": counts,
                    }
                )
            )
        tested = {kind: own for kind, own in places.items() if len(own) >= _FEWEST_TESTED}
        for (a, first), (b, second) in combinations(tested.items(), 2):
            found = stats.ks_2samp(first, second)
            tests.append(
                (name, "Kolmogorov-Smirnov", a, b, len(first), found.statistic, found.pvalue)
            )
        tests += [
            (name, "dip", kind, None, len(own), *dip_test(own)) for kind, own in tested.items()
        ]
    if not tests:
        return {}
    table = pl.DataFrame(tests, pl.Schema(_TESTS), orient="row")
    table = table.with_columns(q=benjamini_hochberg(table["p"]))
    return {
        "along_chromosomes": pl.concat(bins),
        "chromosome_tests": table.with_columns(pl.selectors.float().round_sig_figs(5)),
    }
