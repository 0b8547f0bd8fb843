"""Keeping proteins of biased composition from looking related."""

import numpy as np
from numba import njit

from genefate.homology.residues import BLOSUM62, UNKNOWN, Packed

UNGAPPED_LAMBDA = 0.3176  # of BLOSUM62, at the usual frequencies of the amino acids

_WINDOW = 12
_LEAST_BITS = 2.0
_SCALES = np.linspace(1, 0.1, 10)
_PSEUDOCOUNT = 1.0
_PAIRS_AT_ONCE = 100_000


def mask_low_complexity(proteins: Packed) -> Packed:
    """X in place of each window of 12 residues that has little entropy."""
    counts = np.arange(_WINDOW + 2)
    gains = np.diff(counts * np.log2(np.maximum(counts, 1)))
    masked = proteins.codes.copy()
    limit = _WINDOW * (np.log2(_WINDOW) - _LEAST_BITS)
    _mask(proteins.codes, proteins.starts, gains, limit, np.zeros(UNKNOWN + 1, np.int64), masked)
    return Packed(masked, proteins.starts)


@njit(cache=True, nogil=True)
def _mask(
    codes: np.ndarray,
    starts: np.ndarray,
    gains: np.ndarray,
    limit: float,
    counts: np.ndarray,
    masked: np.ndarray,
) -> None:
    for protein in range(len(starts) - 1):
        counts[:] = 0
        repeats = 0.0  # the sum of n log n over the window's counts
        for at in range(starts[protein], starts[protein + 1]):
            repeats += gains[counts[codes[at]]]
            counts[codes[at]] += 1
            first = at - _WINDOW + 1
            if first >= starts[protein]:
                if repeats > limit:
                    masked[first : at + 1] = UNKNOWN
                counts[codes[first]] -= 1
                repeats -= gains[counts[codes[first]]]


def residue_shares(proteins: Packed) -> np.ndarray:
    """Proteins by the twenty amino acids."""
    counts = np.array(
        [np.bincount(proteins[n], minlength=UNKNOWN + 1) for n in range(len(proteins))]
    )
    shares = counts[:, :UNKNOWN] + _PSEUDOCOUNT
    return shares / shares.sum(axis=1, keepdims=True)


def score_scales(shares: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """What a point of score is worth between each pair, from 1 down to 0 (Schäffer 2001).

    It is Karlin and Altschul's lambda at the pair's own compositions, over the usual lambda.
    """
    # Lambda is where this falls to zero. Dividing by the scale makes it nearly a straight line.
    excess = np.empty((len(_SCALES), len(a)))
    for row, scale in enumerate(_SCALES):
        odds = shares @ np.exp(scale * UNGAPPED_LAMBDA * BLOSUM62[:UNKNOWN, :UNKNOWN])
        for start in range(0, len(a), _PAIRS_AT_ONCE):
            some = slice(start, start + _PAIRS_AT_ONCE)
            excess[row, some] = (
                np.log(np.einsum("ij,ij->i", odds[a[some]], shares[b[some]])) / scale
            )
    crossed = np.clip((excess > 0).sum(axis=0), 1, len(_SCALES) - 1)
    above, below = (excess[row, np.arange(len(a))] for row in (crossed - 1, crossed))
    return np.clip(_SCALES[crossed] - (_SCALES[0] - _SCALES[1]) * below / (above - below), 0, 1)
