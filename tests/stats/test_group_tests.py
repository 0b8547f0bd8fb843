import numpy as np
import pytest
from scipy import stats

from genefate.stats import group_tests

RANDOM = np.random.default_rng(0)
CLASSES = np.arange(60) % 3
FIRST = CLASSES == 0
VALUES = (RANDOM.normal(size=(60, 8)) + 0.5 * CLASSES[:, None]).round(1)
VALUES[RANDOM.random(VALUES.shape) < 0.1] = np.nan


def by_scipy(test, *parts, **options):
    return test(*(VALUES[part] for part in parts), nan_policy="omit", **options).pvalue


def test_two_group_tests_match_scipy_with_ties_and_gaps():
    rank_sum = group_tests.wilcoxon(VALUES, FIRST)
    np.testing.assert_allclose(
        rank_sum["p"], by_scipy(stats.mannwhitneyu, FIRST, ~FIRST, method="asymptotic")
    )
    assert (rank_sum["effect"] < 0).all()
    np.testing.assert_allclose(
        group_tests.welch(VALUES, FIRST)["p"],
        by_scipy(stats.ttest_ind, FIRST, ~FIRST, equal_var=False),
    )


def test_fisher_on_the_tea_tasting_table():
    found = group_tests.fisher(np.array([[1, 1, 1, 0, 1, 0, 0, 0]]).T, np.arange(8) < 4)
    assert (found["effect"][0], found["p"][0]) == pytest.approx((9, 34 / 70))


def test_kruskal_matches_scipy():
    overall, _ = group_tests.kruskal_dunn(VALUES, CLASSES)
    np.testing.assert_allclose(
        overall["p"], by_scipy(stats.kruskal, *(c == CLASSES for c in range(3)))
    )


def test_dunn_by_hand():
    # Mean ranks are 2, 5 and 8, and the variance of nine ranks is 7.5.
    _, pairs = group_tests.kruskal_dunn(np.arange(9.0)[:, None], np.arange(9) // 3)
    assert pairs[0, 2]["effect"][0] == pytest.approx(-6 / np.sqrt(7.5 * 2 / 3))


def test_spearman_matches_scipy():
    expected = [stats.spearmanr(column, CLASSES, nan_policy="omit").pvalue for column in VALUES.T]
    np.testing.assert_allclose(group_tests.spearman(VALUES, CLASSES)["p"], expected)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("test", [group_tests.wilcoxon, group_tests.welch, group_tests.fisher])
def test_constant_and_empty_columns_have_no_p(test):
    assert np.isnan(test(np.array([[1.0, np.nan]] * 60), FIRST)["p"]).all()
