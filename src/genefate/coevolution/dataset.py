"""What `reconcile` and `coevolution` share: reading the trees, and writing the families' events."""

from pathlib import Path

import polars as pl

from genefate.coevolution.families import Families, skipped_table
from genefate.coevolution.species_tree import SpeciesTree, dated_species_tree
from genefate.formats.gene_trees import (
    TreeText,
    orthofinder_results,
    read_gene_trees,
    species_tree_file,
)
from genefate.formats.newick import read_newick
from genefate.run.errors import AnyPath, InputError
from genefate.run.results import Draft


def load_species_tree(draft: Draft, path: AnyPath) -> SpeciesTree:
    file = species_tree_file(path)
    tree = dated_species_tree(read_newick(file), file)
    draft.add_inputs([file])
    return tree


def load_gene_trees(draft: Draft, species_tree: AnyPath, path: AnyPath | None) -> list[TreeText]:
    if path is None and not orthofinder_results(species_tree):
        remedy = "Give them after the species tree, or give OrthoFinder's results folder alone"
        raise InputError("there are no gene trees", remedy)
    trees = read_gene_trees(path or species_tree, species_tree=species_tree_file(species_tree))
    files: dict[Path, None] = dict.fromkeys(tree.path for tree in trees)
    draft.add_inputs(files)
    return trees


def write_families(draft: Draft, families: Families) -> None:
    events = families.events
    plurals = ["duplications", "transfers", "losses", "arrivals"]
    totals = pl.DataFrame(events.totals().round(4), plurals, orient="row")
    draft.write_table("families", families.table.hstack(totals.drop("arrivals")))
    expected = events.expected()
    is_arrival = pl.col("type") == "A"
    draft.write_table("events", expected.filter(~is_arrival))
    draft.write_table("arrivals", expected.filter(is_arrival))
    pooled = pl.DataFrame(events.pooled().round(4), plurals, orient="row")
    draft.write_table("analyses/branches", families.species_tree.as_table().hstack(pooled))
    draft.write_table("skipped", skipped_table(families.skipped))
    draft.summary["notes"] = [*families.species_tree.notes, *families.notes]
    draft.summary["metrics"] = {
        "species": len(families.species_tree.species),
        "families": len(events.families),
        "skipped": len(families.skipped),
        **{name: round(float(totals[name].sum()), 2) for name in plurals[:-1]},
    }
