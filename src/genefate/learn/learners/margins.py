"""Support vector machines, penalised regression and a small neural network."""

import numpy as np
from scipy.special import expit, logit
from sklearn import config_context
from sklearn.linear_model import ElasticNet
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.svm import SVC, SVR, LinearSVC, LinearSVR

from genefate.learn.learners.sample import Sample
from genefate.learn.predictors import Kernel, Linear, Network, rbf_exponent
from genefate.run.errors import InputError

_MOST_KERNEL_ROWS = 12_000
_NEWTON_STEPS = 8


def linear_svm(sample: Sample, *, cost: float = 1.0) -> Linear:
    # The primal solver draws no random numbers. The dual one shares a generator between threads.
    if sample.regression:
        solver = LinearSVR(C=cost, dual=False, loss="squared_epsilon_insensitive", tol=1e-3)
    else:
        solver = LinearSVC(C=cost, dual=False, tol=1e-3)
    # A protocol makes thousands of small fits, whose checks would outlast the solving.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        solver.fit(sample.rows, sample.labels.astype(np.float64 if sample.regression else np.int8))
    return Linear(solver.coef_.ravel(), float(solver.intercept_[0]))


def rbf_svm(sample: Sample, *, cost: float = 1.0, gamma: float = 1.0) -> Kernel:
    """`gamma` counts in the inverse of the rows' total variance."""
    if len(sample) > _MOST_KERNEL_ROWS:
        problem = f"rbf_svm fits at most {_MOST_KERNEL_ROWS:,} rows at once, not {len(sample):,}"
        raise InputError(problem, "Use balanced_sets, or the kernel_ridge learner")
    gamma /= max(float(sample.rows.var(0).sum()), 1e-6)
    # One matrix product makes the kernel far faster than the solver would, pair by pair.
    gram = np.exp(rbf_exponent(sample.rows, sample.rows, gamma), dtype=np.float64)
    solver = (SVR if sample.regression else SVC)(kernel="precomputed", C=cost, max_iter=10**6)
    solver.fit(gram, sample.labels)
    centres = sample.rows[solver.support_]
    return Kernel(centres, gamma, solver.dual_coef_[0], float(solver.intercept_[0]))


def elastic_net(sample: Sample, *, penalty: float = 0.1, l1_share: float = 0.5) -> Linear:
    """`penalty` is a share of the smallest one that leaves no feature in the model.

    Logistic regression is solved as glmnet does it: by warm-started weighted least squares.
    """
    labels, rows = sample.labels, np.asfortranarray(sample.rows, np.float64)
    largest = np.abs((labels - labels.mean()) @ rows).max() / len(labels) / max(l1_share, 1e-3)
    strength = max(penalty * largest, 1e-9)
    solver = ElasticNet(strength, l1_ratio=l1_share, warm_start=True, max_iter=200, tol=1e-3)
    if sample.regression:
        solver.fit(rows, labels)
    else:
        odds = np.full(len(labels), logit(labels.mean()))
        for _ in range(_NEWTON_STEPS):
            chances = expit(odds)
            weights = np.maximum(chances * (1 - chances), 1e-3)
            solver.alpha = strength / weights.mean()
            solver.fit(rows, odds + (labels - chances) / weights, sample_weight=weights)
            previous, odds = odds, rows @ solver.coef_ + solver.intercept_
            if np.abs(odds - previous).mean() < 0.01:
                break
    return Linear(solver.coef_, float(solver.intercept_))


def neural_network(sample: Sample, *, units: int = 8, decay: float = 3.0) -> Network:
    kind = MLPRegressor if sample.regression else MLPClassifier
    solver = kind(
        hidden_layer_sizes=(units,),
        solver="lbfgs",
        alpha=decay,
        max_iter=60,
        random_state=sample.seed,
    )
    solver.fit(sample.rows, sample.labels)
    (inputs, outputs), (biases, intercept) = solver.coefs_, solver.intercepts_
    return Network(inputs, biases, outputs[:, 0].astype(np.float64), float(intercept[0]))
