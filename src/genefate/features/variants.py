"""How many variants each gene has, and of which effect."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from genefate.features.coding_effects import EFFECTS, annotated_effects, computed_effects
from genefate.features.evidence import Evidence, Measure
from genefate.features.table import Feature
from genefate.features.tracks import on_one_line, overlap_counts
from genefate.genome.genome import Genome
from genefate.genome.roles import Source
from genefate.genome.sources.genome_sequence import GENOME_SEQUENCE
from genefate.genome.sources.variants import VARIANTS


def variants(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    for source, sites in genome.load(VARIANTS).items():
        assert genome.positions is not None
        genes, placed = on_one_line(genome.positions, sites)
        starts, ends = genes["start"].to_numpy(), genes["end"].to_numpy()
        lengths = pl.col("alt").list.eval(pl.element().str.len_bytes()).list.max()
        snps = placed.filter(lengths == 1, pl.col("ref").str.len_bytes() == 1)
        count = overlap_counts(placed, starts, ends)
        found = {
            "variants": count,
            "SNPs": overlap_counts(snps, starts, ends),
            "variants per kb": 1000 * count / (ends - starts + 1),
            **{
                name: values + 0 * count for name, values in _effects(genome, source, sites).items()
            },
        }
        for name, values in found.items():
            yield Measure(Feature(f"{name} [{source.name}]", "variation", source.name), values)


def _effects(genome: Genome, source: Source, sites: pl.DataFrame) -> dict[str, np.ndarray]:
    """A site counts once for a gene, by its worst effect on any isoform."""
    assert genome.positions is not None
    models, known = genome.catalogue.models, np.ones(len(genome.genes), bool)
    rows = annotated_effects(genome, sites)
    if rows.is_empty():
        chromosomes = genome.load_one(GENOME_SEQUENCE)
        if (
            chromosomes is None
            or models is None
            or "CDS" not in models.parts.get_column("type", default=[])
        ):
            genome.note(
                f"The effects of the variants in {source.path.name} are unknown. For those, add "
                "genome_sequence and an annotation with CDS rows, or annotate it with SnpEff."
            )
            return {}
        rows = computed_effects(genome, sites, chromosomes)
        known = genome.positions["chromosome"].is_in([*chromosomes]).fill_null(False).to_numpy()
    worst = rows.group_by("site", "gene").agg(pl.min("effect"))
    counts = np.where(known, 0.0, np.nan)[:, None].repeat(len(EFFECTS), axis=1)
    np.add.at(counts, (worst["gene"].to_numpy(), worst["effect"].to_numpy()), 1)
    found = {f"{name} variants": counts[:, at] for at, name in enumerate(EFFECTS)}
    coding = counts.sum(axis=1)
    changing = 1 - counts[:, -1] / np.where(coding > 0, coding, np.nan)
    return found | {"share of coding variants that change the protein": changing}
