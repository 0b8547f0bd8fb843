"""Reconciling one gene tree after another with a species tree."""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from genefate.coevolution import history_graph as graph
from genefate.coevolution.cost_table import Costs, fill_rows
from genefate.coevolution.gene_tree import Clades
from genefate.coevolution.species_tree import SpeciesTree
from genefate.run.errors import InputError

MOST_CELLS = 1_000_000_000
_MOST_STEPS = 2**26


@dataclass(frozen=True)
class Reconciliation:
    """The cheapest histories: their cost, their number, and each event's bin and share of them.

    `states`, `steps` and `shares` are the history graph, and last until the next family.
    """

    cost: float
    count: Decimal
    bins: np.ndarray
    weights: np.ndarray
    states: np.ndarray
    steps: np.ndarray
    shares: np.ndarray


class Reconciler:
    """Keeps its memory, and the leaves' costs, from family to family. One for each thread."""

    def __init__(self, species_tree: SpeciesTree, costs: Costs) -> None:
        self._slices = species_tree.slices
        self._species = len(species_tree.species)
        self._costs, self._unit = costs.in_whole_units()
        self._lane = np.argsort(self._slices.branch[: self._species])
        widths = np.diff(self._slices.start)
        self._slice_of = np.repeat(np.arange(self._species, dtype=np.int32), widths)
        self._sibling = np.zeros(len(species_tree.names), np.int32)
        for one, other in species_tree.children[self._species :]:
            self._sibling[[one, other]] = other, one
        self._table = np.empty((0, 0), np.int32)
        self._reserve_steps(2**16)

    def reconcile(self, clades: Clades) -> Reconciliation:
        children = np.array(clades.children, np.int32)
        rows = self._fill(children, np.array(clades.species))
        while True:
            cost, state_count, step_count = graph.trace_steps(
                *(self._table, self._lowest, rows, children, clades.roots),
                *(self._slices.start, self._slices.fork, self._slice_of, self._typed_costs),
                *(self._states, self._steps, self._requests),
            )
            if step_count >= 0:
                break
            self._reserve_steps(4 * len(self._steps))
        steps, counts = self._steps[:step_count], np.zeros((state_count, 5))
        graph.count_histories(steps, counts, self._shares)
        count = Decimal(counts[graph.ORIGIN, 0]) * Decimal(2) ** int(counts[graph.ORIGIN, 2])
        bins, weights = self._events(steps, clades)
        return Reconciliation(
            float(cost // 2 * self._unit), count, bins, weights, self._states, steps, self._shares
        )

    def _fill(self, children: np.ndarray, species: np.ndarray) -> np.ndarray:
        """Each clade's row of the table: 1 + its species for a leaf, and the inner ones after."""
        inner = np.flatnonzero(species < 0)
        self._reserve_rows(len(inner), len(species) - len(inner))
        rows = species + 1
        rows[inner] = np.arange(len(inner)) + self._species + 1
        jobs = np.full((len(inner), 4), -1)
        jobs[:, 0], jobs[:, 1:3] = rows[inner], rows[children[inner]]
        if new := list(set(species.tolist()) - self._species_filled):
            jobs = np.vstack([[(leaf + 1, 0, 0, self._lane[leaf]) for leaf in new], jobs])
            self._species_filled.update(new)
        start, fork, _ = self._slices
        fill_rows(self._table, self._lowest, jobs, start, fork, self._typed_costs)
        return rows

    def _events(self, steps: np.ndarray, clades: Clades) -> tuple[np.ndarray, np.ndarray]:
        slots = np.full(4 * len(self._sibling), -1, np.int32)
        count = graph.weigh_events(
            self._states, steps, self._shares, self._slices.branch, self._sibling, slots, self._out
        )
        clade, bins = self._out[:count, :2].T.astype(np.int64)
        weights = self._out[:count, 2].copy()
        if clades.roots == 1:
            return bins, weights
        # A node has one clade in each rooting, so its clades' weights add up to one coin.
        keys, coin = np.unique(
            np.array(clades.node)[clade] * len(slots) + bins, return_inverse=True
        )
        return keys % len(slots), np.bincount(coin, weights)

    def _reserve_rows(self, inner: int, leaves: int) -> None:
        places = len(self._slice_of)
        if inner * places > MOST_CELLS:
            problem = f"{leaves:,} genes are too many for a tree of {self._species:,} species"
            raise InputError(problem, "Split the family, root it, or use fewer species")
        fits = 2 * sum(self._costs) * (leaves + 1) < np.iinfo(np.int32).max // 4
        kind = self._table.dtype if fits else np.dtype(np.int64)
        if 1 + self._species + inner > len(self._table) or kind != self._table.dtype:
            shape = (1 + self._species + inner + inner // 2, places)
            self._table = np.empty(shape, kind)
            self._lowest = np.empty((shape[0], self._species, 2), kind)
            self._table[0] = self._lowest[0] = np.iinfo(kind).max // 4 + 1
            self._typed_costs = 2 * np.array(self._costs, kind)
            self._species_filled = {-1}

    def _reserve_steps(self, count: int) -> None:
        if count > _MOST_STEPS:
            problem = "its equally cheap histories do not fit in memory"
            raise InputError(problem, "Split the family, or give every event a cost above 0")
        self._states = np.empty((count, 3), np.int32)
        self._steps = np.empty((count, 5), np.int32)
        self._requests = np.empty(2 * count, np.int32)
        self._shares = np.empty(count)
        self._out = np.empty((3 * count, 3))
