from dataclasses import replace

import lightgbm
import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from genefate.learn.learners import classic, margins, trees
from genefate.learn.learners.catalogue import LEARNERS, default_settings
from genefate.learn.model import Model
from genefate.learn.recipe import Recipe, load_recipe, recipe_names
from genefate.learn.selection import SELECTORS, pls_coefficients
from genefate.learn.training import cross_validate, train
from genefate.learn.tree_sum import from_lightgbm, join_trees

QUICK = {"folds": 2, "repeats": 1, "inner_folds": 2, "bootstraps": 0, "test_share": 0.0}


def quick(learner):
    settings = {"trees": 10} if "trees" in default_settings(learner) else {}
    return Recipe().changed(QUICK | {"learner": learner, "settings": settings})


def shortened(name):
    recipe = load_recipe(name)
    changes = {"balanced_sets": min(recipe.balanced_sets, 2), "sizes": [10] if recipe.sizes else []}
    return recipe.changed(
        QUICK | changes | {"settings": {k: v[0] for k, v in recipe.settings.items()}}
    )


PROTOCOLS = {
    **{name: quick(name) for name in LEARNERS if name != "ensemble"},
    **{f"by {name}": quick("ridge").changed({"selector": name, "sizes": 10}) for name in SELECTORS},
    **{name: shortened(name) for name in recipe_names()},
}


@pytest.mark.parametrize("name", PROTOCOLS)
def test_noise_scores_as_chance_and_a_signal_is_found(name, simulate):
    def auroc(**options):
        task = simulate(rows=100, features=150, **options)
        return cross_validate(task, recipe=PROTOCOLS[name], jobs=1).metrics["auroc"]

    # Selecting before the folds would score about 0.8 here.
    assert 0.4 < np.mean([auroc(shift=0, seed=seed) for seed in range(3)]) < 0.6
    assert auroc(shift=3) > 0.7


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize("learner", LEARNERS)
def test_a_saved_model_scores_alike_and_its_effects_add_up(learner, regression, simulate, tmp_path):
    task = simulate(regression=regression)
    trained = train(task, recipe=quick(learner), jobs=1)
    assert trained.metrics["spearman" if regression else "auroc"] > 0.55
    trained.model.save(tmp_path / "model")
    values = task.features.values
    scores, effects = Model.load(tmp_path / "model").scorer.explain(values)
    np.testing.assert_allclose(scores, trained.model.score(values), rtol=1e-6)
    # A rule's effects leave out that the rules before it did not hold.
    if learner not in ("rule_list", "stack"):
        odds = scores if regression else np.log(scores / (1 - scores))
        assert np.ptp(odds - effects.sum(1)) < 1e-3


@pytest.mark.parametrize("settings", [{}, {"extra_trees": True}, {"min_data_in_leaf": 150}])
def test_tree_arrays_match_lightgbm(settings, sample):
    data = lightgbm.Dataset(sample.rows, sample.labels)
    booster = lightgbm.train(
        {"objective": "binary", "verbose": -1, "num_threads": 1} | settings, data, 20
    )
    converted = from_lightgbm(booster.model_to_string(), 1)
    # LightGBM reads anything within 1e-35 of zero as zero.
    at_thresholds = np.tile(converted.thresholds[np.abs(converted.thresholds) > 1e-30, None], 12)
    rows = np.vstack([np.tile(sample.rows, (6, 1)), at_thresholds])
    expected = booster.predict(rows, raw_score=True, num_threads=1)
    np.testing.assert_allclose(converted.predict(rows), expected, atol=1e-5)
    joined = join_trees([converted, converted], [2, 1])
    np.testing.assert_allclose(joined.predict(rows), 3 * expected, atol=1e-4)


def test_a_forest_predicts_a_share_of_positives(sample):
    shares = trees.random_forest(sample, trees=30).predict(sample.rows)
    assert shares.mean() == pytest.approx(sample.labels.mean(), abs=0.03)


def test_rbf_svm_matches_its_solver(sample):
    machine = margins.rbf_svm(sample)
    expected = (
        SVC(gamma=machine.gamma).fit(sample.rows, sample.labels).decision_function(sample.rows)
    )
    np.testing.assert_allclose(machine.predict(sample.rows), expected, atol=5e-3)


def test_elastic_net_matches_saga(sample):
    strength = 0.1 * np.abs((sample.labels - sample.labels.mean()) @ sample.rows).max() / 0.5
    saga = LogisticRegression(C=1 / strength, l1_ratio=0.5, solver="saga", tol=1e-8, max_iter=5000)
    expected = saga.fit(sample.rows.astype(float), sample.labels).coef_[0]
    np.testing.assert_allclose(margins.elastic_net(sample).coefficients, expected, atol=5e-3)


def test_pls_matches_scikit_learn(sample):
    rows, target = sample.rows - sample.rows.mean(0), sample.labels - sample.labels.mean()
    expected = PLSRegression(3, scale=False).fit(rows, target).coef_.ravel()
    np.testing.assert_allclose(pls_coefficients(rows, target, 3), expected, atol=1e-5)


def test_pruning_keeps_the_true_split_and_little_else(sample):
    labels = (sample.rows[:, 5] > 0) != (np.arange(200) % 10 == 0)
    noisy = replace(sample, labels=labels * 1.0)
    assert len(set(classic.decision_tree(noisy, confidence=0.5).columns)) > 1
    assert set(classic.decision_tree(noisy, confidence=0.01).columns) == {5}
