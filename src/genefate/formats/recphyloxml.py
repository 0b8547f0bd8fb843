"""Writing a reconciled gene tree as recPhyloXML (Duchemin and others 2018)."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Literal, TypeVar

Node = TypeVar("Node")


@dataclass
class GeneClade:
    """A stretch of gene that ends in `event`, in `species`. It `arrived` there by a transfer."""

    event: Literal["speciation", "duplication", "branchingOut", "loss", "leaf"]
    species: str
    name: str
    arrived: bool = False
    children: list["GeneClade"] = field(default_factory=list)


def format_recphyloxml(
    species: Sequence[str], species_children: Sequence[Sequence[int]], family: str, root: GeneClade
) -> str:
    """The species tree, whose root is its last node, and one gene tree within it."""
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        "<recPhylo>",
        '<spTree><phylogeny rooted="true">',
        *_clades(
            len(species) - 1,
            lambda node: (f"<name>{_text(species[node])}</name>", species_children[node]),
        ),
        "</phylogeny></spTree>",
        f'<recGeneTree><phylogeny rooted="true"><name>{_text(family)}</name>',
        *_clades(root, lambda clade: (_gene(clade), clade.children)),
        "</phylogeny></recGeneTree>",
        "</recPhylo>",
    ]
    return "\n".join(lines) + "\n"


def _clades(root: Node, describe: Callable[[Node], tuple[str, Sequence[Node]]]) -> Iterator[str]:
    waiting: list[Node | None] = [root]
    while waiting:
        node = waiting.pop()
        if node is None:
            yield "</clade>"
        else:
            content, children = describe(node)
            yield f"<clade>{content}"
            waiting += [None, *reversed(children)]


def _gene(clade: GeneClade) -> str:
    name, species = _text(clade.name), _text(clade.species)
    arrival = f'<transferBack destinationSpecies="{species}"/>' if clade.arrived else ""
    gene = f' geneName="{name}"' if clade.event == "leaf" else ""
    event = f'<{clade.event} speciesLocation="{species}"{gene}/>'
    return f"<name>{name}</name><eventsRec>{arrival}{event}</eventsRec>"


def _text(name: str) -> str:
    # XML has no way to write control characters.
    return escape(re.sub(r"[\x00-\x1f]", " ", name))
