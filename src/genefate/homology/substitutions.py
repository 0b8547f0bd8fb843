"""Ka and Ks of aligned codons, by Yang and Nielsen (2000) or Nei and Gojobori (1986).

Both weigh the paths between two codons equally, as PAML's yn00 does by default. All that they
need from an alignment is then a sum over its columns of a row from a table.
"""

import functools
from itertools import pairwise, permutations

import numpy as np
from scipy import sparse

from genefate.formats.genetic_code import amino_acids

METHODS = ("yn00", "ng86")

# Up to this distance an estimate stands. Above it, the data must rule out saturation.
_ALWAYS_TRUSTED = 2.0
_STANDARD_ERRORS = 1.645
# As in yn00, for alignments that say nothing of the transition bias, or too much.
_DEFAULT_KAPPA, _HIGHEST_KAPPA = 4.6, 999

_CODONS = np.arange(64)
_SHIFTS = (4, 2, 0)
_BASES = np.stack([_CODONS >> shift & 3 for shift in _SHIFTS], axis=1)  # T, C, A, G from 0
_DIFFERENCES, _FIXED_SITES, _FREE_SITES = slice(0, 4), slice(4, 20), slice(20, 36)


def substitution_rates(
    first: np.ndarray, second: np.ndarray, starts: np.ndarray, *, method: str, code: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each run of facing sense codons: rows of Ks and Ka, and whether each is saturated.

    A distance is NaN without sites of its kind, and can be infinite where it is saturated.
    """
    ones, count = np.ones(len(first)), len(starts) - 1
    columns = sparse.csr_array((ones, first.astype(np.int32) * 64 + second, starts), (count, 4096))
    sums = columns @ _column_table(code)
    usage = np.array(
        [sparse.csr_array((ones, side, starts), (count, 64)).toarray() for side in (first, second)]
    )
    with np.errstate(all="ignore"):
        distances, saturated = (_yang_nielsen if method == "yn00" else _nei_gojobori)(
            sums, usage, code
        )
    return distances, saturated > 0


def _nei_gojobori(sums: np.ndarray, usage: np.ndarray, code: int) -> np.ndarray:
    origins, _, kinds = _mutations(code)
    chances = (usage.sum(axis=0)[:, origins] @ kinds).T.reshape(2, 8, -1).sum(axis=1)
    sites = 3 * usage[0].sum(axis=1) * chances / chances.sum(axis=0)
    differing = sums[:, _DIFFERENCES].reshape(-1, 2, 2).sum(axis=2).T / sites
    return _with_verdict(_jukes_cantor(differing), differing, sites, 0.75)


def _yang_nielsen(sums: np.ndarray, usage: np.ndarray, code: int) -> np.ndarray:
    origins, results, kinds = _mutations(code)
    pooled, kappa = usage.sum(axis=0), _transition_bias(sums)
    expected = np.prod([(pooled @ np.eye(4)[bases])[:, bases] for bases in _BASES.T], axis=0)
    sites = compositions = np.zeros(1)
    for codons in usage:
        # Synonymous or not, transition or transversion, base, pair.
        chances = ((codons[:, origins] * expected[:, results]) @ kinds).T.reshape(2, 2, 4, -1)
        by_base = kappa * chances[:, 0] + chances[:, 1]
        totals = by_base.sum(axis=1)
        sites = sites + 1.5 * codons.sum(axis=1) * totals / totals.sum(axis=0)
        compositions = compositions + 0.5 * by_base / totals[:, None]
    rates = []
    for kind, counts in enumerate(sums[:, _DIFFERENCES].T.reshape(2, 2, -1)):
        shares, bases = counts / sites[kind], compositions[kind]
        distance, _ = _f84(shares[0], shares[1], bases)
        ceiling = 1 - np.sum(bases**2, axis=0)
        rates.append(_with_verdict(distance, shares.sum(axis=0), sites[kind], ceiling))
    return np.stack(rates, axis=1)


def _transition_bias(sums: np.ndarray) -> np.ndarray:
    """Kappa, from the sites where every change or none alters the amino acid."""
    total = weights = np.zeros(len(sums))
    for counts in (sums[:, _FIXED_SITES].T, sums[:, _FREE_SITES].T):
        sites = counts.sum(axis=0)
        shares = (counts / sites).reshape(4, 4, -1)
        # Counts can fall exactly where a model stops being defined. Summed in this order, they
        # are rounded to the same side of that edge as in yn00.
        transitions = 2 * (shares[0, 1] + shares[2, 3])
        transversions = 1 - sum(shares[base, base] for base in range(4)) - transitions
        _, kappa = _f84(transitions, transversions, shares.sum(axis=1))
        weight = np.where(kappa > 0, sites, 0)
        total = total + weight * np.nan_to_num(np.minimum(kappa, _HIGHEST_KAPPA), neginf=0)
        weights = weights + weight
    return np.where(weights > 0, total / weights, _DEFAULT_KAPPA)


def _f84(
    transitions: np.ndarray, transversions: np.ndarray, bases: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Distance and kappa; by Kimura's model where F84 is undefined, and then Jukes and Cantor's."""
    distance, kappa = _jukes_cantor(transitions + transversions), np.full(len(transitions), np.nan)
    for t, c, a, g in (np.full((4, 1), 0.25), bases):
        pyrimidines, purines = t + c, a + g
        within, alike = t * c / pyrimidines + a * g / purines, t * c + a * g
        across = pyrimidines * purines
        slow = -np.log(1 - transversions / (2 * across))
        fast = -np.log(
            1
            - transitions / (2 * within)
            - (within - alike) * transversions / (2 * within * across)
        )
        defined = np.isfinite(fast) & np.isfinite(slow) & (transversions > 1e-10)
        distance = np.where(
            defined, 2 * within * fast + 2 * (alike + across - within) * slow, distance
        )
        kappa = np.where(defined, 1 + within * (fast / slow - 1) / alike, kappa)
    return distance, kappa


def _jukes_cantor(differing: np.ndarray) -> np.ndarray:
    return -0.75 * np.log(np.maximum(1 - differing / 0.75, 0))


def _with_verdict(
    distance: np.ndarray, differing: np.ndarray, sites: np.ndarray, ceiling: np.ndarray | float
) -> np.ndarray:
    """Unrelated sites differ at a share of `ceiling`, and by chance often a little less."""
    margin = _STANDARD_ERRORS * np.sqrt(ceiling * (1 - ceiling) / sites)
    saturated = (distance > _ALWAYS_TRUSTED) & ~(differing < ceiling - margin)
    return np.array([np.where(sites > 0, np.abs(distance), np.nan), saturated])


def _changed(codon: int, place: int, base: int) -> int:
    return codon & ~(3 << _SHIFTS[place]) | base << _SHIFTS[place]


def _is_transversion(one: int, other: int) -> int:
    return int(one >> 1 != other >> 1)


@functools.cache
def _mutations(code: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each change of one base between sense codons: from, to, and which of 16 kinds it is."""
    acids = amino_acids(code)
    changes = [
        (codon, result, 8 * (acids[codon] != acids[result]) + 4 * _is_transversion(old, new) + old)
        for codon in range(64)
        for place, old in enumerate(_BASES[codon].tolist())
        for new in range(4)
        if new != old and "*" not in acids[codon] + acids[result := _changed(codon, place, new)]
    ]
    origins, results, kinds = np.array(changes).T
    return origins, results, np.eye(16)[kinds]


@functools.cache
def _column_table(code: int) -> np.ndarray:
    """For each two codons: their differences by kind, and their sites for estimating kappa."""
    acids, bases = amino_acids(code), _BASES.tolist()
    sense = [codon for codon in range(64) if acids[codon] != "*"]
    silent = [
        [sum(acids[_changed(codon, place, b)] == acid for b in range(4)) for place in range(3)]
        for codon, acid in enumerate(acids)
    ]
    table = np.zeros((64, 64, 36))
    for one in sense:
        for other in sense[sense.index(one) :]:
            row = table[one, other]
            row[_DIFFERENCES] = _differences(one, other, acids)
            for place, (x, y) in enumerate(zip(bases[one], bases[other], strict=True)):
                if silent[one][place] == silent[other][place] == 1:
                    counts = row[_FIXED_SITES]
                elif silent[one][place] == silent[other][place] == 4 and acids[one] == acids[other]:
                    counts = row[_FREE_SITES]
                else:
                    continue
                counts[4 * x + y] += 0.5
                counts[4 * y + x] += 0.5
            table[other, one] = row
    return table.reshape(4096, -1)


def _differences(one: int, other: int, acids: str) -> list[float]:
    """Synonymous transitions and transversions, then the others, over paths that avoid stops."""
    old, new = _BASES[one].tolist(), _BASES[other].tolist()
    places = [place for place in range(3) if old[place] != new[place]]
    counts, paths = [0] * 4, 0
    for order in permutations(places):
        path = [one]
        for place in order:
            path.append(_changed(path[-1], place, new[place]))
        if all(acids[codon] != "*" for codon in path):
            paths += 1
            for place, (before, after) in zip(order, pairwise(path), strict=True):
                replaces = acids[before] != acids[after]
                counts[2 * replaces + _is_transversion(old[place], new[place])] += 1
    return [count / paths for count in counts] if paths else [0, 0, 0.5, len(places) - 0.5]
