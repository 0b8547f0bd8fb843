"""The simulated genome as ordinary files, for a user to copy from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, groupby
from pathlib import Path

import numpy as np

from genefate.demo.genome import (
    PROCESSES,
    TISSUES,
    TREATMENTS,
    Gene,
    chance_of_lethality,
    chance_of_redundancy,
    is_specialised,
    simulate_genes,
)
from genefate.run.seeds import random_stream

MANIFEST = "genome.toml"
PHENOTYPES = "mutants.tsv"
ESSENTIAL = "essential.tsv"

_MANIFEST_TEXT = """\
# Paths start at this file's folder. Every source is optional.
name = "Simulated plant"
simulated = true
annotation = "genes.gff3"
proteins = "proteins.fa"
hits = "hits.tsv"
families = "families.tsv"
domains = "domains.tsv"
pathways = "pathways.tsv"
pathway_classes = "pathway_classes.tsv"
enzymes = "enzymes.tsv"
aliases = "symbols.tsv"

[[expression]]
name = "tissues"
file = "expression_tissues.tsv"
values = "levels"

[[expression]]
name = "stresses"
file = "expression_stresses.tsv"
values = "fold_changes"

[[networks]]
name = "interaction"
file = "interactions.tsv"

[[gene_tables]]
name = "methylome"
file = "methylation.tsv"
category = "epigenetic"
columns = ["CG methylation"]
"""
_MUTANT_PAIRS = 240
_GENE_SPACING = 40_000


def write_genome(folder: Path, seed: int) -> None:
    genes, random = simulate_genes(seed), random_stream(seed, "demo files")
    by_family = groupby(sorted(genes, key=lambda gene: gene.family), lambda gene: gene.family)
    pairs = [pair for _, members in by_family for pair in combinations(members, 2)]

    def write(name: str, header: str, rows: Iterable[Sequence[object]]) -> None:
        lines = [header, *("\t".join(map(str, row)) for row in rows)]
        (folder / name).write_text("\n".join(lines).lstrip() + "\n", encoding="utf-8")

    def measured(values: np.ndarray) -> np.ndarray:
        return values + random.normal(0, 0.4, len(values))

    folder.mkdir(parents=True, exist_ok=True)
    write(MANIFEST, _MANIFEST_TEXT.rstrip(), [])
    write("genes.gff3", "##gff-version 3", _annotation_rows(genes))
    write("proteins.fa", "", ([f">{gene.name}.1\n{gene.sequence}"] for gene in genes))
    write("hits.tsv", "", (_hit(first, second) for first, second in pairs))
    write("families.tsv", "gene\tfamily", ((gene.name, f"F{gene.family:03d}") for gene in genes))
    write(
        "domains.tsv", "gene\tdomain", ((gene.name, f"D{gene.family % 150:03d}") for gene in genes)
    )
    write(
        "pathways.tsv",
        "gene\tpathway",
        ((gene.name, f"P{gene.process:02d}") for gene in genes[::4]),
    )
    write(
        "symbols.tsv",
        "gene\tsymbol",
        ((gene.name, f"DEM{at + 1}") for at, gene in enumerate(genes)),
    )
    levels = ((gene.name, *np.round(2 ** measured(gene.levels), 1)) for gene in genes)
    write("expression_tissues.tsv", "\t".join(["gene", *TISSUES]), levels)
    changes = ((gene.name, *np.round(measured(gene.responses), 2)) for gene in genes)
    write("expression_stresses.tsv", "\t".join(["gene", *TREATMENTS]), changes)
    edges = (
        (gene.name, genes[at % len(genes)].name) for gene in genes for at in sorted(gene.partners)
    )
    write("interactions.tsv", "gene_a\tgene_b", edges)
    write(
        "methylation.tsv",
        "gene\tCG methylation",
        ((gene.name, round(random.beta(1, 3), 2)) for gene in genes),
    )
    tested = (pairs[at] for at in sorted(random.permutation(len(pairs))[:_MUTANT_PAIRS]))
    write(
        PHENOTYPES,
        "gene_a\tgene_b\tsingle_a\tsingle_b\tdouble",
        (_trio(a, b, random) for a, b in tested),
    )
    classes = (
        (f"P{at:02d}", "specialised" if is_specialised(at) else "general")
        for at in range(PROCESSES)
    )
    write("pathway_classes.tsv", "pathway\tclass", classes)
    write(
        "enzymes.tsv", "gene\tEC", ((gene.name, f"1.1.1.{gene.family + 1}") for gene in genes[::2])
    )
    copies = Counter(gene.family for gene in genes)
    lethal = (
        (gene.name, int(random.random() < chance_of_lethality(gene, copies[gene.family])))
        for gene in genes[::4]
    )
    write(ESSENTIAL, "gene\tlabel", lethal)


def _annotation_rows(genes: list[Gene]) -> Iterable[Sequence[object]]:
    for chromosome, members in groupby(genes, lambda gene: gene.chromosome):
        for rank, gene in enumerate(members, 1):
            start, name = rank * _GENE_SPACING, gene.name
            place = (start, start + 3 * len(gene.sequence) + 2, ".", "+")
            yield (f"chr{chromosome}", "simulated", "gene", *place, ".", f"ID={name}")
            yield (
                f"chr{chromosome}",
                "simulated",
                "mRNA",
                *place,
                ".",
                f"ID={name}.1;Parent={name}",
            )
            yield (f"chr{chromosome}", "simulated", "CDS", *place, 0, f"Parent={name}.1")


def _hit(first: Gene, second: Gene) -> Sequence[object]:
    """A row of BLAST's tabular output."""
    length, same = len(first.protein), int((first.protein == second.protein).sum())
    bits = max(50, 2.3 * same - 0.4 * (length - same))
    names = (f"{first.name}.1", f"{second.name}.1")
    ends = (1, length, 1, length)
    return (
        *names,
        round(100 * same / length, 1),
        length,
        length - same,
        0,
        *ends,
        f"{1e8 * 2**-bits:.0e}",
        round(bits),
    )


def _trio(first: Gene, second: Gene, random: np.random.Generator) -> Sequence[object]:
    if random.random() < chance_of_redundancy(first, second):
        classes = (random.choice(["0", "0", "1A"]), "0", random.choice(["1B", "1C", "2"]))
    else:
        shown = random.choice(["1A", "1B", "1C"])
        classes = (shown, "0", shown)
    return (first.name, second.name, *classes)
