"""A few dense axes that keep most of what a wide sparse matrix says about its rows."""

import numpy as np
from scipy import linalg, sparse

from genefate.run.seeds import random_stream

_SPARE_AXES, _ROUNDS = 16, 6


def leading_axes(matrix: sparse.sparray | np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Rows by axes, and columns by axes: a randomised SVD, the same on every run."""
    count = min(count, *matrix.shape)
    size = (matrix.shape[1], min(count + _SPARE_AXES, *matrix.shape))
    basis = random_stream(0, "axes").standard_normal(size, np.float32)
    for _ in range(_ROUNDS):
        basis = linalg.lu(matrix.T @ linalg.lu(matrix @ basis, permute_l=True)[0], permute_l=True)[
            0
        ]
    basis = linalg.qr(basis, mode="economic")[0]
    rows = matrix @ basis
    rotation = linalg.eigh(rows.T @ rows)[1][:, ::-1][:, :count]
    columns = basis @ rotation
    signs = np.sign(columns[np.abs(columns).argmax(axis=0), np.arange(count)])
    return (rows @ rotation * signs).astype(np.float32), (columns * signs).astype(np.float32)


def unit_rows(values: np.ndarray) -> np.ndarray:
    """Each row at length 1, and NaN for a row of zeros."""
    lengths = np.linalg.norm(values, axis=1, keepdims=True)
    return values / np.where(lengths > 1e-6, lengths, np.nan)
