"""One of a family's cheapest histories, spelled out."""

import numpy as np

from genefate.coevolution import history_graph as graph
from genefate.coevolution.gene_tree import Clades
from genefate.coevolution.reconcile import Reconciliation
from genefate.coevolution.species_tree import SpeciesTree
from genefate.formats.recphyloxml import GeneClade


def likeliest_history(found: Reconciliation, clades: Clades, tree: SpeciesTree) -> GeneClade:
    """From the root down, take the step that the most histories take."""
    by_share = found.steps[np.argsort(found.shares[: len(found.steps)], kind="stable")]
    best = {state: step for state, *step in by_share[:, : graph.AT_ONCE].tolist()}

    def branch(state: int) -> int:
        return int(tree.slices.branch[found.states[state, graph.PLACE]])

    top: list[GeneClade] = []
    waiting = [(graph.ORIGIN, top, False)]
    made = 0
    while waiting:
        state, siblings, arrived = waiting.pop()
        while best[state][0] in (graph.BEGIN, graph.WAIT):
            state = best[state][1]
        kind, first, second = best[state]
        made += 1
        clade = GeneClade("speciation", tree.names[branch(state)], f"n{made}", arrived)
        siblings.append(clade)
        if kind == graph.EXTANT:
            clade.event, clade.name = "leaf", clades.names[found.states[state, graph.CLADE]]
            continue
        if kind == graph.DUPLICATION:
            clade.event = "duplication"
        elif kind in (graph.TRANSFER, graph.TRANSFER_LOSS):
            clade.event = "branchingOut"
        if kind == graph.TRANSFER_LOSS:
            clade.children.append(GeneClade("loss", clade.species, "LOSS"))
        elif kind == graph.SPECIATION_LOSS:
            (lost,) = set(tree.children[branch(state)]) - {branch(first)}
            clade.children.append(GeneClade("loss", tree.names[lost], "LOSS"))
        else:
            waiting.append((second, clade.children, kind == graph.TRANSFER))
        waiting.append((first, clade.children, kind == graph.TRANSFER_LOSS))
    return top[0]
