import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as reference

from genefate.stats import metrics

seeds = st.integers(0, 10_000)


def tied_scores(seed):
    random = np.random.default_rng(seed)
    return np.arange(30) % 3 == 0, random.integers(6, size=30) / 6, random.integers(1, 4, size=30)


@given(seeds)
def test_weighted_ranking_metrics_match_scikit_learn(seed):
    labels, scores, weights = tied_scores(seed)
    found = metrics.ranking_metrics(labels, scores, weights[None])
    assert found["auroc"][0] == pytest.approx(
        reference.roc_auc_score(labels, scores, sample_weight=weights)
    )
    expected = reference.average_precision_score(labels, scores, sample_weight=weights)
    assert found["average_precision"][0] == pytest.approx(expected)


def test_one_class_has_no_auroc():
    assert np.isnan(metrics.auroc(np.ones(4), np.arange(4.0)))


@given(seeds)
def test_regression_metrics_match_references(seed):
    values, scores = np.random.default_rng(seed).normal(size=(2, 20))
    found = {
        k: v[0] for k, v in metrics.regression_metrics(values, scores, np.ones((1, 20))).items()
    }
    assert found == pytest.approx(
        {
            "spearman": stats.spearmanr(values, scores)[0],
            "pearson": stats.pearsonr(values, scores)[0],
            "r_squared": reference.r2_score(values, scores),
            "rmse": reference.root_mean_squared_error(values, scores),
        }
    )


@given(seeds)
def test_rank_association_is_a_rescaled_auroc(seed):
    labels, scores, _ = tied_scores(seed)
    found = metrics.rank_association(scores[:, None], labels * 1.0, binary=True)[0]
    assert found == pytest.approx(2 * reference.roc_auc_score(labels, scores) - 1)


def test_calibration_error_is_the_gap_to_the_observed_share():
    labels = np.array([1, 0, 0, 0, 1, 1, 1, 0])
    assert metrics.calibration_error(labels, np.repeat([0.25, 0.75], 4)) == 0
    assert metrics.calibration_error(labels, np.repeat([0.05, 0.75], 4)) == pytest.approx(0.1)
