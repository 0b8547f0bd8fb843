"""Families' events, counted in bins. A bin is a branch and a type: `4 * branch + type`.

Imports nothing slow, since `query` reads these.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

# A transfer is on its donor's branch. Its arrival is not one of the paper's events, and so is
# left out of `shared_events`; the default test and the ranking use it.
TYPES = {"D": "duplication", "T": "transfer", "L": "loss", "A": "arrival"}
ARRIVAL = 3

# The chance that a family has more than `depth` events in a bin.
CHANCE = np.dtype([("family", "<i4"), ("bin", "<i4"), ("depth", "<i4"), ("chance", "<f8")])
CHANCES_FILE = "event_chances.npy"


@dataclass(frozen=True)
class Events:
    """`CHANCE` records sorted by family, bin and depth."""

    families: Sequence[str]
    branches: Sequence[str]
    records: np.ndarray

    @staticmethod
    def join(
        families: Sequence[str], branches: Sequence[str], parts: Sequence[np.ndarray]
    ) -> "Events":
        """From each family's own records."""
        records = np.frombuffer(bytearray().join(part.tobytes() for part in parts), CHANCE)
        records["family"] = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        return Events(families, branches, records)

    @property
    def bin_count(self) -> int:
        return len(TYPES) * len(self.branches)

    def between(self, first: int, stop: int) -> np.ndarray:
        """The records of a run of families. Reads no others, so it suits a mapped file."""
        family = self.records["family"]
        return self.records[bisect_left(family, first) : bisect_left(family, stop)]

    def totals(self) -> np.ndarray:
        """Families by types: the expected number of events."""
        cells = self.records["family"] * len(TYPES) + self.records["bin"] % len(TYPES)
        totals = np.bincount(cells, self.records["chance"], len(self.families) * len(TYPES))
        return totals.reshape(-1, len(TYPES)).astype(float)

    def pooled(self) -> np.ndarray:
        """Branches by types: the expected number of events in all families together."""
        pooled = np.bincount(self.records["bin"], self.records["chance"], self.bin_count)
        return pooled.reshape(-1, len(TYPES)).astype(float)

    def expected(self) -> pl.DataFrame:
        """`family, branch, type, expected`, without the rows that round to zero."""
        starts = np.flatnonzero(self.records["depth"] == 0)
        expected = np.add.reduceat(self.records["chance"], starts).round(6)
        firsts = self.records[starts]
        names = pl.Series("family", self.families, pl.String).gather(firsts["family"])
        table = self._named(firsts["bin"], expected=expected).insert_column(0, names)
        return table.filter(pl.col("expected") > 0)

    def shared(self, members: Sequence[int]) -> pl.DataFrame:
        """`branch, type, shared`: the events that two members have in common, on average."""
        bins, by_two, _ = self._in_common(members)
        shared = np.bincount(bins, by_two, self.bin_count).round(4)
        order = np.argsort(-shared, kind="stable")[: np.count_nonzero(shared > 0)]
        return self._named(order, shared=shared[order].astype(float))

    def shared_totals(self, members: Sequence[int]) -> tuple[float, float]:
        """Duplications, transfers and losses in common to two members on average, and to all."""
        bins, by_two, by_all = self._in_common(members)
        counted = bins % len(TYPES) != ARRIVAL
        return float(by_two[counted].sum()), float(by_all[counted].sum())

    def _in_common(self, members: Sequence[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each bin and depth: the bin, and the chance that two members reach it, or all do."""
        records = np.concatenate([self.between(member, member + 1) for member in members])
        keys, slot = np.unique(
            records["depth"].astype(np.int64) * self.bin_count + records["bin"], return_inverse=True
        )
        chances, count = records["chance"], len(members)
        products = np.bincount(slot, chances) ** 2 - np.bincount(slot, chances**2)
        by_all = np.exp(np.bincount(slot, np.log(chances))) * (np.bincount(slot) == count)
        return keys % self.bin_count, products / (count * (count - 1)), by_all

    def _named(self, bins: np.ndarray, **columns: np.ndarray) -> pl.DataFrame:
        branch = pl.Series(self.branches).gather(bins // len(TYPES))
        kind = pl.Series(list(TYPES)).gather(bins % len(TYPES))
        return pl.DataFrame({"branch": branch, "type": kind, **columns})
