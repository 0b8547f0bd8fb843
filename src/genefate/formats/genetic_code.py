"""NCBI's genetic codes, and translation."""

import functools
from itertools import product

import numpy as np

from genefate.run.errors import InputError

BASES = "TCAG"
CODONS = ["".join(codon) for codon in product(BASES, repeat=3)]

_STANDARD = "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"
# How each code differs from the standard one.
_CHANGES = {
    1: "",
    2: "AGA=* AGG=* ATA=M TGA=W",
    3: "ATA=M CTT=T CTC=T CTA=T CTG=T TGA=W",
    4: "TGA=W",
    5: "AGA=S AGG=S ATA=M TGA=W",
    6: "TAA=Q TAG=Q",
    9: "AAA=N AGA=S AGG=S TGA=W",
    10: "TGA=C",
    11: "",
    12: "CTG=S",
    13: "AGA=G AGG=G ATA=M TGA=W",
    14: "AAA=N AGA=S AGG=S TAA=Y TGA=W",
    15: "TAG=Q",
    16: "TAG=L",
    21: "TGA=W ATA=M AGA=S AGG=S AAA=N",
    22: "TCA=* TAG=L",
    23: "TTA=*",
    24: "AGA=S AGG=K TGA=W",
    25: "TGA=G",
    26: "CTG=A",
    27: "TAA=Q TAG=Q TGA=W",
    28: "TAA=Q TAG=Q TGA=W",
    29: "TAA=Y TAG=Y",
    30: "TAA=E TAG=E",
    31: "TGA=W TAA=E TAG=E",
    32: "TAG=W",
    33: "TAA=Y TGA=W AGA=S AGG=K",
}
CODES = tuple(_CHANGES)
UNKNOWN_CODON = 64

_BASE_NUMBERS = np.full(256, UNKNOWN_CODON, np.int16)
_BASE_NUMBERS[list(b"TCAGU")] = [0, 1, 2, 3, 0]


@functools.cache
def amino_acids(code: int = 1) -> str:
    """The amino acid of each of `CODONS`, with `*` for a stop."""
    if code not in _CHANGES:
        remedy = f"Use one of NCBI's numbers: {', '.join(map(str, CODES))}"
        raise InputError(f"there is no genetic code {code}", remedy)
    changes = dict(change.split("=") for change in _CHANGES[code].split())
    return "".join(map(changes.get, CODONS, _STANDARD))


def codon_numbers(dna: str) -> np.ndarray:
    """Each whole codon's place in `CODONS`; `UNKNOWN_CODON` if it has a gap or ambiguous base."""
    bases = _BASE_NUMBERS[np.frombuffer(dna.encode(), np.uint8, len(dna) // 3 * 3)]
    return np.minimum(16 * bases[::3] + 4 * bases[1::3] + bases[2::3], UNKNOWN_CODON).astype(
        np.uint8
    )


def translate(dna: str, code: int = 1) -> str:
    """Upper-case DNA as protein, with `*` for stops and `X` for unknown codons."""
    letters = np.frombuffer(f"{amino_acids(code)}X".encode(), np.uint8)
    return letters[codon_numbers(dna)].tobytes().decode()
