"""Which terms a chosen set of rows has more often than its background."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import sparse, stats

from genefate.stats.corrections import benjamini_hochberg


def enrichment(
    matrix: sparse.csr_array,
    terms: Sequence[str],
    chosen: np.ndarray,
    background: np.ndarray | None = None,
    *,
    fewest: int = 3,
) -> pl.DataFrame:
    """One-sided Fisher tests of a 0 and 1 matrix of rows by `terms`, the most significant first.

    `chosen` and `background` are masks of rows; the background includes the chosen. Rows without
    any term count on neither side, as they are unknown. A term needs `fewest` rows to be tested.
    """
    known = np.diff(matrix.indptr) > 0
    inside = known & chosen
    among = known if background is None else known & (background | chosen)
    hits, sizes = (mask.astype(np.float64) @ matrix for mask in (inside, among))
    tested = np.flatnonzero((sizes >= fewest) & inside.any())
    hits, sizes = hits[tested].astype(np.int64), sizes[tested].astype(np.int64)
    expected = sizes * inside.sum() / max(among.sum(), 1)
    p = np.ones(len(tested))
    # Thousands of terms share a few counts, and the exact tail is slow.
    counts, which = np.unique(np.column_stack([hits, sizes]), axis=0, return_inverse=True)
    if len(tested):
        tails = stats.hypergeom.sf(counts[:, 0] - 1, among.sum(), counts[:, 1], inside.sum())
        p = tails.clip(0, 1)[which.ravel()]
    table = pl.DataFrame(
        {
            "term": pl.Series([terms[at] for at in tested.tolist()], dtype=pl.String),
            "chosen": hits,
            "in_background": sizes,
            "expected": expected,
            "fold": hits / expected,
            "p": p,
            "q": benjamini_hochberg(p),
        }
    )
    table = table.filter(pl.col("chosen") > 0).sort("p", "term")
    return table.with_columns(pl.col(pl.Float64).round_sig_figs(6))
