"""The default learner."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from genefate.learn.learners.ridge import kernel_ridge, ridge
from genefate.learn.learners.sample import Sample
from genefate.learn.learners.stack import Member, Stack, stack
from genefate.learn.learners.trees import extra_trees, gradient_boosting
from genefate.learn.predictors import Linear, OnColumns, Predictor
from genefate.learn.task import BORROWED, FAVOURED

_MOST_CATEGORIES = 12


def ensemble(sample: Sample) -> Stack:
    """Linear, kernel and tree models of all columns, and a kernel model of each category."""
    # More rows support finer models.
    growth = max(1.0, (len(sample) / 5000) ** 0.5)
    boosting = partial(gradient_boosting, trees=round(40 * growth), learning_rate=0.15)
    forest = partial(extra_trees, trees=25, leaves=round(64 * growth))
    members = [
        Member("linear", ridge, 0.5),
        Member("smooth linear", partial(ridge, penalty=10), 0.5),
        Member("focused linear", _focused_linear, 0.75),
        Member("kernel", partial(kernel_ridge, gamma=0.7)),
        Member("extra trees", forest, bagged=True),
        Member("boosting", partial(boosting, leaves=round(12 * growth)), 0.75, bagged=True),
        Member(
            "boosting with random cuts",
            partial(boosting, leaves=round(24 * growth), feature_share=0.5, random_cuts=True),
            0.75,
            bagged=True,
        ),
    ]
    names, sizes = np.unique(sample.categories, return_counts=True)
    by_size = names[np.argsort(-sizes, kind="stable")].tolist()
    trusted = [name for name in by_size if name.startswith((BORROWED, FAVOURED))]
    own = [name for name in by_size if name not in trusted][:_MOST_CATEGORIES]
    kernel = partial(kernel_ridge, centres=400)
    for name in own if len(own) > 1 else ():
        members.append(
            Member(f"kernel of {name}", partial(_of_category, kernel, name), 1.5 / len(own))
        )
    for name in trusted:
        members.append(Member(name, partial(_of_category, ridge, name), 3.0))
    # Weights learned from a few hundred rows are mostly noise.
    return stack(sample, members, firmness=20 + 8000 / len(sample))


def _focused_linear(sample: Sample) -> Linear:
    """Ridge that favours the columns which follow the label beyond chance, for sparse signals."""
    excess = np.maximum(sample.correlations() ** 2 * len(sample) - 1, 0)
    scales = (np.sqrt(excess) + 0.3).astype(np.float32)
    fitted = ridge(replace(sample, rows=sample.rows * scales), penalty=10)
    return Linear(fitted.coefficients * scales, fitted.intercept)


def _of_category(learner: Callable[[Sample], Predictor], name: str, sample: Sample) -> Predictor:
    columns = np.flatnonzero(sample.categories == name)
    return OnColumns(columns, learner(sample.on_columns(columns)))
