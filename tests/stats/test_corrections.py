import numpy as np

from genefate.stats.corrections import benjamini_hochberg, holm

P = [0.01, 0.04, np.nan, 0.03, 0.6]


def test_unknown_p_values_stay_unknown_and_do_not_count():
    np.testing.assert_allclose(holm(P), [0.04, 0.09, np.nan, 0.09, 0.6])
    np.testing.assert_allclose(benjamini_hochberg(P), [0.04, 0.16 / 3, np.nan, 0.16 / 3, 0.6])


def test_nothing_to_correct():
    assert len(holm([])) == len(benjamini_hochberg([])) == 0
    assert np.isnan(benjamini_hochberg([np.nan])).all()
