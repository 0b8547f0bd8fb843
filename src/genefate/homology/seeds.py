"""Finding the few pairs of proteins that are worth aligning.

Places that agree on a spaced seed, in an alphabet of similar residues, are compared over the 64
residues around them with a few bit operations. The best are scored along their diagonal.
"""

from typing import Any

import numpy as np
import polars as pl
from numba import njit
from numba.extending import intrinsic

from genefate.homology.composition import UNGAPPED_LAMBDA
from genefate.homology.residues import ALPHABET, BLOSUM62, UNKNOWN, Packed
from genefate.run.parallel import parallel_map

SHAPES = ("1110111", "11010010011", "110011011", "1101000101001", "10110001101", "111001000101")

_GROUPS = ("KR", "EQ", "DN", "C", "G", "H", "ILMV", "FYW", "P", "AST")
_GROUP_OF = np.array(
    [next((n for n, group in enumerate(_GROUPS) if r in group), len(_GROUPS)) for r in ALPHABET],
    np.uint8,
)
_GROUP_COUNT = len(_GROUPS)
_MARGIN = 64
_LEAST_AGREEMENT = 21
_BEFORE = 27  # how many of the 64 residues precede the seed
_LEAST_STRETCH = 42
_DROP = 25
# Two unrelated proteins have a stretch this good with a chance of about exp(-10).
_LEAST_NATS = 10.0
_REMEMBERED_PAIRS = 2**20 - 3  # a pair that is forgotten is only scored again


def likely_pairs(
    proteins: Packed, shapes: tuple[str, ...], *, split: int | None = None, jobs: int | None
) -> pl.DataFrame:
    """`a < b` and an ungapped `score`. With `split`, only pairs with `a < split <= b`."""
    codes = np.pad(proteins.codes, _MARGIN, constant_values=UNKNOWN)
    starts = proteins.starts + _MARGIN
    owners = np.pad(np.repeat(np.arange(len(proteins), dtype=np.int32), proteins.lengths), _MARGIN)
    groups = _GROUP_OF[codes]
    # Masked stretches must not agree with each other.
    unknown = codes == UNKNOWN
    noisy = groups.copy()
    noisy[unknown] = np.random.default_rng(0).integers(_GROUP_COUNT, 16, unknown.sum())
    planes = np.stack([_as_words(noisy >> bit & 1) for bit in range(4)], axis=1)
    needed = (np.log(np.maximum(proteins.lengths, 1)) + _LEAST_NATS / 2 - 1) / UNGAPPED_LAMBDA
    boundary = -1 if split is None else int(starts[split])

    def join(shape: str) -> pl.DataFrame:
        offsets = np.flatnonzero([mark == "1" for mark in shape])
        places, ends = _sorted_seeds(groups, offsets)
        rows = _join(codes, starts, owners, planes, needed, places, ends, boundary)
        return pl.DataFrame(rows, ["a", "b", "score"], orient="row")

    found = None
    for rows in parallel_map(join, shapes, jobs=jobs, step="Finding similar stretches"):
        found = (rows if found is None else pl.concat([found, rows])).group_by("a", "b").max()
    assert found is not None
    return found.cast(pl.Int64).sort("a", "b")


def _as_words(bits: np.ndarray) -> np.ndarray:
    return np.packbits(np.pad(bits, (0, -len(bits) % 64)), bitorder="little").view("<u8")


@njit(cache=True, nogil=True)
def _sorted_seeds(groups: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places without a masked residue under the seed, by seed; and where each seed's end."""
    keys = np.empty(len(groups) - _MARGIN, np.int32)
    ends = np.zeros(_GROUP_COUNT ** len(offsets), np.int32)
    for place in range(len(keys)):
        key = worst = 0
        for offset in offsets:
            group = groups[np.uint64(place + offset)]
            key, worst = key * _GROUP_COUNT + group, max(worst, group)
        keys[place] = key if worst < _GROUP_COUNT else -1
        if worst < _GROUP_COUNT:
            ends[key] += 1
    total = 0
    for key in range(len(ends)):
        ends[key], total = total, total + ends[key]
    places = np.empty(total, np.int32)
    for place, seed in enumerate(keys):
        if seed >= 0:
            places[ends[seed]] = place
            ends[seed] += 1
    return places, ends


def _define_count(_: Any, word: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.ctpop(values[0])

    return word(word), emit


_count_bits: Any = intrinsic(_define_count)


@njit(cache=True, nogil=True)
def _join(
    codes: np.ndarray,
    starts: np.ndarray,
    owners: np.ndarray,
    planes: np.ndarray,
    needed: np.ndarray,
    places: np.ndarray,
    ends: np.ndarray,
    boundary: int,
) -> np.ndarray:
    largest = begin = 0
    for end in ends:
        largest, begin = max(largest, end - begin), end
    around = np.empty((4, largest), np.uint64)
    close = np.empty(largest, np.int64)
    accepted = np.zeros(_REMEMBERED_PAIRS, np.int64)
    found = [np.int32(0)] * 0
    begin = 0
    for end in ends:
        size, firsts = end - begin, 0
        for n in range(size if size > 1 else 0):
            firsts += places[begin + n] < boundary
            left = places[begin + n] - _BEFORE
            word, shift = left >> 6, np.uint64(left & 63)
            for bit in range(4):
                high = planes[word + 1, bit] << np.uint64(1) << (np.uint64(63) - shift)
                around[bit, n] = planes[word, bit] >> shift | high
        for n in range(size - 1 if boundary < 0 else firsts):
            count = 0
            p, q, r, s = around[0, n], around[1, n], around[2, n], around[3, n]
            for m in range(np.uint64(max(n + 1, firsts)), np.uint64(size)):
                differ = (around[0, m] ^ p) | (around[1, m] ^ q)
                differ |= (around[2, m] ^ r) | (around[3, m] ^ s)
                if _count_bits(differ) <= np.uint64(64 - _LEAST_AGREEMENT):
                    close[count] = m
                    count += 1
            for k in range(count):
                x, y = places[begin + n], places[begin + close[k]]
                if _best_stretch(codes, x - _BEFORE, y - _BEFORE) < _LEAST_STRETCH:
                    continue
                a, b = owners[x], owners[y]
                pair = a * len(starts) + b
                if a == b or accepted[pair % _REMEMBERED_PAIRS] == pair:
                    continue
                before = min(x - starts[a], y - starts[b])
                after = min(starts[a + 1] - x, starts[b + 1] - y)
                score = _extend(codes, x, y, after, 1) + _extend(codes, x - 1, y - 1, before, -1)
                if score >= needed[a] + needed[b]:
                    accepted[pair % _REMEMBERED_PAIRS] = pair
                    found.append(a)
                    found.append(b)
                    found.append(np.int32(score))
        begin = end
    return np.array(found).reshape(-1, 3)


@njit(cache=True, nogil=True, inline="always")
def _extend(codes: np.ndarray, x: int, y: int, room: int, step: int) -> int:
    best = score = 0
    for n in range(room):
        score += BLOSUM62[codes[np.uint64(x + step * n)], codes[np.uint64(y + step * n)]]
        best = max(best, score)
        if score < best - _DROP:
            break
    return best


@njit(cache=True, nogil=True, inline="always")
def _best_stretch(codes: np.ndarray, x: int, y: int) -> int:
    total = lowest = best = 0
    for n in range(64):
        total += BLOSUM62[codes[np.uint64(x + n)], codes[np.uint64(y + n)]]
        lowest = min(lowest, total)
        best = max(best, total - lowest)
    return best
