"""Each pair's genetic interaction, from the fitness of single plants or colonies."""

import numpy as np
import polars as pl
from scipy import stats

from genefate.formats.table import Table, first_true
from genefate.formats.tabular import read_table
from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN
from genefate.genome.roles import Source
from genefate.run.errors import AnyPath
from genefate.stats.corrections import benjamini_hochberg
from genefate.studies.labels import NO_LABEL, coded, id_columns
from genefate.studies.question import name_ranks
from genefate.studies.redundancy.question import REDUNDANCY

# The two bits say which gene is mutant.
_GENOTYPES = {
    "WT": 0,
    "wild type": 0,
    "MA": 1,
    "A": 1,
    "MB": 2,
    "B": 2,
    "DM": 3,
    "AB": 3,
    "double": 3,
}
_ALLELES = {"WT": 0, "MUT": 1, "mutant": 1}
_BLOCK_HEADINGS = ("block", "flat", "tray", "plate")
_FEWEST_REPLICATES = 2


def interactions(genome: Genome, path: AnyPath, sets: AnyPath | None, trait: str) -> pl.DataFrame:
    """`a, b` (positions), `individuals`, `interaction` with `low` and `high`, `p` and `q`."""
    table = read_table(path, expected=["genotype", "set", trait])
    rows = _individuals(genome, table, sets, trait)
    found = []
    for (a, b), own in rows.sort("order", "block", "genotype", "fitness").group_by(
        "a", "b", maintain_order=True
    ):
        blocks = [
            [cell["fitness"].to_numpy() for cell in block.partition_by("genotype")]
            for block in own.partition_by("block")
        ]
        blocks = [
            b
            for b in blocks
            if len(b) == 4 and min(map(len, b)) >= _FEWEST_REPLICATES and b[0].mean() > 0
        ]
        if blocks:
            found.append(
                (
                    a,
                    b,
                    sum(len(cell) for block in blocks for cell in block),
                    *estimate_interaction(blocks),
                )
            )
    if not found:
        remedy = f"Give {_FEWEST_REPLICATES} or more each of WT, MA, MB and DM in a block"
        raise table.error("no pair has all four genotypes in one block", remedy)
    if lacking := rows.n_unique(["a", "b"]) - len(found):
        genome.note(f"In {table.path.name}, {lacking:,} pairs lack a genotype in every block.")
    pairs = pl.DataFrame(
        found, ["a", "b", "individuals", "interaction", "low", "high", "p"], orient="row"
    )
    return pairs.with_columns(q=benjamini_hochberg(pairs["p"].to_numpy()))


def estimate_interaction(blocks: list[list[np.ndarray]]) -> tuple[float, float, float, float]:
    """W_ab - W_a W_b, relative to each block's wild type, with its 95% interval and p-value.

    The variance is by the delta method and the degrees of freedom by Welch and Satterthwaite.
    Resampling would be far too sure of a few replicates.
    """
    counts, means, variances = np.array(
        [[(len(cell), cell.mean(), cell.var(ddof=1)) for cell in block] for block in blocks]
    ).T
    wild, a, b, double = means
    # A block's estimate is about as sure as its smallest genotypes allow.
    weights = 1 / (1 / counts).sum(axis=0)
    weights /= weights.sum()
    estimate = weights @ (double / wild - a * b / wild**2)
    slopes = np.array([2 * a * b / wild - double, -b, -a, wild]) / wild**2
    parts = np.maximum((weights * slopes) ** 2 * variances / counts, 1e-24)
    spread = stats.t(parts.sum() ** 2 / (parts**2 / (counts - 1)).sum(), scale=np.sqrt(parts.sum()))
    margin = spread.ppf(0.975)
    return estimate, estimate - margin, estimate + margin, 2 * spread.sf(abs(estimate))


def _individuals(genome: Genome, table: Table, sets: AnyPath | None, trait: str) -> pl.DataFrame:
    genotype = coded(table, table.require("genotype"), _GENOTYPES, "Write WT, MA, MB or DM")
    if table.find(trait) is None:
        raise table.error(
            f"there is no column {trait!r}", "Name the column of fitness with --trait"
        )
    fitness = table.numbers([trait], np.float64)[:, 0]
    if (row := first_true(fitness < 0)) is not None:
        raise table.error("a fitness is negative", "Give counts or ratios, not logarithms", row)
    usable = np.isfinite(fitness) & (genotype != NO_LABEL)
    alleles = [table.find(name) for name in ("MA", "MB")]
    for bit, column in enumerate(alleles):
        if column is not None:
            allele = coded(table, column, _ALLELES, "Write WT or MUT")
            usable &= (allele == NO_LABEL) | (allele == (genotype >> bit) & 1)
    if clashing := int((np.isfinite(fitness) & (genotype != NO_LABEL) & ~usable).sum()):
        genome.note(
            f"In {table.path.name}, {clashing:,} rows whose genotype contradicts MA and MB "
            "are left out."
        )
    genes = _genes(genome, table, sets)
    if lost := int((usable & (genes == UNKNOWN).any(axis=1)).sum()):
        genome.note(f"In {table.path.name}, {lost:,} rows are of sets whose genes are not known.")
    ranks = name_ranks(genome)[genes]
    is_swapped = ranks[:, 0] > ranks[:, 1]
    headings = [at for at in (table.find("set"), table.find(*_BLOCK_HEADINGS)) if at is not None]
    rows = pl.DataFrame({"fitness": fitness}).with_columns(
        a=np.where(is_swapped, genes[:, 1], genes[:, 0]),
        b=np.where(is_swapped, genes[:, 0], genes[:, 1]),
        order=ranks.min(axis=1) * len(genome.genes) + ranks.max(axis=1),
        genotype=np.where(is_swapped & np.isin(genotype, (1, 2)), 3 - genotype, genotype),
        block=pl.concat_str(pl.lit(""), *map(table.text, headings), separator="\t"),
    )
    return rows.filter(usable & (genes != UNKNOWN).all(axis=1) & (genes[:, 0] != genes[:, 1]))


def _genes(genome: Genome, table: Table, sets: AnyPath | None) -> np.ndarray:
    """Each row's two genes, from its own columns or through its set."""
    if sets is None and table.find("gene_a") is None:
        remedy = "Add columns gene_a and gene_b, or give each set's genes with --fitness-sets"
        raise table.error("nothing says which genes are mutant", remedy)
    named = table if sets is None else read_table(sets, expected=["set"])
    names = map(named.text, id_columns(genome, REDUNDANCY, named))
    genes = np.column_stack(genome.match_pairs(Source("labels", "fitness", named.path), *names))
    if sets is None:
        return genes
    listed, wanted = (
        one.text("set").str.to_lowercase().str.replace(r"^0+(\d)", "$1") for one in (named, table)
    )
    first = wanted.replace_strict(dict(zip(listed, range(len(listed)), strict=True)), default=-1)
    last = listed.replace_strict(dict(zip(listed, range(len(listed)), strict=True))).to_numpy()
    if (
        row := first_true((genes != genes[last]).any(axis=1) & (listed != "").to_numpy())
    ) is not None:
        raise named.error(f"set {listed[row]} is listed again with other genes", "Keep one", row)
    return np.vstack([genes, [UNKNOWN, UNKNOWN]])[first.to_numpy()]
