"""The default test: could two families share this much, given where each tends to have events?

A family keeps its number of events of each type. They fall where all families' events fall, and
more so in the parts of the tree where this family is active. A shared event counts for more the
less it was expected.
"""

from typing import NamedTuple

import numpy as np
from scipy import special
from scipy.sparse import csr_array, vstack

from genefate.coevolution.events import TYPES
from genefate.coevolution.families import Families
from genefate.coevolution.species_tree import SpeciesTree
from genefate.run.parallel import blocks, parallel_map

# Events past this many in one bin add nothing, so that one burst cannot carry a pair.
_DEPTHS = 3
# Branch lengths count as this many events in a bin. They decide when there are few families.
_LENGTH_EVENTS = 5
# A branch's say in a family's activity nearby falls by e over this many branches.
_REACH = 2
# Added to a neighbourhood's seen and expected events, so that an empty one is not impossible.
_SMOOTHING = 0.05
_CELLS_IN_BLOCK = 4_000_000
_MOST_IN_BLOCK = 1_024


class Expectation(NamedTuple):
    """Families by slots, a slot being a bin and a depth. Mean and variance are weighted."""

    weight: np.ndarray
    mean: np.ndarray
    variance: np.ndarray


class BackgroundNull:
    """`weighted` has a row for each family, and the dot product of two is the test's statistic."""

    def __init__(self, families: Families, jobs: int | None = None) -> None:
        self._events = events = families.events
        lengths = families.species_tree.lengths
        rates = events.pooled() + (_LENGTH_EVENTS * lengths / lengths.mean())[:, None]
        self._rates = (rates / rates.sum(0)).astype(np.float32)
        self._totals = events.totals().astype(np.float32)
        self._nearness = _nearness(families.species_tree)
        self.block_size = min(_MOST_IN_BLOCK, _CELLS_IN_BLOCK // (_DEPTHS * events.bin_count))
        work = blocks(len(events.families), self.block_size)
        parts = parallel_map(self._weighted, work, jobs=jobs, step="Weighing events")
        self.weighted = vstack(list(parts), format="csr")

    def p_values(self, rows: slice, columns: slice) -> np.ndarray:
        """Each family in turn is held as it is while the other's events fall; the two average."""
        first, second = self.weighted[rows], self.weighted[columns]
        mean, variance = _moments(first, self.expectation(columns))
        other_mean, other_variance = _moments(second, self.expectation(rows))
        seen = first @ second.T.toarray(order="C")
        return upper_tail(seen, (mean + other_mean.T) / 2, (variance + other_variance.T) / 2)

    def expectation(self, rows: slice) -> Expectation:
        records = self._events.between(rows.start, rows.stop)
        totals = self._totals[rows]
        seen = np.zeros((len(totals), len(self._rates)), np.float32)
        cells = records["family"] - rows.start, records["bin"] // len(TYPES)
        np.add.at(seen, cells, records["chance"].astype(np.float32))
        usual = totals @ self._rates.T
        activity = (seen @ self._nearness + _SMOOTHING) / (usual @ self._nearness + _SMOOTHING)
        rates = activity[:, :, None] * self._rates
        rates *= (totals / (activity @ self._rates))[:, None, :]
        rates = rates.reshape(len(totals), -1)
        exactly, more = np.exp(-rates), [-np.expm1(-rates)]
        for depth in range(1, _DEPTHS):
            exactly = exactly * rates / depth
            more.append(np.maximum(more[-1] - exactly, 0))
        chance = np.hstack(more)
        # A pair's event has the product of two weights: near the log of how surprising it is.
        squared = np.log1p(0.5 / (chance + 0.01))
        weight = np.sqrt(squared)
        return Expectation(weight, weight * chance, squared * chance * (1 - chance))

    def _weighted(self, rows: slice) -> csr_array:
        weight = self.expectation(rows).weight
        records = self._events.between(rows.start, rows.stop)
        records = records[records["depth"] < _DEPTHS]
        slots = records["depth"] * self._events.bin_count + records["bin"]
        cells = records["family"] - rows.start, slots
        return csr_array(
            (records["chance"].astype(np.float32) * weight[cells], cells), weight.shape
        )


def upper_tail(seen: np.ndarray, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """The chance of `seen` or more under a gamma law, whose long tail allows for bursts."""
    p = np.ones(seen.shape)
    tested = (seen > 0) & (mean > 0) & (variance > 0)
    per_event = variance[tested].astype(float) / mean[tested]
    expected, count = mean[tested] / per_event, seen[tested] / per_event
    tail = special.gammaincc(expected, count)
    # A smooth law makes too much of one shared event, which is as likely as any at all.
    few = (count < 3) & (tail < 0.5)
    whole = np.maximum(count[few], 1.5 * count[few] - 0.6)
    tail[few] = np.maximum(tail[few], special.gammainc(whole, expected[few]))
    p[tested] = tail
    return p


def _moments(held: csr_array, falling: Expectation) -> tuple[np.ndarray, np.ndarray]:
    return held @ falling.mean.T, held.power(2) @ falling.variance.T


def _nearness(species_tree: SpeciesTree) -> np.ndarray:
    """Column b averages over the branches around b. Without b, no event can explain itself."""
    count = len(species_tree.names)
    steps = np.zeros((count, count), np.float32)
    for node in range(count - 2, -1, -1):
        older = slice(node + 1, None)
        steps[node, older] = steps[older, node] = steps[species_tree.parents[node], older] + 1
    nearness = np.exp(-steps / _REACH) * ((steps > 0) & (steps < 20 * _REACH))
    return nearness / nearness.sum(0)
