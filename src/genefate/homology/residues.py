"""Proteins as one array of small numbers, which is how the kernels take them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scoring_matrices import ScoringMatrix

AMINO_ACIDS = "ARNDCQEGHILKMFPSTWYV"
ALPHABET = AMINO_ACIDS + "X"
UNKNOWN = ALPHABET.index("X")

_PUBLISHED = ScoringMatrix.from_name("BLOSUM62")
BLOSUM62 = np.array([[_PUBLISHED[a, b] for b in ALPHABET] for a in ALPHABET], np.int8)

_CODES = bytes(ALPHABET.find(chr(byte).upper()[0]) % len(ALPHABET) for byte in range(256))


@dataclass(frozen=True)
class Packed:
    """Sequence `n` is `codes[starts[n] : starts[n + 1]]`."""

    codes: np.ndarray
    starts: np.ndarray

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, number: int) -> np.ndarray:
        return self.codes[self.starts[number] : self.starts[number + 1]]

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)


def starts_of(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    return np.r_[0, np.cumsum(lengths, dtype=np.int64)]


def pack_proteins(proteins: Sequence[str]) -> Packed:
    """Anything but the twenty amino acids becomes X."""
    text = bytearray("".join(proteins), "ascii").translate(_CODES)
    return Packed(np.frombuffer(text, np.uint8), starts_of([len(one) for one in proteins]))


def by_length(sequences: Packed, a: np.ndarray, b: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The rows of the wanted pairs, short ones first, so that few batches need wide scores."""
    rows, lengths = np.flatnonzero(wanted), sequences.lengths
    return rows[np.argsort(np.minimum(lengths[a[rows]], lengths[b[rows]]), kind="stable")]


def self_scores(proteins: Packed) -> np.ndarray:
    """What each protein's known residues score against themselves, and at least 1."""
    scores = np.maximum(BLOSUM62.diagonal(), 0)
    return np.array([max(scores[proteins[n]].sum(), 1) for n in range(len(proteins))], np.int64)


def as_letters(proteins: Packed) -> list[bytes]:
    letters = ALPHABET.encode().ljust(256)
    return [proteins[number].tobytes().translate(letters) for number in range(len(proteins))]
