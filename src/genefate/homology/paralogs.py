"""A genome's families and candidate pairs, from the manifest's files or else computed."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from genefate.formats.dupgen import MODES
from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN
from genefate.genome.roles import Role
from genefate.genome.sources.collinearity import COLLINEARITY
from genefate.genome.sources.duplicates import DUPLICATES
from genefate.genome.sources.families import FAMILIES
from genefate.genome.sources.hits import HITS
from genefate.genome.sources.orthogroups import ORTHOGROUPS
from genefate.homology import families, measures
from genefate.homology.events import dated_blocks
from genefate.homology.kaks import KA_KS, SATURATED
from genefate.homology.modes import duplication_modes
from genefate.homology.orthologs import Comparison, compare_species
from genefate.homology.own_rates import own_rates
from genefate.homology.pairs import NO_HITS, PAIR, lower_first, ranked
from genefate.homology.settings import homology_settings
from genefate.homology.synteny import NO_ANCHORS, GeneOrder, blocks_within
from genefate.run.errors import InputError

MOST_FAMILY_PAIRS = 20_000_000

_HIGHEST_GIVEN_KS = 10  # programs print 99, or a ceiling, for a saturated pair


@dataclass(frozen=True)
class Paralogs:
    """`pairs` has every two genes of one family and every other hit, as positions `a < b`.

    Its columns are `evalue, identity, similarity, reciprocal_best, mode, block, event`, then
    `ka, ks, ka_ks, codons, note`, then each copy's own rates. Null is unknown.
    """

    family: np.ndarray  # for each gene; 0 is the largest, and a gene alone has its own
    family_names: list[str]
    pairs: pl.DataFrame
    anchors: pl.DataFrame  # block, a, b, with `a` in the block's first stretch
    blocks: pl.DataFrame  # block, ks, saturated, event, for those that have rates


def has_paralog_evidence(genome: Genome) -> bool:
    roles: list[Role] = [HITS, FAMILIES, ORTHOGROUPS, COLLINEARITY, DUPLICATES]
    return any(map(genome.sources, roles)) or any(genome.proteins)


def find_paralogs(genome: Genome, *, jobs: int | None = None) -> Paralogs:
    if not has_paralog_evidence(genome):
        remedy = "Add the proteins or coding_sequences, or else hits or families"
        raise genome.manifest.error("there is nothing to find paralogs from", remedy)
    if find_paralogs not in genome.memo:
        genome.memo[find_paralogs] = _find(genome, jobs)
    return genome.memo[find_paralogs]


def _find(genome: Genome, jobs: int | None) -> Paralogs:
    # Mistakes in the files should show before the search has run.
    settings, given = homology_settings(genome), _given_duplicates(genome)
    collinear, listed = genome.load_one(COLLINEARITY), _listed_families(genome)
    measures.check_coding_sequences(genome)
    outgroups = [
        one
        for one in compare_species(genome, jobs)
        if settings.outgroup in (None, one.species.name)
    ]

    anchors = NO_ANCHORS
    if collinear is not None:
        anchors = collinear.filter(pl.min_horizontal(PAIR) != UNKNOWN, pl.col("a") != pl.col("b"))
    pairs = _with_pairs(_hits(genome, jobs), given, lower_first(anchors))
    pairs = pairs.hstack(measures.similarities(genome.proteins, pairs, jobs))
    family, names = listed or _clustered(genome, pairs, jobs)
    others = families.family_pairs(family).join(pairs, PAIR, "anti").sort(PAIR)
    others = others.hstack(measures.similarities(genome.proteins, others, jobs))
    pairs = _with_reciprocal_best(pl.concat([pairs, others], how="diagonal").sort(PAIR))

    order = None if genome.positions is None else GeneOrder.of(genome.positions)
    if collinear is None and order is not None:
        hits = pairs.drop_nulls("evalue") if pairs["evalue"].count() else pairs
        anchors = blocks_within(hits, order)
    pairs = _joined(pairs, lower_first(anchors).group_by(PAIR).min())
    mode = duplication_modes(pairs, order, _ancestral_genes(genome, outgroups, collinear))
    pairs = pairs.with_columns(mode=mode).hstack(measures.rates(genome, pairs, jobs))
    pairs = _with_given(pairs, given)
    blocks = dated_blocks(anchors, pairs, settings.event_borders)
    pairs = pairs.join(blocks.select("block", "event"), "block", "left", maintain_order="left")
    pairs = _joined(pairs, own_rates(genome, pairs, outgroups, jobs))
    return Paralogs(family, names, pairs.drop("rough_ks"), anchors, blocks)


def _hits(genome: Genome, jobs: int | None) -> pl.DataFrame:
    hits, limit = genome.load_one(HITS), homology_settings(genome).evalue
    if hits is None:
        return measures.own_hits(genome, jobs) if any(genome.proteins) else NO_HITS
    if not (hits["evalue"] <= limit).any():
        problem = f"no hit between two genes has an E-value of {limit:g} or less"
        remedy = "Check its columns, or raise evalue under [homology]"
        raise InputError(problem, remedy, path=genome.sources(HITS)[0].path)
    return hits.filter(pl.col("evalue") <= limit)


def _listed_families(genome: Genome) -> tuple[np.ndarray, list[str]] | None:
    rows, groups = genome.load_one(FAMILIES), genome.load_one(ORTHOGROUPS)
    rows = groups.own if rows is None and groups is not None else rows
    if rows is None:
        return None
    family, names = families.listed_families(genome.genes, rows)
    _check_sizes(genome, family)
    return family, names


def _clustered(
    genome: Genome, hits: pl.DataFrame, jobs: int | None
) -> tuple[np.ndarray, list[str]]:
    is_chen = homology_settings(genome).clustering == "single_linkage"
    cluster = families.single_linkage if is_chen else families.markov_clusters
    family = cluster(len(genome.genes), hits)
    _check_sizes(genome, family)
    if not is_chen and hits["similarity"].count():
        family = families.unchained(
            family,
            hits,
            np.array([len(protein) for protein in genome.proteins]),
            lambda pairs: measures.similarities(genome.proteins, pairs, jobs)["similarity"],
        )
    return family, [f"F{number + 1:05}" for number in range(family.max() + 1)]


def _check_sizes(genome: Genome, family: np.ndarray) -> None:
    sizes = np.bincount(family)
    paired = sizes[sizes <= families.LARGEST_PAIRED_FAMILY]
    if (count := np.sum(paired * (paired - 1) // 2)) > MOST_FAMILY_PAIRS:
        problem = f"the families make {count:,} pairs, and the limit is {MOST_FAMILY_PAIRS:,}"
        remedy = "Give narrower families, or remove transposon genes from the annotation"
        raise genome.manifest.error(problem, remedy)
    if len(paired) < len(sizes):
        genome.note(
            f"The largest family has {sizes[0]:,} genes. In families of over "
            f"{families.LARGEST_PAIRED_FAMILY:,}, only genes with a hit between them are paired."
        )


def _with_pairs(hits: pl.DataFrame, *others: pl.DataFrame) -> pl.DataFrame:
    more = (rows.select(PAIR) for rows in others)
    return pl.concat([hits, *more], how="diagonal").group_by(PAIR).min().sort(PAIR)


def _with_reciprocal_best(pairs: pl.DataFrame) -> pl.DataFrame:
    is_best = ranked(pairs).select(pl.max_horizontal("rank_a", "rank_b") == 0).to_series()
    is_ranked = pl.col("evalue").is_not_null() | pl.col("similarity").is_not_null()
    can_tell = pl.lit(bool(pairs["evalue"].count())) | is_ranked
    return pairs.with_columns(reciprocal_best=pl.when(can_tell).then(is_best & is_ranked))


def _joined(pairs: pl.DataFrame, more: pl.DataFrame) -> pl.DataFrame:
    return pairs.join(more, PAIR, "left", maintain_order="left", suffix="_given")


def _ancestral_genes(
    genome: Genome, outgroups: list[Comparison], collinear: pl.DataFrame | None
) -> np.ndarray | None:
    """The genes that are collinear with another species, if any are."""
    ancestral = np.zeros(len(genome.genes), bool)
    for outgroup in outgroups:
        ancestral[outgroup.anchors["a"]] = True
    if collinear is not None:
        across = collinear.filter((pl.min_horizontal(PAIR) == UNKNOWN).all().over("block"))
        genes = across.select(pl.max_horizontal(PAIR)).to_series().to_numpy()
        ancestral[genes[genes != UNKNOWN]] = True
    return ancestral if ancestral.any() else None


def _given_duplicates(genome: Genome) -> pl.DataFrame:
    schema = {"a": pl.Int64, "b": pl.Int64, "mode": pl.String, "ka": pl.Float64, "ks": pl.Float64}
    rows = pl.concat([pl.DataFrame(schema=schema), *genome.load(DUPLICATES).values()])
    first_mode = pl.col("mode").cast(pl.Enum(MODES)).min().cast(pl.String)
    return rows.group_by(PAIR).agg(first_mode, pl.col("ka", "ks").median())


def _with_given(pairs: pl.DataFrame, given: pl.DataFrame) -> pl.DataFrame:
    """What the user's files say of a pair goes before what was computed."""
    ks = pl.col("ks_given")
    has_ks, is_usable = ks.is_not_null(), ks < _HIGHEST_GIVEN_KS
    rows = _joined(pairs, given).with_columns(
        mode=pl.coalesce("mode_given", "mode"),
        ka=pl.coalesce("ka_given", "ka"),
        ks=pl.when(is_usable).then(ks).when(~has_ks).then("ks"),
        rough_ks=pl.coalesce(ks, "rough_ks"),
        note=pl.when(~is_usable).then(pl.lit(SATURATED)).when(~has_ks).then("note"),
    )
    return rows.with_columns(ka_ks=KA_KS).select(pairs.columns)
