"""The descriptors of rDNAse at its default settings, and CodonW's indices."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import product

import numpy as np

from genefate.features.descriptors.codons import codon_indices
from genefate.features.descriptors.counting import (
    Family,
    LaggedPairs,
    by_scale,
    encode,
    pseudo_composition,
    scales,
    shares,
    squared_gaps,
    word_counts,
    words,
)

_BASES = "ACGT"
_SCALES = {2: "dinucleotides", 3: "trinucleotides"}

Described = tuple[list[str], np.ndarray]


class CodingSequences:
    """Some DNA, with the counts that several families share."""

    def __init__(self, sequences: Sequence[str], genetic_code: int = 1) -> None:
        self.sequences, self.genetic_code = sequences, genetic_code
        self.codes = encode(sequences, _BASES)

    @cached_property
    def counts(self) -> dict[int, np.ndarray]:
        return {k: word_counts(self.codes, 4, k) for k in _SCALES}

    @cached_property
    def pairs(self) -> dict[int, LaggedPairs]:
        return {
            k: LaggedPairs([words(codes, 4, k) for codes in self.codes], 4**k, lags)
            for k, lags in ((2, 3), (3, 2))
        }

    def family(self, key: str) -> Family:
        return Family(key, *FAMILIES[key](self))


def _word_names(k: int) -> list[str]:
    return ["".join(word) for word in product(_BASES, repeat=k)]


def _kmers(k: int, dna: CodingSequences) -> Described:
    return _word_names(k), dna.counts[k]


def _covariances(k: int, pairings: list[tuple[int, int]], dna: CodingSequences) -> Described:
    kinds, values = zip(*scales()[_SCALES[k]].items(), strict=True)
    x, y = (np.array(values)[list(side)] for side in zip(*pairings, strict=True))
    names = [
        f"{kinds[a]}.lag{lag}" if a == b else f"{kinds[a]}.{kinds[b]}.lag.{lag}"
        for a, b in pairings
        for lag in (1, 2)
    ]
    return names, by_scale(dna.pairs[k].covariance(x, y, shares(dna.counts[k]))[:, :2])


def _pseudo(key: str, k: int, lags: int, weight: float, dna: CodingSequences) -> Described:
    steps = np.array([*scales()["steps"].values(), scales()["roll"][key]])
    order = dna.pairs[2].mean(squared_gaps(steps)).mean(axis=2)[:, :lags]
    names = [f"Xc1.{word}" for word in _word_names(k)]
    names += [f"Xc2.lambda.{lag}" for lag in range(1, lags + 1)]
    return names, pseudo_composition(shares(dna.counts[k]), order, weight)


_AUTO, _CROSS = [(0, 0), (1, 1)], [(0, 1), (1, 0)]

FAMILIES: dict[str, Callable[[CodingSequences], Described]] = {
    "kmer2": partial(_kmers, 2),
    "kmer3": partial(_kmers, 3),
    "DAC": partial(_covariances, 2, _AUTO),
    "DCC": partial(_covariances, 2, _CROSS),
    "DACC": partial(_covariances, 2, _AUTO + _CROSS),
    "TAC": partial(_covariances, 3, _AUTO),
    "TCC": partial(_covariances, 3, _CROSS),
    "TACC": partial(_covariances, 3, _AUTO + _CROSS),
    "PseDNC": partial(_pseudo, "PseDNC", 2, 3, 0.05),
    "PseKNC": partial(_pseudo, "PseKNC", 3, 1, 0.5),
    "CodonW": lambda dna: codon_indices(dna.sequences, dna.genetic_code),
}
