"""The learners by name. A learner's keyword options are its settings in a recipe."""

import inspect
from collections.abc import Callable
from typing import Any

from genefate.learn.learners import classic, ensemble, margins, ridge, trees
from genefate.learn.learners.stack import Stack
from genefate.learn.predictors import Predictor

LEARNERS: dict[str, Callable[..., Predictor | Stack]] = {
    "ensemble": ensemble.ensemble,
    "linear_svm": margins.linear_svm,
    "rbf_svm": margins.rbf_svm,
    "elastic_net": margins.elastic_net,
    "neural_network": margins.neural_network,
    "ridge": ridge.ridge,
    "kernel_ridge": ridge.kernel_ridge,
    "random_forest": trees.random_forest,
    "extra_trees": trees.extra_trees,
    "gradient_boosting": trees.gradient_boosting,
    "xgboost": trees.xgboost_trees,
    "decision_tree": classic.decision_tree,
    "rule_list": classic.rule_list,
    "naive_bayes": classic.naive_bayes,
    "single_threshold": classic.single_threshold,
    "stack": classic.chen_stack,
}

# These hold rows out themselves, to weigh their members.
STACKS = {"ensemble", "stack"}


def default_settings(learner: str) -> dict[str, Any]:
    _, *settings = inspect.signature(LEARNERS[learner]).parameters.values()
    return {setting.name: setting.default for setting in settings}
