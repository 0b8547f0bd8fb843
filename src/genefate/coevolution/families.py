"""Reconciling every family of a data set, and setting aside those that cannot be used."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Literal, get_args

import numpy as np
import polars as pl

from genefate.coevolution.coins import event_chances
from genefate.coevolution.cost_table import Costs
from genefate.coevolution.events import Events
from genefate.coevolution.gene_tree import all_rootings, rooted_clades
from genefate.coevolution.history import likeliest_history
from genefate.coevolution.leaf_species import LeafSpecies
from genefate.coevolution.reconcile import MOST_CELLS, Reconciler
from genefate.coevolution.species_tree import SpeciesTree
from genefate.formats.gene_trees import TreeText
from genefate.formats.recphyloxml import GeneClade
from genefate.run.errors import AnyPath, InputError
from genefate.run.parallel import blocks, core_count, parallel_map

Rooting = Literal["auto", "keep", "search"]

_MOST_IN_BLOCK = 250


@dataclass(frozen=True)
class Families:
    """The families' events, a row of `table` for each, and which species have them if known."""

    species_tree: SpeciesTree
    events: Events
    table: pl.DataFrame
    presence: np.ndarray | None = None
    skipped: dict[str, InputError] = field(default_factory=dict)
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class _Family:
    name: str
    cost: float
    count: Decimal
    chances: np.ndarray
    species: np.ndarray
    is_unrooted: bool
    has_polytomies: bool


def reconcile_families(
    species_tree: SpeciesTree,
    trees: Sequence[TreeText],
    *,
    costs: Costs,
    rooting: Rooting = "auto",
    species_map: AnyPath | None = None,
    jobs: int | None = None,
    keep_history: Callable[[str, GeneClade], object] | None = None,
) -> Families:
    """Reconcile the trees, handing one history of each to `keep_history` if it is given."""
    if rooting not in get_args(Rooting):
        raise InputError(f"rooting is {rooting!r}", f"Choose from {', '.join(get_args(Rooting))}")
    leaf_species = LeafSpecies(species_tree.species, trees, species_map)

    def one(reconciler: Reconciler, text: TreeText) -> _Family:
        tree = text.parse()
        species = leaf_species.of(tree)
        clades = rooted_clades(tree, species, species_tree)
        is_unrooted = len(tree.children[-1]) > 2 if tree.rooted is None else not tree.rooted
        if is_unrooted := rooting == "search" or (rooting == "auto" and is_unrooted):
            clades = all_rootings(clades)
        found = reconciler.reconcile(clades)
        if keep_history:
            keep_history(text.family, likeliest_history(found, clades, species_tree))
        widths = list(map(len, tree.children))
        widths[-1] -= is_unrooted
        chances = event_chances(found.bins, found.weights)
        leaves = np.array([leaf for leaf in species if leaf >= 0], np.int16)
        return _Family(
            text.family, found.cost, found.count, chances, leaves, is_unrooted, max(widths) > 2
        )

    def several(block: slice) -> list[_Family | InputError]:
        reconciler = Reconciler(species_tree, costs)
        outcomes: list[_Family | InputError] = []
        for text in trees[block]:
            try:
                outcomes.append(one(reconciler, text))
            except InputError as error:
                problem = f"in family {text.family}, {error.problem}"
                outcomes.append(InputError(problem, error.remedy, path=text.path, line=text.line))
        return outcomes

    # Each thread has its own table of costs, which grows with the square of the species.
    rows = len(species_tree.species) + max(tree.text.count(",") for tree in trees)
    jobs = min(core_count(jobs), max(1, MOST_CELLS // (rows * len(species_tree.slices.branch))))
    work = blocks(len(trees), min(_MOST_IN_BLOCK, 1 + len(trees) // 16))
    done = parallel_map(several, work, jobs=jobs, step="Reconciling")
    outcomes = dict(zip((t.family for t in trees), (o for part in done for o in part), strict=True))
    skipped = {name: error for name, error in outcomes.items() if isinstance(error, InputError)}
    if 2 * len(skipped) > len(trees):
        first = next(iter(skipped.values()))
        problem = f"{len(skipped):,} of {len(trees):,} families cannot be used; {first.problem}"
        raise InputError(problem, first.remedy, path=first.path, line=first.line)
    used = [family for family in outcomes.values() if isinstance(family, _Family)]
    return _gathered(species_tree, used, skipped)


def skipped_table(skipped: dict[str, InputError]) -> pl.DataFrame:
    rows = [
        (family, Path(error.path or "").name, error.line, error.problem, error.remedy)
        for family, error in skipped.items()
    ]
    schema = {"family": str, "file": str, "line": int, "problem": str, "remedy": str}
    return pl.DataFrame(rows, schema, orient="row")


def _gathered(
    species_tree: SpeciesTree, used: list[_Family], skipped: dict[str, InputError]
) -> Families:
    names = [family.name for family in used]
    presence = np.zeros((len(used), len(species_tree.species)), bool)
    for row, family in zip(presence, used, strict=True):
        row[family.species] = True
    counts = pl.Series([float(f"{family.count:.15e}") for family in used])
    if counts.is_infinite().any():
        # Past 1e308 no number type holds a count, so the column becomes text.
        counts = pl.Series([f"{family.count:.16g}" for family in used])
    table = pl.DataFrame(
        {
            "family": names,
            "cost": [family.cost for family in used],
            "reconciliations": counts,
            "genes": [len(family.species) for family in used],
            "species": presence.sum(1),
        }
    )
    notes = []
    if unrooted := sum(family.is_unrooted for family in used):
        notes.append(f"{unrooted:,} unrooted gene tree(s) were taken over all cheapest rootings.")
    if resolved := sum(family.has_polytomies for family in used):
        notes.append(f"Polytomies in {resolved:,} gene tree(s) were resolved by the species tree.")
    events = Events.join(names, species_tree.names, [family.chances for family in used])
    return Families(species_tree, events, table, presence, skipped, notes)
