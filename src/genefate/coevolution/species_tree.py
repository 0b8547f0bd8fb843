"""The dated species tree, cut into the time slices that keep transfers consistent."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from genefate.formats.newick import Tree
from genefate.run.errors import AnyPath, InputError, some

MOST_SPECIES = 1_000

# Root-to-leaf sums that differ by less than this share of the height are dates, rounded.
_ROUNDING = 0.02


class Slices(NamedTuple):
    """Where a gene can be. Slice t has lanes 0 to n - t - 1, and a branch keeps its lane.

    The speciation of slice t is in lane `fork[t]`. Below it, one child goes on in that lane and
    the other in the last lane of slice t - 1. Place `start[t] + lane` lies on `branch[place]`.
    """

    start: np.ndarray
    fork: np.ndarray
    branch: np.ndarray


@dataclass(frozen=True)
class SpeciesTree:
    """A binary tree with the leaves first, then the inner nodes from youngest to oldest.

    A node also stands for the branch above it. `notes` say what had to be assumed, and `labels`
    are the names that the user's tree gave to inner nodes.
    """

    names: list[str]
    children: list[tuple[int, ...]]
    ages: np.ndarray
    notes: tuple[str, ...] = ()
    labels: dict[str, int] = field(default_factory=dict)

    @property
    def species(self) -> list[str]:
        return self.names[: (len(self.names) + 1) // 2]

    @cached_property
    def parents(self) -> np.ndarray:
        """Each node's parent; the root is its own."""
        parents = np.arange(len(self.names))
        for node, below in enumerate(self.children):
            parents[list(below)] = node
        return parents

    @property
    def lengths(self) -> np.ndarray:
        return self.ages[self.parents] - self.ages

    @cached_property
    def slices(self) -> Slices:
        count = len(self.species)
        lanes = [len(self.names) - 1]
        rows, fork = [], np.zeros(count, np.int64)
        for t in range(count - 1, 0, -1):
            rows.append(np.array(lanes, np.int32))
            fork[t] = lanes.index(count + t - 1)
            lanes[fork[t]], last = self.children[count + t - 1]
            lanes.append(last)
        rows = [np.array(lanes, np.int32), *reversed(rows)]
        return Slices(np.cumsum([0, *map(len, rows)]), fork, np.concatenate(rows))

    def common_ancestor(self, first: int, second: int) -> int:
        while first != second:
            first, second = self.parents[min(first, second)], max(first, second)
        return int(first)

    def scaled(self, height: float) -> "SpeciesTree":
        return replace(self, ages=self.ages * (height / self.ages[-1]))

    def as_tree(self) -> Tree:
        """With only the leaves named, as most programs expect."""
        names = self.species + [""] * (len(self.species) - 1)
        return Tree(names, [*self.lengths[:-1].tolist(), math.nan], self.children)

    def as_table(self) -> pl.DataFrame:
        """One row a branch, in the order of their numbers."""
        sizes = np.ones(len(self.names), np.int64)
        for node in range(len(self.species), len(self.names)):
            sizes[node] = sizes[list(self.children[node])].sum()
        parents = [*(self.names[parent] for parent in self.parents[:-1]), None]
        return pl.DataFrame(
            {"branch": self.names, "parent": parents, "age": self.ages.round(9), "species": sizes}
        )


def dated_species_tree(tree: Tree, path: AnyPath | None = None) -> SpeciesTree:
    """Date a tree, make it binary, and name each inner branch by a species from either side."""
    _check_species(tree.leaf_names, path)
    ages, note = _ages(tree, path)
    notes = [note] if note else []
    if polytomies := sum(len(below) > 2 for below in tree.children):
        notes.append(
            f"The species tree has {polytomies:,} node(s) with more than two children. These were "
            "joined in the order of their species' names, by branches of no length."
        )
    names: list[str] = []
    first_leaf: list[str] = []
    children: list[tuple[int, ...]] = []
    order: list[tuple[bool, float, int, str]] = []

    def add(first: str, name: str, below: tuple[int, ...], age: float) -> int:
        # Given dates break ties by the text's order; made-up ones must not depend on it.
        level = 1 + max((order[child][2] for child in below), default=0)
        order.append((bool(below), age, level, name) if note else (bool(below), age, 0, ""))
        names.append(name)
        first_leaf.append(first)
        children.append(below)
        return len(names) - 1

    made: list[int] = []
    for node, below in enumerate(tree.children):
        parts = sorted((made[child] for child in below), key=first_leaf.__getitem__)
        top = parts[0] if parts else add(tree.names[node], tree.names[node], (), 0.0)
        for part in parts[1:]:
            name = f"{first_leaf[top]}|{first_leaf[part]}"
            top = add(first_leaf[top], name, (top, part), ages[node])
        made.append(top)
    ranked = sorted(range(len(names)), key=order.__getitem__)
    rank = {node: at for at, node in enumerate(ranked)}
    uses = Counter(tree.names)
    return SpeciesTree(
        [names[node] for node in ranked],
        [tuple(rank[child] for child in children[node]) for node in ranked],
        np.array([order[node][1] for node in ranked]),
        notes=tuple(notes),
        labels={
            name: rank[top] for name, top in zip(tree.names, made, strict=True) if uses[name] == 1
        },
    )


def _check_species(species: list[str], path: AnyPath | None) -> None:
    if not 2 <= len(species) <= MOST_SPECIES:
        problem = f"the species tree has {len(species):,} species"
        raise InputError(problem, f"Give a tree of 2 to {MOST_SPECIES:,}", path=path)
    names, counts = np.unique(species, return_counts=True)
    if counts.max() > 1:
        problem = f"the species tree repeats {some(names[counts > 1])}"
        remedy = "Name each species once, and give the species tree before the gene trees"
        raise InputError(problem, remedy, path=path)


def _ages(tree: Tree, path: AnyPath | None) -> tuple[list[float], str]:
    """Each node's age, and the rule that gave it if the tree has no dates."""
    lengths = [max(length, 0.0) for length in tree.lengths[:-1]]
    if not all(map(math.isfinite, lengths)) or not any(lengths):
        return _farthest_leaf(tree, [1.0] * len(lengths)), (
            "The species tree lacks branch lengths, so each node was dated by the most branches "
            "between it and a leaf. A dated tree would place transfers better."
        )
    ages = _farthest_leaf(tree, lengths)
    nearest = -_farthest_leaf(tree, [-length for length in lengths])[-1]
    if ages[-1] - nearest <= _ROUNDING * ages[-1]:
        return ages, ""
    if len(tree.children[-1]) > 2 and not tree.rooted:
        problem = "the species tree is unrooted: it has no dates, and three branches at its top"
        remedy = "Root it on an outgroup, or put [&R] before it if that is its root"
        raise InputError(problem, remedy, path=path)
    leaves: list[int] = []
    totals: list[float] = []
    ages = []
    for below in tree.children:
        leaves.append(sum(leaves[child] for child in below) or 1)
        totals.append(math.fsum(totals[child] + leaves[child] * lengths[child] for child in below))
        ages.append(max([totals[-1] / leaves[-1], *(ages[child] for child in below)]))
    return ages, (
        "The species tree's branch lengths are not dates, so each node was dated by its mean "
        "distance to its leaves, and no younger than its children. A dated tree would place "
        "transfers better."
    )


def _farthest_leaf(tree: Tree, lengths: list[float]) -> list[float]:
    distances: list[float] = []
    for below in tree.children:
        distances.append(max((distances[child] + lengths[child] for child in below), default=0.0))
    return distances
