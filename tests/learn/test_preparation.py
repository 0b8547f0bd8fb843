import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from genefate.learn import filters
from genefate.learn.fitting import Fitter
from genefate.learn.preparation import fit_preparation
from genefate.learn.recipe import Recipe


@pytest.mark.filterwarnings("error")
@given(
    arrays(np.float32, (2, 12, 3)), st.sampled_from(["robust", "standard", "range"]), st.booleans()
)
def test_any_values_become_finite(values, scaling, with_transforms):
    preparation = fit_preparation(values[0], scaling=scaling, with_transforms=with_transforms)
    assert np.isfinite(preparation.apply(values[1])).all()


@pytest.mark.parametrize(("impute", "stand_in"), [("median", 2), ("mean", 4)])
def test_unknown_and_infinite_are_imputed(impute, stand_in):
    preparation = fit_preparation(np.float32([[1], [2], [9], [np.nan]]), impute=impute)
    assert np.ptp(preparation.apply(np.float32([[np.nan], [np.inf], [stand_in]]))) == 0


def test_the_four_transforms_skip_two_valued_features():
    x = np.arange(1, 10, dtype=np.float32)
    values = np.column_stack([x, x > 4])
    prepared = fit_preparation(values, scaling="range", with_transforms=True).apply(values)
    expected = np.column_stack([x, x > 4, np.log10(x), x**2, 1 / x, [0, 0, 0, 1, 1, 2, 2, 3, 3]])
    np.testing.assert_allclose(
        prepared, (expected - expected[4]) / np.ptp(expected, axis=0), atol=1e-6
    )


def test_near_zero_variance_follows_caret():
    rare, common = np.arange(100) < 4, np.arange(100) < 5
    many_values = np.where(np.arange(100) < 20, np.arange(100), 0)
    values = np.column_stack([rare, common, many_values, np.ones(100)])
    assert filters.near_zero_variance(values).tolist() == [True, False, False, True]


def test_correlated_features_are_dropped(sample):
    values = np.column_stack([sample.rows[:, :3], 0.01 * sample.rows[:, 4] - sample.rows[:, 0]])
    assert fit_preparation(values, max_correlation=0.95).columns.tolist() == [0, 1, 2]


def test_bt_keeps_one_transform_of_a_feature_and_mt_several(sample):
    def kept(mode):
        recipe = Recipe(learner="ridge", transforms=mode, sizes=(6,))
        return Fitter(sample).fit(recipe).scorer.preparation.columns

    assert len(set(kept("BT"))) == 6
    assert set(kept("MT")) == {0, 1}
