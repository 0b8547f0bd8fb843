import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from genefate.stats.dip import dip, dip_test


def dip_by_linear_programs(values):
    """The definition: the nearest function that is convex up to some value and concave after it."""
    x, n = np.sort(values), len(values)
    best = 1.0
    for mode in range(n):
        # The unknowns are the function at each value, just left of the mode, and the distance.
        unit = np.eye(n + 2)
        left, right, gap = [*unit[:mode], unit[n]], list(unit[mode:n]), unit[-1]
        rows, bounds = [unit[n] - unit[mode]], [0]
        steps = [(unit[at], level) for at in range(n) if at != mode for level in (at, at + 1)]
        for point, level in [*steps, (unit[n], mode), (unit[mode], mode + 1)]:
            rows += [point - gap, -point - gap]
            bounds += [level / n, -level / n]
        for points, places, sign in ((left, x[: mode + 1], 1), (right, x[mode:], -1)):
            slopes = np.diff(points, axis=0) / np.diff(places)[:, None]
            for row in [*-slopes, *-sign * np.diff(slopes, axis=0)]:
                rows, bounds = [*rows, row], [*bounds, 0]
        best = min(best, linprog(gap, rows, bounds, bounds=(0, 1)).fun)
    return best


@given(st.lists(st.integers(0, 200), min_size=4, max_size=9, unique=True))
def test_the_dip_is_the_distance_to_the_nearest_unimodal_function(values):
    assert dip(np.array(values, float)) == pytest.approx(dip_by_linear_programs(values), abs=1e-6)


def test_two_peaks_are_found_and_one_is_not():
    one = np.random.default_rng(0).normal(size=120)
    assert dip_test(one)[1] > 0.3
    assert dip_test(one + 6 * (np.arange(120) % 2))[1] < 0.01
