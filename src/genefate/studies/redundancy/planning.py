"""Which paralogs to knock out with a gene, and whether a cross can combine them."""

from dataclasses import dataclass
from itertools import combinations

import polars as pl

# A chromosome is about 100 cM long in most species, so this is about 5 cM.
_LINKED_SHARE = 0.05
_ENOUGH = 0.8
_MOST_PARTNERS = 4


@dataclass(frozen=True)
class Link:
    """Two genes so close that few gametes recombine between them."""

    first: str
    second: str
    bases: int


def knockout_partners(paralogs: pl.DataFrame) -> list[str]:
    """The fewest paralogs that carry most of the chance that the gene is backed up.

    A paralog known to be redundant is enough. Otherwise those called redundant are added, best
    first, until they hold four fifths of the called paralogs' odds.
    """
    known = paralogs.filter(label=1)
    if known.height:
        return known["gene"].head(1).to_list()
    called = paralogs.filter(pl.col("label").is_null(), call=1)
    odds = called["score"] / (1 - called["score"].clip(upper_bound=0.999))
    needed = 1 + int((odds.cum_sum() < _ENOUGH * odds.sum()).sum())
    return called["gene"].head(min(needed, _MOST_PARTNERS)).to_list()


def close_links(genes: list[str], gene_table: pl.DataFrame) -> list[Link]:
    if "chromosome" not in gene_table.columns:
        return []
    placed = gene_table.drop_nulls("chromosome").with_columns(
        length=pl.col("end").max().over("chromosome")
    )
    places = placed.filter(pl.col("gene").is_in(genes)).rows_by_key("gene", named=True, unique=True)
    links = []
    for first, second in combinations([gene for gene in genes if gene in places], 2):
        one, other = places[first], places[second]
        gap = max(0, max(one["start"], other["start"]) - min(one["end"], other["end"]))
        if one["chromosome"] == other["chromosome"] and gap < _LINKED_SHARE * one["length"]:
            links.append(Link(first, second, gap))
    return links
