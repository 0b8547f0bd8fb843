"""Which paralogs to knock out with a gene, and whether a cross can combine them."""

from dataclasses import dataclass
from itertools import combinations

import polars as pl

PARTNER = "partner"
WITHOUT_SEQUENCE = "analyses/without_sequence"

# A chromosome is about 100 cM long in most species, so this is about 5 cM.
_LINKED_SHARE = 0.05
# A scaffold is a piece of a chromosome, which is taken to hold at least this part of the genome.
_MOST_CHROMOSOMES = 25
_ENOUGH = 0.8
_MOST_PARTNERS = 4


@dataclass(frozen=True)
class Link:
    """Two genes so close that few gametes recombine between them."""

    first: str
    second: str
    bases: int


def ranked_paralogs(paralogs: pl.DataFrame) -> pl.DataFrame:
    """One gene's paralogs, the likeliest partner first.

    `PARTNER` becomes each one's chance of being the partner, given that there is one. Without
    that model, a paralog's share of the scores' odds stands in.
    """
    score = pl.col("score").clip(1e-6, 1 - 1e-6)
    merit = pl.col(PARTNER) if PARTNER in paralogs.columns else (score / (1 - score)).log()
    odds = (merit - merit.max()).exp() * pl.col("label").fill_null(1)
    shares = paralogs.with_columns(
        (odds / odds.sum()).fill_nan(0).cast(pl.Float64).round(3).alias(PARTNER)
    )
    order = [pl.col("label").fill_null(0), PARTNER, "score"]
    return shares.select("gene", PARTNER, pl.exclude("gene", PARTNER)).sort(
        order, descending=True, maintain_order=True
    )


def knockout_partners(ranked: pl.DataFrame) -> list[str]:
    """A known partner, or else the fewest paralogs that hold the partner four times in five."""
    if known := ranked.filter(label=1)["gene"].head(1).to_list():
        return known
    untested = ranked.filter(pl.col("label").is_null())
    needed = 1 + int((untested[PARTNER].cum_sum() < _ENOUGH).sum())
    return untested["gene"].head(min(needed, _MOST_PARTNERS)).to_list()


def close_links(genes: list[str], gene_table: pl.DataFrame) -> list[Link]:
    if "chromosome" not in gene_table.columns:
        return []
    placed = gene_table.drop_nulls("chromosome")
    assembly = placed.group_by("chromosome").agg(pl.max("end"))["end"].sum()
    length = pl.col("end").max().over("chromosome").clip(int(assembly) // _MOST_CHROMOSOMES)
    placed = placed.with_columns(length=length)
    places = placed.filter(pl.col("gene").is_in(genes)).rows_by_key("gene", named=True, unique=True)
    links = []
    for first, second in combinations([gene for gene in genes if gene in places], 2):
        one, other = places[first], places[second]
        gap = max(0, max(one["start"], other["start"]) - min(one["end"], other["end"]))
        if one["chromosome"] == other["chromosome"] and gap < _LINKED_SHARE * one["length"]:
            links.append(Link(first, second, gap))
    return links
