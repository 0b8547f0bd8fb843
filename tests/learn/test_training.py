from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score, roc_auc_score

from genefate import InputError
from genefate.features.table import Feature
from genefate.learn.calibration import best_f1_threshold, fit_calibration
from genefate.learn.folds import grouped_folds
from genefate.learn.reasons import Typical, main_reasons, topic_numbers
from genefate.learn.recipe import Recipe
from genefate.learn.training import cross_validate, train

RIDGE = Recipe(learner="ridge", repeats=2, bootstraps=100)


@pytest.fixture(scope="module")
def task(simulate):
    return simulate(rows=200)


@pytest.fixture(scope="module")
def trained(task):
    return train(task, recipe=Recipe(repeats=1))


@given(st.integers(0, 1000))
def test_folds_keep_groups_whole_and_all_hold_both_classes(seed):
    random = np.random.default_rng(seed)
    labels, groups = np.arange(150) % 6 == 0, random.integers(60, size=150)
    folds = grouped_folds(labels, groups, 5, random)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    assert len(set(zip(labels, folds, strict=True))) == 10


def test_auroc_is_the_mean_over_folds_and_cross_validate_agrees(task):
    trained = train(task, recipe=RIDGE)
    folds = trained.heldout.partition_by("repeat", "fold")
    expected = np.mean([roc_auc_score(fold["label"], fold["score"]) for fold in folds])
    low, high = trained.metrics["auroc_interval"]
    assert len(folds) == 10
    assert low < trained.metrics["auroc"] == pytest.approx(expected) and expected < high
    assert cross_validate(task, recipe=RIDGE).heldout.equals(trained.heldout)


@pytest.mark.parametrize(
    "changes",
    [
        {"learner": "ensemble"},
        {"selector": "consensus", "sizes": [3, 6], "transforms": "BT", "components": 2},
        {"balanced_sets": 3, "threshold": "f1", "settings": {"penalty": [1, 10]}},
    ],
)
def test_nothing_shown_for_a_row_depends_on_its_folds_labels(changes, simulate):
    task = simulate(folds=np.arange(120)[None] // 60)
    flipped = replace(task, labels=np.where(task.folds[0] == 0, 1 - task.labels, task.labels))
    first, second = (train(one, recipe=RIDGE.changed(changes)) for one in (task, flipped))
    assert (first.scores == second.scores).tolist() == [True] * 60 + [False] * 60
    assert (first.calls[:60] == second.calls[:60]).all()
    assert first.reasons[:60].text(first.model.names) == second.reasons[:60].text(first.model.names)


def test_label_features_never_see_a_rows_own_group(simulate):
    task, asked = simulate(shift=0), []

    class Spy:
        features = (Feature("label of the group"),)

        def values(self, rows, known, labels):
            asked.append(np.intersect1d(task.groups[rows], task.groups[known]).size)
            assert (labels == task.labels[known]).all()
            return np.random.default_rng(len(rows)).random((len(rows), 1))

    trained = train(replace(task, label_features=Spy()), recipe=RIDGE)
    assert set(asked) == {0}
    assert trained.model.names[-1] == "label of the group"


def test_importance_is_signed_by_feature_and_summed_by_category(trained):
    top = trained.importance.head(2)
    assert dict(zip(top["feature"], top["sign"], strict=True)) == {"x0": 1, "x1": -1}
    assert trained.analyses["category_importance"]["category"].to_list() == ["signal", "noise"]
    assert trained.metrics["best_single_feature"]["auroc"] < trained.metrics["auroc"]


def test_reasons_name_the_features_that_moved_the_score(trained):
    rows = np.zeros((2, 12), np.float32)
    rows[:, :2] = [[3, -0.6], [0.6, 2]]
    said = trained.model.reasons(rows)
    assert said[0].startswith("For: x0 is high (3)")
    assert said[1].startswith("Against: x1 is high (2)")


def test_reasons_name_a_topic_once_and_by_a_known_value():
    features = [Feature(name, topic=name[0]) for name in ("a1", "b1", "a2", "c1", "d1", "b2")]
    effects = np.float32([[0.5, 0.8, 0.4, 0.6, -0.3, -0.1]])
    values = np.float32([[np.nan, 2, -2, np.nan, np.nan, 0]])
    typical = Typical(np.full(6, -1), np.full(6, 1), np.zeros(6, bool))
    reasons = main_reasons(effects, values, np.array([True]), typical, topic_numbers(features))
    assert reasons.text([feature.name for feature in features]) == [
        "For: a2 is low (-2); b1 is high (2); c1 is unknown"
    ]


def test_a_borrowed_score_is_not_drowned_by_noise(simulate):
    task = simulate(rows=60, features=200, shift=2.5)
    features = [Feature("x0", "borrowed score"), *task.features.features[3:]]
    table = replace(task.features.columns(np.r_[0, 3:200]), features=features)
    members = train(replace(task, features=table), recipe=Recipe(folds=2, repeats=1)).analyses[
        "members"
    ]
    assert members.sort("weight")["member"][-1] == "borrowed score"


def test_rows_unlike_the_labelled_ones_are_not_familiar(trained, simulate):
    values = simulate(rows=500, seed=1).features.values
    assert trained.model.familiar(values).mean() > 0.95
    values[:250, 0], values[250:] = 40, np.nan
    assert not trained.model.familiar(values).any()


def test_test_rows_never_reach_a_model(task):
    is_test = task.groups >= 80
    flipped = np.where(is_test, 1 - task.labels, task.labels)
    first, second = (
        train(replace(task, labels=labels, test_rows=is_test), recipe=RIDGE)
        for labels in (task.labels, flipped)
    )
    assert (first.scores == second.scores).all()
    assert first.metrics["test"]["auroc"] == pytest.approx(1 - second.metrics["test"]["auroc"])


def test_a_test_share_takes_whole_groups(task):
    rows = train(task, recipe=replace(RIDGE, test_share=0.1)).analyses["test"]["row"].to_numpy()
    assert len(rows) == 2 * len(set(task.groups[rows])) == pytest.approx(20, abs=2)


def test_given_folds_are_used_with_a_note_if_they_split_groups(simulate):
    folds = 3 + np.arange(120)[None] % 4
    trained = train(simulate(folds=folds), recipe=RIDGE)
    assert trained.heldout["fold"].to_list() == folds[0].tolist()
    assert "split 60 of the groups" in trained.notes[0]


def test_one_row_a_fold_is_pooled(simulate):
    task = simulate(rows=30, shift=3, folds=np.arange(30)[None])
    assert train(task, recipe=RIDGE).metrics["auroc"] > 0.9


def test_a_class_confined_to_one_given_fold_is_refused(task):
    with pytest.raises(InputError, match="one label"):
        train(replace(task, folds=task.labels[None].astype(int)), recipe=RIDGE)


def test_noise_is_said_to_be_no_better_than_chance(simulate):
    assert "not clearly better than chance" in train(simulate(shift=0), recipe=RIDGE).notes[0]


def test_comparison_curves_refits_and_sensitivity(task):
    extras = {
        "compare": ["single_threshold"],
        "learning_curve": [0.1, 0.8],
        "refits": 4,
        "sensitivity": 3,
    }
    analyses = train(task, recipe=RIDGE.changed(extras)).analyses
    assert analyses["comparison"]["difference_high"].to_list()[1] < 0
    assert set(analyses["agreed_ranks"]["feature"][:2]) == {"x0", "x1"}
    curve = (
        analyses["learning_curve"]
        .filter(learner="ridge")
        .group_by("share")
        .agg(pl.mean("rows", "auroc"))
        .sort("share")
    )
    assert curve["rows"].to_list() == pytest.approx([20, 160], abs=2)
    assert curve["auroc"][0] < curve["auroc"][1]
    assert analyses["refits"].height == 4
    assert (analyses["sensitivity"]["correlation"] < 0.9).to_list() == [True, True, False]


def test_regression_predicts_in_the_labels_units(simulate):
    task = simulate(regression=True)
    assert np.abs(train(task, recipe=RIDGE).scores - task.labels).mean() < 5


def test_calibration_recovers_true_odds_and_never_inverts():
    random = np.random.default_rng(0)
    raw = random.normal(size=20_000)
    labels = random.random(20_000) < 1 / (1 + np.exp(2 - 1.7 * raw))
    assert fit_calibration(raw, labels, False) == pytest.approx((1.7, -2), abs=0.08)
    assert fit_calibration(-raw, labels, False)[0] > 0


def test_the_f1_threshold_is_the_best_there_is():
    random = np.random.default_rng(0)
    scores = random.random(40).round(1)
    labels = random.random(40) < scores**2
    best = max(f1_score(labels, scores >= level) for level in set(scores))
    assert f1_score(labels, scores >= best_f1_threshold(labels, scores)) == best
