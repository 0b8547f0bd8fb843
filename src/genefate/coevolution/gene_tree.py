"""A gene tree as the binary clades that reconciliation works on, under one rooting or all."""

import zlib
from dataclasses import dataclass
from functools import reduce

from genefate.coevolution.species_tree import SpeciesTree
from genefate.formats.newick import Tree

LEAF = (-1, -1)


@dataclass(frozen=True)
class Clades:
    """Clades with children first. The last `roots` of them each hold the whole family.

    `species` is -1 for an inner clade. `node` is the tree node at a clade's top, which an
    unrooted tree's clades share; all roots count as one node.
    """

    children: list[tuple[int, ...]]
    species: list[int]
    names: list[str]
    node: list[int]
    roots: int = 1


def rooted_clades(tree: Tree, leaf_species: list[int], species_tree: SpeciesTree) -> Clades:
    """`leaf_species` has an entry for every node of `tree`, with -1 for inner ones."""
    if set(map(len, tree.children)) <= {0, 2}:
        children = [below or LEAF for below in tree.children]
        return Clades(children, leaf_species, tree.names, list(range(len(children))))
    return _resolved(tree, leaf_species, species_tree)


def all_rootings(rooted: Clades) -> Clades:
    """Add the clade on the far side of every branch, and a root on every branch."""
    top = len(rooted.children) - 1
    if top < 4:
        return rooted
    children, node = rooted.children[:top], rooted.node[:top]
    left, right = rooted.children[top]
    far_side = {left: right, right: left}
    for parent in range(top - 1, -1, -1):
        below = rooted.children[parent]
        for child, sibling in (below, below[::-1]) if below != LEAF else ():
            far_side[child] = len(children)
            children.append((sibling, far_side[parent]))
            node.append(parent)
    roots = [(near, far) for near, far in far_side.items() if near != right]
    added = len(children) + len(roots) - top
    return Clades(
        children + roots,
        rooted.species[:top] + [-1] * added,
        rooted.names[:top] + [""] * added,
        node + [top] * len(roots),
        len(roots),
    )


def _resolved(tree: Tree, leaf_species: list[int], species_tree: SpeciesTree) -> Clades:
    """Drop nodes with one child, and resolve polytomies along the species tree.

    The children of a polytomy climb the species tree from their species' common ancestor, and are
    joined as they meet. Ties go by a checksum of leaf names, so never by the order of the text.
    """
    children: list[tuple[int, ...]] = []
    species: list[int] = []
    names: list[str] = []
    ranks: list[tuple[int, int]] = []  # each clade's common ancestor and checksum

    def add(below: tuple[int, ...], leaf: int, name: str, ancestor: int, content: str) -> int:
        children.append(below)
        species.append(leaf)
        names.append(name)
        ranks.append((ancestor, zlib.crc32(content.encode())))
        return len(children) - 1

    def join(first: int, second: int) -> int:
        ancestor = species_tree.common_ancestor(ranks[first][0], ranks[second][0])
        content = str(sorted([ranks[first][1], ranks[second][1]]))
        return add((first, second), -1, "", ancestor, content)

    def resolve(parts: list[int]) -> int:
        waiting: dict[int, list[int]] = {}
        for part in parts:
            waiting.setdefault(ranks[part][0], []).append(part)
        while True:
            branch = min(waiting)
            top = reduce(join, sorted(waiting.pop(branch), key=ranks.__getitem__))
            if not waiting:
                return top
            waiting.setdefault(int(species_tree.parents[branch]), []).append(top)

    made: list[int] = []
    for name, leaf, below in zip(tree.names, leaf_species, tree.children, strict=True):
        parts = [made[child] for child in below] or [add(LEAF, leaf, name, leaf, name)]
        made.append(resolve(parts) if len(parts) > 2 else reduce(join, parts))
    return Clades(children, species, names, list(range(len(children))))
