"""The tables of `genefate homology`, with genes by name."""

import numpy as np
import polars as pl

from genefate.formats.dupgen import MODES
from genefate.genome.genome import Genome
from genefate.homology.domains import gene_domains
from genefate.homology.history import gene_history
from genefate.homology.orthologs import compare_species
from genefate.homology.pairs import PAIR, both_ways
from genefate.homology.paralogs import Paralogs, find_paralogs
from genefate.homology.pseudogenes import find_pseudogenes
from genefate.run.results import Draft

_LEADING = ["mode", "ka", "ks", "ka_ks", "note"]
_NOWHERE = {"chromosome": pl.String, "start": pl.Int64, "end": pl.Int64}


def write_tables(draft: Draft, genome: Genome, jobs: int | None) -> None:
    paralogs = find_paralogs(genome, jobs=jobs)
    genes = _genes(genome, paralogs).hstack(gene_history(genome, jobs=jobs))
    pairs = paralogs.pairs
    same = paralogs.family[pairs["a"]] == paralogs.family[pairs["b"]]
    tables = {
        "families": genes.select("gene", "family", "family_size").sort(pl.Series(paralogs.family)),
        "pairs": pairs.select(
            names(genome, pairs["a"], "gene_a"),
            names(genome, pairs["b"], "gene_b"),
            *_LEADING,
            pl.when(pl.lit(same)).then(genes["family"].gather(pairs["a"])).alias("family"),
            pl.exclude(*PAIR, *_LEADING),
        ),
    }
    within = _blocks(genome, genome, paralogs.anchors).join(paralogs.blocks, "block", "left")
    comparisons = compare_species(genome, jobs)
    between = [_blocks(genome, one.species, one.anchors) for one in comparisons]
    tables["blocks"] = pl.concat([within.sort("block"), *between], how="diagonal")
    if comparisons:
        tables["orthologs"] = pl.concat(
            one.orthologs.join(one.anchors, PAIR, "left", maintain_order="left").select(
                names(genome, one.orthologs["a"], "gene"),
                pl.lit(one.species.name).alias("species"),
                names(one.species, one.orthologs["b"], "ortholog"),
                pl.exclude(*PAIR, "rough_ks"),
            )
            for one in comparisons
        )
    if (dead := find_pseudogenes(genome, jobs=jobs)) is not None:
        tables["pseudogenes"] = dead.with_columns(names(genome, dead["gene"], "gene"))
        genes = genes.with_columns(pseudogenes=np.bincount(dead["gene"], minlength=len(genes)))
    if (domains := gene_domains(genome, jobs)) is not None:
        rows, terms = domains.matrix.nonzero()
        tables["domains"] = pl.DataFrame(names(genome, rows, "gene")).with_columns(
            domain=pl.Series(domains.terms, dtype=pl.String).gather(terms),
            description=pl.Series(domains.labels, dtype=pl.String).gather(terms),
        )
    for name, table in (tables | {"genes": genes}).items():
        draft.write_table(name, _rounded(table))


def names(genome: Genome, genes: pl.Series | np.ndarray, heading: str) -> pl.Series:
    return pl.Series(heading, genome.genes).gather(genes)


def places(genome: Genome) -> pl.DataFrame:
    if genome.positions is None:
        return pl.DataFrame(schema=_NOWHERE).clear(len(genome.genes))
    return genome.positions.select(*_NOWHERE)


def _genes(genome: Genome, paralogs: Paralogs) -> pl.DataFrame:
    """A gene's mode is the first in `MODES` that one of its pairs has."""
    links = both_ways(paralogs.pairs.select(*PAIR, "mode", "evalue", "similarity"))
    closeness = links.sort(-pl.col("similarity"), "evalue", "b", nulls_last=True)
    by_gene = closeness.group_by("a").agg(
        pl.col("b", "similarity").first(),
        mode=pl.col("mode").cast(pl.Enum(MODES)).min().cast(pl.String),
        paralogs=pl.len(),
    )
    rows = pl.DataFrame({"a": np.arange(len(genome.genes))}).join(by_gene, "a", "left").sort("a")
    return rows.select(
        names(genome, rows["a"], "gene"),
        *places(genome),
        family=pl.Series(paralogs.family_names).gather(paralogs.family),
        family_size=np.bincount(paralogs.family)[paralogs.family],
        paralogs=pl.col("paralogs").fill_null(0),
        mode="mode",
        closest_paralog=names(genome, rows["b"], ""),
        similarity="similarity",
    )


def _blocks(genome: Genome, other: Genome, anchors: pl.DataFrame) -> pl.DataFrame:
    sides = {"a": places(genome)[anchors["a"]], "b": places(other)[anchors["b"]]}
    rows = anchors.with_columns(
        column.alias(f"{column.name}_{side}") for side in sides for column in sides[side]
    )
    extents = [
        extent
        for side in sides
        for extent in (
            pl.col(f"chromosome_{side}").first(),
            pl.col(f"start_{side}").min(),
            pl.col(f"end_{side}").max(),
        )
    ]
    blocks = rows.group_by("block", maintain_order=True).agg(
        *extents, is_reversed=pl.corr("start_a", "start_b").fill_nan(None) < 0, pairs=pl.len()
    )
    return blocks.select(pl.lit(other.name).alias("species"), pl.all())


def _rounded(table: pl.DataFrame) -> pl.DataFrame:
    table = table.with_columns((pl.selectors.float() - pl.selectors.matches("^evalue$")).round(5))
    if "evalue" in table.columns:
        written = pl.Series([e if e is None else float(f"{e:.3g}") for e in table["evalue"]])
        table = table.with_columns(evalue=written.cast(pl.Float64))
    return table
