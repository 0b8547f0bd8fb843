"""Global alignment of protein pairs: BLOSUM62, gaps at 10 and 0.5, and free end gaps.

Libraries trace alignments back at under a billion cells a second, which would take a quarter of
an hour for a plant's paralogs. Here each row of the matrix is filled 32 cells at a time.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit
from numba.extending import intrinsic

from genefate.homology.residues import BLOSUM62, UNKNOWN, Packed, by_length, self_scores
from genefate.run.parallel import blocks, parallel_map

# Two proteins of 12,000 residues each, which take 580 MB to align.
MOST_CELLS = 144_000_000

_LANES = 32
# Scores are doubled, and cell (i, j) holds i + j more than its score. Extending a gap is then
# free, so the best gap along a row is a running maximum.
_SCORES = 2 * BLOSUM62.astype(np.int16) + 2
_GAP = 19
_PAIRS_PER_TASK = 1000


@dataclass(frozen=True)
class Alignments:
    """`first` and `second` hold, pair by pair, the facing places in `codes`, in any order."""

    score: np.ndarray
    identity: np.ndarray
    first: Packed
    second: Packed


def alignable(proteins: Packed, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    cells = proteins.lengths[a] * proteins.lengths[b]
    return (cells > 0) & (cells <= MOST_CELLS)


def align(proteins: Packed, a: np.ndarray, b: np.ndarray) -> Alignments:
    """Align `alignable` pairs. Identity is over all columns, those with gaps too."""
    bounds = np.stack([proteins.starts[at] for at in (a, a + 1, b, b + 1)], axis=1)
    rows, columns = np.sort(bounds[:, 1::2] - bounds[:, ::2]).T
    width = columns + 2 * _LANES
    highest = np.max(rows * int(_SCORES.max() - 2) + rows + width, initial=0)
    kind = np.int16 if highest < 2**15 else np.int32
    matrix = np.empty(np.max((rows + 1) * width, initial=0), kind)
    profile = np.zeros((len(_SCORES) + 1) * np.max(width, initial=0), kind)
    first, second = np.empty((2, rows.sum()), np.int32)
    score, same, paired = np.zeros((3, len(a)), np.int64)
    _align_each(proteins.codes, bounds, matrix, profile, first, second, score, same, paired)
    starts = np.r_[0, np.cumsum(paired)]
    return Alignments(
        score / 2,
        same / (rows + columns - paired),
        Packed(first[: starts[-1]], starts),
        Packed(second[: starts[-1]], starts),
    )


def compare(
    proteins: Packed, a: np.ndarray, b: np.ndarray, *, jobs: int | None
) -> dict[str, np.ndarray]:
    """Each pair's `identity` and `similarity`, its score over the two self scores' geometric mean.

    Both are NaN for a pair that cannot be aligned.
    """
    known = by_length(proteins, a, b, alignable(proteins, a, b))

    def measure(block: slice) -> tuple[np.ndarray, np.ndarray]:
        found = align(proteins, a[known[block]], b[known[block]])
        return found.score, found.identity

    score, identity = np.full((2, len(a)), np.nan)
    tasks = blocks(len(known), _PAIRS_PER_TASK)
    measured = parallel_map(measure, tasks, jobs=jobs, step="Aligning pairs")
    for values, block in zip(measured, tasks, strict=True):
        score[known[block]], identity[known[block]] = values
    own = self_scores(proteins)
    return {"identity": identity, "similarity": np.clip(score / np.sqrt(own[a] * own[b]), 0, 1)}


def _define_fill(_, matrix, here, above, profile, scores, gaps, left):  # type: ignore[no-untyped-def]
    """Fill `_LANES` cells from `matrix[here]` on, given the row's maximum so far, and return that.

    The compiler cannot vectorise a running maximum by itself. These operations are LLVM's own, so
    they suit any processor. The gaps from above are kept in `profile`, from `gaps` on.
    """
    signature = matrix.dtype(matrix, here, above, profile, scores, gaps, matrix.dtype)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        vector = ir.VectorType(context.get_value_type(matrix.dtype), _LANES)
        cells, side = (context.make_array(matrix)(context, builder, values[n]).data for n in (0, 3))

        def at(array: Any, index: Any, shift: int = 0) -> Any:
            place = builder.gep(array, [builder.add(index, index.type(shift))])
            return builder.bitcast(place, vector.as_pointer())

        def load(array: Any, index: Any, shift: int = 0) -> Any:
            return builder.load(at(array, index, shift), align=1, typ=vector)

        def larger(one: Any, other: Any) -> Any:
            return builder.select(builder.icmp_signed(">", one, other), one, other)

        def pick(source: Any, lanes: list[int]) -> Any:
            order = ir.Constant(ir.VectorType(ir.IntType(32), _LANES), lanes)
            return builder.shuffle_vector(source, source, order)

        gap = ir.Constant(vector, [_GAP] * _LANES)
        down = larger(load(side, values[5]), builder.sub(load(cells, values[2]), gap))
        builder.store(down, at(side, values[5]), align=1)
        best = running = larger(
            builder.add(load(cells, values[2], -1), load(side, values[4])), down
        )
        for step in (2**power for power in range(_LANES.bit_length() - 1)):
            earlier = [n - n % step - 1 if n & step else n for n in range(_LANES)]
            running = larger(running, pick(running, earlier))
        last = builder.extract_element(running, ir.IntType(32)(_LANES - 1))
        carried = builder.insert_element(gap, values[6], ir.IntType(32)(0))
        across = builder.sub(larger(running, pick(carried, [0] * _LANES)), gap)
        builder.store(larger(best, across), at(cells, values[1]), align=1)
        return larger(last, values[6])

    return signature, emit


_fill_cells: Any = intrinsic(_define_fill)


@njit(cache=True, nogil=True)
def _align_each(
    codes: np.ndarray,
    bounds: np.ndarray,
    matrix: np.ndarray,
    profile: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    score: np.ndarray,
    same: np.ndarray,
    paired: np.ndarray,
) -> None:
    written = 0
    for pair in range(len(bounds)):
        a, b = bounds[pair, 0], bounds[pair, 2]
        rows, columns = bounds[pair, 1] - a, bounds[pair, 3] - b
        # Equally good alignments must be chosen alike, whichever protein is named first.
        j = 0
        while rows == columns and j < rows - 1 and codes[a + j] == codes[b + j]:
            j += 1
        if rows > columns or (rows == columns and codes[a + j] > codes[b + j]):
            a, b, rows, columns = b, a, columns, rows
        width = (columns // _LANES + 2) * _LANES
        gaps = len(_SCORES) * width
        for j in range(width):
            matrix[j], profile[gaps + j] = j, -_GAP
            residue = codes[b + j] if j < columns else UNKNOWN
            for letter in range(len(_SCORES)):
                profile[letter * width + j] = _SCORES[residue, letter]
        for i in range(1, rows + 1):
            row, scores = i * width + 1, codes[a + i - 1] * width
            matrix[row - 1] = i
            left = matrix[row - 1]
            for j in range(0, columns, _LANES):
                left = _fill_cells(
                    matrix, row + j, row + j - width, profile, scores + j, gaps + j, left
                )

        i, j, best = 0, 0, 0
        for edge in range(rows + columns):
            y, x = (rows, edge + 1) if edge < columns else (edge - columns + 1, columns)
            if matrix[y * width + x] - y - x > best:
                i, j, best = y, x, matrix[y * width + x] - y - x
        score[pair] = best
        start = written
        while i > 0 and j > 0:
            here, x, y = i * width + j, codes[a + i - 1], codes[b + j - 1]
            if matrix[here] == matrix[here - width - 1] + _SCORES[x, y]:
                i, j = i - 1, j - 1
                first[written], second[written] = a + i, b + j
                written += 1
                same[pair] += x == y and x != UNKNOWN
                continue
            for length in range(1, rows + columns):
                if length <= j and matrix[here - length] - _GAP == matrix[here]:
                    j -= length
                    break
                if length <= i and matrix[here - length * width] - _GAP == matrix[here]:
                    i -= length
                    break
        paired[pair] = written - start
