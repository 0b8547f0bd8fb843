"""Which genes belong to which sets: terms, domains, pathways or partners."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Memberships:
    """`matrix` is genes by `terms`, 1 where a gene has the term. `labels` are for people."""

    matrix: sparse.csr_array
    terms: Sequence[str]
    labels: Sequence[str]

    @staticmethod
    def from_rows(
        gene_count: int,
        genes: np.ndarray,
        terms: Sequence[str],
        names: Mapping[str, str] | None = None,
    ) -> "Memberships":
        """From one gene position and term per row. Unmatched genes and empty terms drop out."""
        rows = [
            (gene, term)
            for gene, term in zip(genes.tolist(), terms, strict=True)
            if gene >= 0 and term
        ]
        distinct = sorted({term for _, term in rows})
        column = {term: at for at, term in enumerate(distinct)}
        cells = np.array([(gene, column[term]) for gene, term in rows], np.int32).reshape(-1, 2)
        labels = [f"{names[t]} ({t})" if names and names.get(t) else t for t in distinct]
        return Memberships(
            indicator(cells[:, 0], cells[:, 1], (gene_count, len(distinct))), distinct, labels
        )

    @property
    def sizes(self) -> np.ndarray:
        """How many terms each gene has."""
        return np.diff(self.matrix.indptr)


def indicator(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """A matrix with 1 in each of these cells, however often it is listed."""
    matrix = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
    matrix.data[:] = 1
    return matrix
