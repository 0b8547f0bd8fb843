"""A simulated species tree and gene families, with three modules planted among them."""

import math
from pathlib import Path

import numpy as np

from genefate.coevolution.simulate import simulate_families
from genefate.coevolution.species_tree import SpeciesTree, dated_species_tree
from genefate.formats.newick import Tree, format_newick
from genefate.run.files import write_tsv
from genefate.run.seeds import random_stream

# Families are named by group and member, so the modules are G001_*, G002_* and G003_*.
MODULE_SIZES = (6, 5, 4)
_COUPLING = 0.9
_LONE_FAMILIES = 135
_SPECIES = 64
_HEIGHT = 500


def write_example_trees(folder: Path, seed: int) -> tuple[Path, Path]:
    """Write `species.nwk` and `gene_trees.tsv` into `folder`, and return their paths."""
    tree = random_species_tree(_SPECIES, random_stream(seed, "species tree")).scaled(_HEIGHT)
    groups = [(size, _COUPLING) for size in MODULE_SIZES] + [(1, 0.0)] * _LONE_FAMILIES
    families = simulate_families(tree, groups, seed=seed, jobs=1)
    folder.mkdir(parents=True, exist_ok=True)
    species, gene_trees = folder / "species.nwk", folder / "gene_trees.tsv"
    species.write_text(format_newick(tree.as_tree()) + "\n", "utf-8")
    write_tsv(gene_trees, families.select("family", "newick"))
    return species, gene_trees


def random_species_tree(count: int, random: np.random.Generator) -> SpeciesTree:
    """Join two lineages at a time, at random ages."""
    names = [f"sp{number:02}" for number in range(1, count + 1)] + [""] * (count - 1)
    ages = [0.0] * count + sorted(random.uniform(0.1, 1, count - 1).tolist())
    tree = Tree(names, [math.nan] * len(names), [()] * count)
    lineages = list(range(count))
    for node in range(count, len(names)):
        at = int(random.integers(len(lineages) - 1))
        tree.children.append(tuple(lineages[at : at + 2]))
        lineages[at : at + 2] = [node]
        for child in tree.children[node]:
            tree.lengths[child] = ages[node] - ages[child]
    return dated_species_tree(tree)
