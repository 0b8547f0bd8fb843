"""The coupled birth-and-death process of Chan, Ranwez and Scornavacca (2013)."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import polars as pl

from genefate.coevolution.species_tree import SpeciesTree
from genefate.formats.newick import Tree, format_newick
from genefate.run.errors import InputError
from genefate.run.parallel import blocks, parallel_map
from genefate.run.seeds import random_stream

MOST_GENES = 100_000
_MOST_TRIES = 1_000
_GROUPS_IN_BLOCK = 1_000


@dataclass(frozen=True)
class Rates:
    """Events per gene and million years."""

    duplication: float
    transfer: float
    loss: float

    @staticmethod
    def draw(random: np.random.Generator) -> "Rates":
        """The paper's scheme."""
        loss = random.uniform(0.001, 0.0018)
        birth = loss * random.uniform(0.5, 1.1)
        duplication = birth * random.uniform(0.7, 1)
        return Rates(duplication, birth - duplication, loss)


@dataclass(frozen=True)
class Group:
    """Families simulated together, with how many events of each type each really had."""

    trees: list[Tree]
    rates: Rates
    events: list[Counter[str]]


@dataclass
class _Gene:
    """One stretch of a family's tree. It ends in a species, in children, or in a loss."""

    family: int
    end: float = 0.0
    species: str = ""
    children: list[int] = field(default_factory=list)


def simulate_families(
    species_tree: SpeciesTree,
    groups: Sequence[tuple[int, float]],
    *,
    seed: int,
    jobs: int | None = None,
) -> pl.DataFrame:
    """A row for each family of the `groups`, which are given by their size and coupling."""
    work = blocks(len(groups), _GROUPS_IN_BLOCK)
    task = partial(_simulate_block, species_tree, groups, seed)
    return pl.concat(parallel_map(task, work, jobs=jobs, step="Simulating", processes=True))


def _simulate_block(
    species_tree: SpeciesTree, groups: Sequence[tuple[int, float]], seed: int, block: slice
) -> pl.DataFrame:
    rows = []
    for number, (size, coupling) in enumerate(groups[block], block.start + 1):
        group = simulate_group(species_tree, size, coupling, random_stream(seed, "group", number))
        name = f"G{number:0{len(str(len(groups)))}}"
        rates = {f"{kind}_rate": round(rate, 9) for kind, rate in vars(group.rates).items()}
        for member, (tree, events) in enumerate(zip(group.trees, group.events, strict=True), 1):
            counts = {"duplications": events["D"], "transfers": events["T"], "losses": events["L"]}
            names = {"family": f"{name}_{member}", "group": name, "newick": format_newick(tree)}
            rows.append(names | {"genes": len(tree.leaves)} | counts | rates)
    return pl.DataFrame(rows)


def simulate_group(
    species_tree: SpeciesTree, size: int, coupling: float, random: np.random.Generator
) -> Group:
    """Simulate `size` families from the root, again if one of them dies out.

    An event hits one of the genes that are paired, and each other one with chance `coupling`.
    """
    for _ in range(_MOST_TRIES):
        rates = Rates.draw(random)
        genes, events = _evolve(species_tree, size, coupling, rates, random)
        trees = [_survivors(genes, family) for family in range(size)]
        if all(tree.names for tree in trees):
            return Group(trees, rates, events)
    raise InputError("the simulated families keep dying out", "Give a smaller height or group")


def _evolve(
    species_tree: SpeciesTree, size: int, coupling: float, rates: Rates, random: np.random.Generator
) -> tuple[list[_Gene], list[Counter[str]]]:
    ages = species_tree.ages
    parent_ages = ages[species_tree.parents]
    activity = rates.duplication + rates.transfer + rates.loss
    genes = [_Gene(family) for family in range(size)]
    events: list[Counter[str]] = [Counter() for _ in range(size)]

    def offspring(parents: list[int], age: float) -> list[int]:
        for parent in parents:
            genes[parent].end = age
            genes[parent].children.append(len(genes))
            genes.append(_Gene(genes[parent].family))
        return list(range(len(genes) - len(parents), len(genes)))

    lineages = [(list(range(size)), len(ages) - 1, float(ages[-1]))]
    while lineages:
        if len(genes) > 2 * MOST_GENES * size:
            problem = f"a simulated family has grown past {MOST_GENES:,} genes"
            raise InputError(problem, "Give a smaller height")
        paired, branch, age = lineages.pop()
        # An event hits 1 + (n - 1) c of n genes on average, and each must keep its own rate.
        age -= random.exponential((1 + (len(paired) - 1) * coupling) / (len(paired) * activity))
        if age <= ages[branch]:
            age, below = float(ages[branch]), species_tree.children[branch]
            lineages += [(offspring(paired, age), child, age) for child in below]
            for gene in () if below else paired:
                genes[gene].species = species_tree.names[branch]
            continue
        first = paired[int(random.random() * len(paired))]
        hit = [gene for gene in paired if gene == first or random.random() < coupling]
        staying = [gene for gene in paired if gene not in hit]
        draw = random.random() * activity
        kind = "L" if draw < rates.loss else "T" if draw < rates.loss + rates.transfer else "D"
        for gene in hit:
            events[genes[gene].family][kind] += 1
        if kind != "L":
            target = branch
            if kind == "T":
                alive = np.flatnonzero((ages <= age) & (age <= parent_ages))
                target = int(random.choice(alive[alive != branch]))
            staying += offspring(hit, age)
            lineages.append((offspring(hit, age), target, age))
        if staying:
            lineages.append((staying, branch, age))
    return genes, events


def _survivors(genes: list[_Gene], family: int) -> Tree:
    """The family's tree without its lost lineages. Leaves are named `species.number`."""
    tree = Tree([], [], [])
    ends: list[float] = []
    node_of: dict[int, int] = {}
    copies: Counter[str] = Counter()
    for number in range(len(genes) - 1, -1, -1):
        gene = genes[number]
        if gene.family != family:
            continue
        below = tuple(node_of[child] for child in gene.children if child in node_of)
        if len(below) == 1:
            node_of[number] = below[0]
        elif below or gene.species:
            node_of[number] = len(ends)
            copies[gene.species] += 1
            tree.names.append(gene.species and f"{gene.species}.{copies[gene.species]}")
            tree.lengths.append(math.nan)
            tree.children.append(below)
            ends.append(gene.end)
            for child in below:
                tree.lengths[child] = gene.end - ends[child]
    return tree
