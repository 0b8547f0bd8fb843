"""Each copy's own Ka and Ks since its duplication, from the distances to an outgroup."""

import polars as pl

from genefate.genome.genome import Genome
from genefate.homology import measures
from genefate.homology.orthologs import Comparison
from genefate.homology.pairs import PAIR

_SCHEMA = {
    **dict.fromkeys(PAIR, pl.Int64),
    "outgroup": pl.String,
    **dict.fromkeys(["ka_a", "ks_a", "ka_b", "ks_b"], pl.Float64),
}


def own_rates(
    genome: Genome, pairs: pl.DataFrame, outgroups: list[Comparison], jobs: int | None
) -> pl.DataFrame:
    """`a, b, outgroup, ka_a, ks_a, ka_b, ks_b`, by the closest species that is an outgroup.

    With o the gene that both copies have as their best hit, k_a = (d_ab + d_ao - d_bo) / 2.
    """
    found = [pl.DataFrame(schema=_SCHEMA)]
    for outgroup in outgroups:
        rows = pairs.drop_nulls("ka").select(*PAIR, "ka", "ks", "similarity")
        for gene in PAIR:
            best = outgroup.best.select(pl.col("a").alias(gene), o="b", to_o="similarity")
            rows = rows.join(best.rename({"o": f"o_{gene}", "to_o": f"to_o_{gene}"}), gene)
        rows = rows.filter(
            pl.col("o_a") == pl.col("o_b"),
            pl.col("similarity") >= pl.mean_horizontal("to_o_a", "to_o_b"),
        ).sort(PAIR)
        from_a, from_b = (
            measures.rates(genome, rows.select(a=gene, b="o_a"), jobs, outgroup.species)
            for gene in PAIR
        )
        shares = {
            f"{rate}_{gene}": ((rows[rate] + near[rate] - far[rate]) / 2).clip(0, rows[rate])
            for gene, near, far in (("a", from_a, from_b), ("b", from_b, from_a))
            for rate in ("ka", "ks")
        }
        name = pl.lit(outgroup.species.name)
        found.append(rows.select(*PAIR, outgroup=name, **shares).drop_nulls("ka_a"))
    return pl.concat(found).unique(PAIR, keep="first")
