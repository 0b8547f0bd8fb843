"""How each pair of paralogs arose, by DupGen_finder's definitions (Qiao 2019)."""

import numpy as np
import polars as pl

from genefate.formats.dupgen import MODES
from genefate.homology.pairs import CLOSEST_FIRST, pair_numbers
from genefate.homology.synteny import PROXIMAL_DISTANCE, UNPLACED, GeneOrder


def duplication_modes(
    pairs: pl.DataFrame, order: GeneOrder | None, ancestral: np.ndarray | None
) -> pl.Series:
    """From each pair's `block` and its genes' places; null where those are unknown.

    `ancestral` marks the genes that are collinear with another species. Without it no pair can
    be told to be transposed.
    """
    a, b = pair_numbers(pairs)
    x, y = np.full((2, len(a)), UNPLACED) if order is None else (order.slots[a], order.slots[b])
    placed, apart = (x != UNPLACED) & (y != UNPLACED), np.abs(x - y)
    is_wgd = pairs["block"].is_not_null().to_numpy()
    is_near = placed & (apart <= PROXIMAL_DISTANCE)
    is_transposed = np.zeros(len(a), bool)
    if ancestral is not None:
        ancestral = ancestral.copy()
        ancestral[a[is_wgd]] = ancestral[b[is_wgd]] = True
        explained = ancestral.copy()
        explained[a[is_near]] = explained[b[is_near]] = True
        moved = np.where(ancestral[a], b, a)
        possible = placed & (ancestral[a] | ancestral[b]) & ~explained[moved]
        rows = pairs.with_row_index("row").with_columns(moved=moved).filter(possible)
        parents = rows.sort(*CLOSEST_FIRST, "row", nulls_last=True).unique("moved", keep="first")
        is_transposed[parents["row"]] = True
    modes = np.select(
        [is_wgd, is_near & (apart == 1), is_near, is_transposed, placed], range(5), default=5
    )
    return pl.Series([*MODES, None]).gather(modes)
