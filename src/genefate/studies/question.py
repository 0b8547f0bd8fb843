"""What a study asks, and the rows that it asks it of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np
import polars as pl

from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN
from genefate.genome.sources.own_tables import pair_key

_REACH = 0.95


class RowFeatures(Protocol):
    """`GeneFeatures` or `PairFeatures`."""

    features: list[Feature]
    attention: np.ndarray

    def values(self, genes: np.ndarray) -> np.ndarray: ...


@dataclass(frozen=True)
class Candidates:
    """Every row to score. `genes` has one column of gene positions, or two for pairs.

    `details` are columns that `query` shows beside each row's score. `remoteness` has measures,
    one a column, by which a row can lie beyond the labelled ones.
    """

    genes: np.ndarray
    features: RowFeatures
    details: dict[str, np.ndarray] = field(default_factory=dict)
    remoteness: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.genes)

    def rows_of(self, genes: np.ndarray) -> np.ndarray:
        """Where these genes or pairs stand among the candidates; `UNKNOWN` if they do not."""
        keys, order = self._index
        wanted = row_keys(genes)
        found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        return np.where(keys[found] == wanted, order[found], UNKNOWN)

    def reach(self, rows: np.ndarray) -> list[float]:
        """How remote these rows get, leaving aside the few most remote."""
        if self.remoteness is None:
            return []
        return np.quantile(self.remoteness[rows], _REACH, axis=0, method="higher").tolist()

    def within(self, reach: Sequence[float] | np.ndarray) -> np.ndarray:
        if self.remoteness is None:
            return np.ones(len(self), bool)
        return np.asarray((self.remoteness <= reach).all(axis=1))

    @cached_property
    def _index(self) -> tuple[np.ndarray, np.ndarray]:
        keys = row_keys(self.genes)
        order = np.argsort(keys)
        return keys[order], order


@dataclass(frozen=True)
class Question:
    """`positive` and `negative` are words that a label file may use; reports use the first."""

    command: str
    id_columns: Sequence[str]
    positive: Sequence[str]
    negative: Sequence[str]
    not_candidate: str  # why a labelled row is not among the candidates
    candidates: Callable[[Genome, int | None], Candidates]

    @property
    def rows(self) -> str:
        return "pairs" if len(self.id_columns) == 2 else "genes"

    def ids(self, genome: Genome, genes: np.ndarray) -> pl.DataFrame:
        """The id columns of these rows. A pair's names are in alphabetical order."""
        names = pl.Series(genome.genes)
        ordered = np.sort(name_ranks(genome)[genes], axis=1)
        return pl.DataFrame(
            {
                name: names.sort().gather(ranks)
                for name, ranks in zip(self.id_columns, ordered.T, strict=True)
            }
        )


def row_keys(genes: np.ndarray) -> np.ndarray:
    return pair_key(genes[:, 0], genes[:, -1])


def name_ranks(genome: Genome) -> np.ndarray:
    """Each gene's place in alphabetical order, which no file's order of rows can change."""
    return np.argsort(pl.Series(genome.genes).arg_sort().to_numpy())
