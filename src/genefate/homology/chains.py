"""Chains of points that run along a diagonal of a dot plot, either way."""

from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

Chain = tuple[float, list[int]]
Gain = Callable[[np.ndarray, np.ndarray], np.ndarray]


def best_chains(points: np.ndarray, longest_step: int, gain: Gain) -> list[Chain]:
    """Each chain's score and its rows of `points`, the best first. No point is in two.

    `points` has a row of x and y for each, in ascending x. `gain` scores steps by their two sides.
    """
    earlier, later = KDTree(points).query_pairs(longest_step, np.inf, output_type="ndarray").T
    order = np.lexsort((earlier, later))
    earlier, later = earlier[order], later[order]
    across, up = (points[later] - points[earlier]).T
    chains = []
    for steps in ((across > 0) & (up > 0), (across > 0) & (up < 0)):
        chains += _one_way(earlier[steps], later[steps], gain(across[steps], np.abs(up[steps])))
    kept, used = [], set[int]()
    for score, chain in sorted(chains, reverse=True):
        if used.isdisjoint(chain):
            kept.append((score, chain))
            used.update(chain)
    return kept


def _one_way(earlier: np.ndarray, later: np.ndarray, gains: np.ndarray) -> list[Chain]:
    score: dict[int, float] = {}
    previous: dict[int, int] = {}
    for start, end, gain in zip(earlier.tolist(), later.tolist(), gains.tolist(), strict=True):
        if (total := score.get(start, 0) + gain) > score.get(end, 0):
            score[end], previous[end] = total, start
    chains, used = [], set()
    for end in sorted(score, key=score.__getitem__, reverse=True):
        chain: list[int] = []
        point: int | None = end
        while point is not None and point not in used:
            chain.append(point)
            used.add(point)
            point = previous.get(point)
        if len(chain) > 1:
            chains.append((score[end] - score.get(chain[-1], 0), chain[::-1]))
    return chains
