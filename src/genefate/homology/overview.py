"""The numbers behind the report of `genefate homology`."""

import re

import numpy as np
import polars as pl

from genefate.formats.dupgen import MODES
from genefate.genome.genome import Genome
from genefate.homology.orthologs import Comparison, compare_species
from genefate.homology.pairs import ranked
from genefate.homology.paralogs import Paralogs, find_paralogs
from genefate.homology.settings import homology_settings
from genefate.homology.tables import names, places
from genefate.run.results import Draft

_KS_STEP, _HIGHEST_KS = 0.1, 4.0
_MOST_CHROMOSOMES = 60
_LOST_SHARE = 0.1
_UNITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
_NUMERALS = {"X" * (number // 10) + _UNITS[number % 10]: number for number in range(1, 40)}


def write_overview(draft: Draft, genome: Genome, jobs: int | None) -> None:
    paralogs, comparisons = find_paralogs(genome, jobs=jobs), compare_species(genome, jobs)
    pairs, sizes = paralogs.pairs, np.bincount(paralogs.family)
    genes = draft.table("genes")
    plotted = [(genome, paralogs.anchors), *((one.species, one.anchors) for one in comparisons)]
    events = paralogs.blocks.select("block", "event")
    analyses = {
        "modes": pl.DataFrame(
            [
                (mode, (pairs["mode"] == mode).sum(), (genes["mode"] == mode).sum())
                for mode in MODES
            ],
            ["mode", "pairs", "genes"],
            orient="row",
        ).filter(pl.col("pairs") > 0),
        "family_sizes": pl.Series("size", sizes).value_counts(name="families").sort("size"),
        "ks_by_mode": _ks_by_mode(pairs),
        "ks_notes": pairs["note"].drop_nulls().value_counts(name="pairs").sort("note"),
        "events": _events(paralogs),
        "chromosomes": pl.concat(_axis(one)[1] for one, _ in plotted),
        "dot_plot": pl.concat(
            _dots(genome, other, anchors, events if other is genome else events.clear())
            for other, anchors in plotted
        ),
    }
    if comparisons:
        analyses["species"] = pl.concat(map(_species_row, comparisons))
    for name, table in analyses.items():
        draft.write_table(f"analyses/{name}", table)
    draft.summary |= {
        "genome": genome.name,
        "simulated": genome.manifest.simulated,
        "settings": vars(homology_settings(genome)),
        "given": sorted({source.role for source in genome.matches}),
        "counts": {
            "genes": len(genome.genes),
            "genes_in_families": sizes[sizes > 1].sum(),
            "families": np.sum(sizes > 1),
            "pairs": len(pairs),
            "pairs_with_ks": pairs["ks"].count(),
            "blocks": paralogs.anchors["block"].n_unique(),
        },
        "notes": _notes(genome, pairs),
    }


def _ks_by_mode(pairs: pl.DataFrame) -> pl.DataFrame:
    """A family of n genes has n - 1 duplications, so dispersed pairs count only if closest."""
    is_closest = pl.min_horizontal("rank_a", "rank_b") == 0
    counted = ranked(pairs).filter(is_closest | (pl.col("mode") != "dispersed").fill_null(False))
    return (
        counted.filter(pl.col("ks") < _HIGHEST_KS)
        .group_by(
            pl.col("mode").fill_null("unknown"),
            ks_from=((pl.col("ks") / _KS_STEP).floor() * _KS_STEP).round(3),
        )
        .len("pairs")
        .sort("mode", "ks_from")
        .with_columns(ks_to=(pl.col("ks_from") + _KS_STEP).round(3))
    )


def _events(paralogs: Paralogs) -> pl.DataFrame:
    blocks = paralogs.blocks.join(paralogs.anchors.group_by("block").len("pairs"), "block")
    ks = pl.col("ks").fill_null(np.inf)
    spread = {"median_ks": 0.5, "lowest_ks": 0.0, "highest_ks": 1.0}
    return (
        blocks.drop_nulls("event")
        .group_by("event")
        .agg(
            blocks=pl.len(),
            pairs=pl.col("pairs").sum(),
            saturated_blocks=pl.col("saturated").sum(),
            **{
                name: ks.quantile(at, "lower").replace(np.inf, None).round(3)
                for name, at in spread.items()
            },
        )
        .sort("event")
    )


def _species_row(one: Comparison) -> pl.DataFrame:
    return one.orthologs.select(
        species=pl.lit(one.species.name),
        genes_with_ortholog=pl.col("a").n_unique(),
        collinear_genes=one.anchors["a"].n_unique(),
        median_identity=pl.col("identity").median().round(3),
        median_ka_ks=pl.col("ka_ks").median().round(3),
    )


def _axis(genome: Genome) -> tuple[pl.Series, pl.DataFrame]:
    """Each gene's place on a dot plot, and where each of the largest chromosomes lies there."""
    genes = places(genome).with_row_index("gene")
    counts = genes.drop_nulls().group_by("chromosome").len().sort("len", "chromosome")
    largest = counts["chromosome"].tail(_MOST_CHROMOSOMES).to_list()
    rank = {name: at for at, name in enumerate(_in_natural_order(largest))}
    genes = genes.with_columns(
        rank=pl.col("chromosome").replace_strict(rank, default=len(rank), return_dtype=pl.Int64)
    )
    genes = genes.sort("rank", "chromosome", "start", "gene").with_row_index("place")
    genes = genes.with_columns(pl.when(pl.col("start").is_not_null()).then("place"))
    shown = genes.filter(pl.col("rank") < len(rank)).group_by("chromosome", maintain_order=True)
    spans = shown.agg(first=pl.col("place").min(), last=pl.col("place").max())
    return genes.sort("gene")["place"], spans.select(pl.lit(genome.name).alias("species"), pl.all())


def _in_natural_order(chromosomes: list[str]) -> list[str]:
    """2 before 10, and V before IX. Without a II, X is a sex chromosome."""
    numerals = {
        name: _NUMERALS.get(re.sub("(?i)^chr[a-z]*?_?(?=[IVX]+$)", "", name))
        for name in chromosomes
    }
    is_roman = 2 in numerals.values()

    def key(name: str) -> tuple[int, str]:
        padded = re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)
        return (is_roman and numerals[name]) or len(_NUMERALS) + 1, padded

    return sorted(chromosomes, key=key)


def _dots(
    genome: Genome, other: Genome, anchors: pl.DataFrame, events: pl.DataFrame
) -> pl.DataFrame:
    return anchors.join(events, "block", "left", maintain_order="left").select(
        species=pl.lit(other.name),
        block="block",
        event="event",
        gene_a=names(genome, anchors["a"], ""),
        gene_b=names(other, anchors["b"], ""),
        x=_axis(genome)[0].gather(anchors["a"]),
        y=_axis(other)[0].gather(anchors["b"]),
    )


def _notes(genome: Genome, pairs: pl.DataFrame) -> list[str]:
    notes = list(genome.notes)
    for one in (genome, *genome.species):
        for source, match in one.matches.items():
            if len(match.lost) > _LOST_SHARE * match.matched and source.role != "collinearity":
                notes.append(
                    f"{len(match.lost):,} ids in {source.path.name} match no gene, such as "
                    f"{match.lost[0][:60]}. `genefate check` lists more."
                )
    if pairs.is_empty():
        notes.append(
            "The ids match, but no two genes of this genome are alike enough to be paralogs."
        )
    if genome.positions is None:
        notes.append(
            "Add the annotation to the manifest for collinear blocks and duplication modes."
        )
    elif not genome.species and "transposed" not in pairs["mode"]:
        notes.append(
            "Add another species with its annotation to tell transposed pairs from dispersed."
        )
    if not any(genome.coding_sequences) and not pairs["ks"].count():
        notes.append("Add coding_sequences to the manifest for Ka, Ks and the age of each block.")
    return notes
