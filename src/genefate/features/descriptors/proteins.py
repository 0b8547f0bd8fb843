"""The 9,920 descriptors of protr, at its default settings."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from genefate.features.descriptors.counting import (
    Family,
    LaggedPairs,
    by_scale,
    encode,
    products,
    pseudo_composition,
    scales,
    shares,
    squared_gaps,
    word_counts,
)

ALPHABET = "ARNDCEQGHILKMFPSTWYV"

_LAGS = range(1, 31)
_ORDER_WEIGHT, _PSEUDO_WEIGHT = 0.1, 0.05
_QUARTERS = (0, 25, 50, 75, 100)
# Shen and others 2007, by the dipole and volume of the side chain.
_TRIAD_CLASSES = ["AGV", "ILFP", "YMTS", "HNQW", "RK", "DE", "C"]

Described = tuple[list[str], np.ndarray]


class Proteins:
    """Some proteins, with the counts that several families share."""

    def __init__(self, sequences: Sequence[str]) -> None:
        self.codes = encode(sequences, ALPHABET)
        self.counts = word_counts(self.codes, 20)
        self.shares = shares(self.counts)

    @cached_property
    def pairs(self) -> LaggedPairs:
        return LaggedPairs(self.codes, 20, len(_LAGS))

    def family(self, key: str) -> Family:
        return Family(key, *FAMILIES[key](self))


def _peptides(length: int) -> Callable[[Proteins], Described]:
    def describe(proteins: Proteins) -> Described:
        counts = word_counts([codes[::-1] for codes in proteins.codes], 20, length)
        return _first_fastest(ALPHABET, length), shares(counts)

    return describe


def _first_fastest(letters: str, length: int) -> list[str]:
    return ["".join(word[::-1]) for word in product(letters, repeat=length)]


def _standardised(group: str) -> np.ndarray:
    values = np.array(list(scales()[group].values()), np.float64)
    return (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, keepdims=True)


def _by_index_and_lag(values: np.ndarray) -> Described:
    return [f"{name}.lag{lag}" for name in scales()["aaindex"] for lag in _LAGS], by_scale(values)


def _variance(proteins: Proteins, indices: np.ndarray) -> np.ndarray:
    variance = proteins.shares @ indices.T**2 - (proteins.shares @ indices.T) ** 2
    return np.where(variance > 1e-12, variance, np.nan)[:, None]


def _moreau_broto(proteins: Proteins) -> Described:
    indices = _standardised("aaindex")
    return _by_index_and_lag(proteins.pairs.mean(products(indices, indices)))


def _moran(proteins: Proteins) -> Described:
    indices = _standardised("aaindex")
    covariance = proteins.pairs.covariance(indices, indices, proteins.shares)
    return _by_index_and_lag(covariance / _variance(proteins, indices))


def _geary(proteins: Proteins) -> Described:
    indices, length = _standardised("aaindex"), proteins.counts.sum(axis=1)[:, None, None]
    gaps = proteins.pairs.mean(squared_gaps(indices))
    return _by_index_and_lag(gaps * (length - 1) / (2 * length * _variance(proteins, indices)))


def _class_members() -> np.ndarray:
    """The 21 classes, three for each property, by residues."""
    classes = [members for three in scales()["classes"].values() for members in three]
    return np.array([[residue in members for residue in ALPHABET] for members in classes], float)


def _class_composition(proteins: Proteins) -> Described:
    names = [f"{name}.Group{number}" for name in scales()["classes"] for number in (1, 2, 3)]
    return names, proteins.shares @ _class_members().T


def _class_transitions(proteins: Proteins) -> Described:
    members = _class_members().reshape(7, 3, 20)
    x, y = (members[:, sides].reshape(21, 20) for sides in ([0, 0, 1], [1, 2, 2]))
    names = [f"prop{at}.Tr{kind}" for at in range(1, 8) for kind in (1221, 1331, 2332)]
    either_way = (products(x, y) + products(y, x)).reshape(21, -1)
    return names, shares(word_counts(proteins.codes, 20, 2)) @ either_way.T


def _class_distribution(proteins: Proteins) -> Described:
    members = np.pad(_class_members(), ((0, 0), (0, 1))).astype(bool)
    sizes = np.nan_to_num(proteins.counts @ members[:, :20].T).astype(np.int64)
    ranks = np.maximum(sizes[:, :, None] * _QUARTERS // 100, 1) - 1
    ranks += (np.cumsum(sizes, axis=1) - sizes)[:, :, None]
    values = np.full(ranks.shape, np.nan)
    for row in np.flatnonzero(sizes.any(axis=1)):
        codes = proteins.codes[row]
        places = np.flatnonzero(members[:, codes]).take(ranks[row], mode="clip") % len(codes)
        values[row] = 100 * (places + 1) / len(codes) * (sizes[row, :, None] > 0)
    kinds = product(range(1, 8), (1, 2, 3), _QUARTERS)
    return [f"prop{a}.G{b}.residue{c}" for a, b, c in kinds], values.reshape(len(values), -1)


def _conjoint_triads(proteins: Proteins) -> Described:
    class_of = {residue: at for at, members in enumerate(_TRIAD_CLASSES) for residue in members}
    classes = np.array([*map(class_of.get, ALPHABET), 7], np.int32)
    counts = word_counts([classes[codes[::-1]] for codes in proteins.codes], 7, 3)
    least, most = counts.min(axis=1, keepdims=True), counts.max(axis=1, keepdims=True)
    return [f"VS{word}" for word in _first_fastest("1234567", 3)], (counts - least) / most


def _couplings(proteins: Proteins) -> np.ndarray:
    distances = [list(rows.values()) for rows in scales()["distances"].values()]
    return proteins.pairs.total(np.array(distances, np.float64) ** 2)


def _coupling_numbers(proteins: Proteins) -> Described:
    names = [f"{name}.lag{lag}" for name in scales()["distances"] for lag in _LAGS]
    return names, by_scale(_couplings(proteins))


def _quasi_order(proteins: Proteins) -> Described:
    couplings, kinds = _couplings(proteins), scales()["distances"]
    both = [pseudo_composition(proteins.counts, couplings[..., at], _ORDER_WEIGHT) for at in (0, 1)]
    names = [f"{name}.Xr.{residue}" for name in kinds for residue in ALPHABET]
    names += [f"{name}.Xd.{lag}" for name in kinds for lag in _LAGS]
    return names, np.hstack([*(one[:, :20] for one in both), *(one[:, 20:] for one in both)])


def _pseudo(proteins: Proteins) -> Described:
    order = proteins.pairs.mean(squared_gaps(_standardised("chou"))).mean(axis=2)
    names = [*(f"Xc1.{residue}" for residue in ALPHABET), *(f"Xc2.lambda.{lag}" for lag in _LAGS)]
    return names, pseudo_composition(proteins.counts, order, _PSEUDO_WEIGHT)


def _amphiphilic(proteins: Proteins) -> Described:
    indices, kinds = _standardised("chou")[:2], list(scales()["chou"])[:2]
    order = proteins.pairs.mean(products(indices, indices)).reshape(len(proteins.codes), -1)
    names = [f"Pc1.{residue}" for residue in ALPHABET]
    names += [f"Pc2.{name}.{lag}" for lag in _LAGS for name in kinds]
    return names, pseudo_composition(proteins.counts, order, _PSEUDO_WEIGHT)


FAMILIES: dict[str, Callable[[Proteins], Described]] = {
    "AAC": _peptides(1),
    "DC": _peptides(2),
    "TC": _peptides(3),
    "MoreauBroto": _moreau_broto,
    "Moran": _moran,
    "Geary": _geary,
    "CTDC": _class_composition,
    "CTDT": _class_transitions,
    "CTDD": _class_distribution,
    "CTriad": _conjoint_triads,
    "SOCN": _coupling_numbers,
    "QSO": _quasi_order,
    "PAAC": _pseudo,
    "APAAC": _amphiphilic,
}
