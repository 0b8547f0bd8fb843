"""Which species each leaf of a gene tree belongs to."""

import contextlib
import re
from collections.abc import Sequence

from genefate.formats.gene_trees import TreeText
from genefate.formats.newick import Tree
from genefate.formats.tabular import read_table
from genefate.run.errors import AnyPath, InputError, some

_SAMPLE_TREES = 50


class LeafSpecies:
    """A leaf's species is the one that the map gives, or the longest whose name begins the leaf's.

    If species end more of the leaves' names than they begin, the end is read instead, for all.
    """

    def __init__(
        self, species: Sequence[str], trees: Sequence[TreeText], species_map: AnyPath | None = None
    ) -> None:
        # OrthoFinder writes the dots and spaces of a species' name as underscores in gene trees.
        self._numbers = {re.sub(r"[. ]", "_", name): at for at, name in enumerate(species)}
        self._numbers |= {name: at for at, name in enumerate(species)}
        self._loose = {_loosely(name): at for at, name in enumerate(species)}
        if len(self._loose) < len(species):
            self._loose = {}
        self._lengths = sorted({len(name) for name in species}, reverse=True)
        self._example = species[0]
        self._mapped = self._read_map(species_map) if species_map else {}
        leaves: list[str] = []
        for tree in trees[:: 1 + len(trees) // _SAMPLE_TREES]:
            with contextlib.suppress(InputError):
                leaves += tree.parse().leaf_names
        begins, ends = (
            sum(self._in_name(leaf, at_end) is not None for leaf in leaves)
            for at_end in (False, True)
        )
        self._at_end = ends > begins

    def of(self, tree: Tree) -> list[int]:
        """A species' number for each leaf of the tree, and -1 for each inner node."""
        found = [
            -1 if below else self._find(name)
            for name, below in zip(tree.names, tree.children, strict=True)
        ]
        if None not in found:
            return found  # type: ignore[return-value]
        lost = [name for name, number in zip(tree.names, found, strict=True) if number is None]
        if absent := sorted({self._mapped[name] for name in lost if name in self._mapped}):
            remedy = "Add the species to the species tree, or remove its genes"
            raise InputError(f"the species tree lacks {some(absent, 3)}", remedy)
        raise InputError(
            f"the species tree has no species for {some(lost, 3)}",
            f"Add the species, remove the gene, name it like {self._example}.gene1, "
            "or list it in a --species-map",
        )

    def _find(self, leaf: str) -> int | None:
        if leaf in self._mapped:
            return self._named(self._mapped[leaf])
        return self._in_name(leaf, self._at_end)

    def _named(self, species: str) -> int | None:
        return self._numbers.get(species, self._loose.get(_loosely(species)))

    def _in_name(self, leaf: str, at_end: bool) -> int | None:
        numbers = self._numbers
        for _ in range(2):
            for length in self._lengths:
                number = numbers.get(leaf[-length:] if at_end else leaf[:length])
                if number is not None:
                    beside = leaf[-length - 1 : -length] if at_end else leaf[length : length + 1]
                    if not beside.isalnum():
                        return number
            leaf, numbers = _loosely(leaf), self._loose
        return None

    def _read_map(self, path: AnyPath) -> dict[str, str]:
        table = read_table(path, expected=["gene", "leaf", "species", "taxon"])
        genes, species = table.find("gene", "leaf"), table.find("species", "taxon")
        if species is None:
            known = [sum(self._named(name) is not None for name in table.text(at)) for at in (0, 1)]
            species = int(known[1] >= known[0])
        mapped: dict[str, str] = {}
        names = table.text(int(species == 0) if genes is None else genes)
        for row, (gene, name) in enumerate(zip(names, table.text(species), strict=True)):
            if gene and name and mapped.setdefault(gene, name) != name:
                problem = f"{gene} is in both {mapped[gene]} and {name}"
                raise table.error(problem, "Give each gene one species", row)
        return mapped


def _loosely(name: str) -> str:
    return re.sub(r"[\W_]", "_", name.lower())
