"""Several learners joined by non-negative weights, learned on rows that each had held out."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from genefate.learn.learners.sample import Sample
from genefate.learn.predictors import Predictor, mean_of, on_columns, weighted_sum

_FOLDS = 5
_MOST_COLUMNS = 1200


@dataclass(frozen=True)
class Member:
    """`prior` is its share when the rows cannot tell. If `bagged`, its fold fits are averaged."""

    name: str
    fit: Callable[[Sample], Predictor]
    prior: float = 1.0
    bagged: bool = False


@dataclass(frozen=True)
class Stack:
    predictor: Predictor
    heldout: np.ndarray
    shares: dict[str, float]


def stack(sample: Sample, members: list[Member], firmness: float) -> Stack:
    """`firmness` holds the weights near their priors until there are rows enough to move them."""
    heldout = np.empty((len(sample), len(members)))
    bags: list[list[Predictor]] = [[] for _ in members]
    for number, (training, rest) in enumerate(sample.folds(_FOLDS)):
        columns = _screened(sample, training)
        part = sample.take(training, "stack", number, columns=columns)
        rows = sample.rows[rest]
        for at, member in enumerate(members):
            predictor = on_columns(columns, member.fit(part))
            heldout[rest, at] = predictor.predict(rows)
            bags[at] += [predictor] * member.bagged
    centres, spreads = heldout.mean(0), np.maximum(heldout.std(0), 1e-3)
    heldout = (heldout - centres) / spreads
    priors = np.array([member.prior for member in members])
    weights = _weights(heldout, sample, priors / priors.sum(), firmness)
    everything = np.arange(len(sample))
    columns = _screened(sample, everything)
    whole = sample.take(everything, "stack", columns=columns)
    used = np.flatnonzero(weights)
    fitted = [
        mean_of(bags[at]) if bags[at] else on_columns(columns, members[at].fit(whole))
        for at in used
    ]
    scales = weights / spreads
    shares = {member.name: float(share) for member, share in zip(members, weights, strict=True)}
    return Stack(weighted_sum(fitted, scales[used], -scales @ centres), heldout @ weights, shares)


def _screened(sample: Sample, rows: np.ndarray) -> np.ndarray:
    """Of very many columns, those that follow the label best, with some from every category."""
    if sample.rows.shape[1] <= _MOST_COLUMNS:
        return np.arange(sample.rows.shape[1])
    order = np.argsort(-np.abs(sample.correlations(rows)), kind="stable")
    names, category = np.unique(sample.categories[order], return_inverse=True)
    quota = max(1, _MOST_COLUMNS // (2 * len(names)))
    reserved = np.zeros(len(order), bool)
    for number in range(len(names)):
        reserved[np.flatnonzero(category == number)[:quota]] = True
    return np.sort(order[np.argsort(~reserved, kind="stable")[:_MOST_COLUMNS]])


def _weights(scores: np.ndarray, sample: Sample, priors: np.ndarray, firmness: float) -> np.ndarray:
    """Weights that sum to 1, from a non-negative regression of the label on the scores."""

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        weights, raw = point[1:], point[0] + scores @ point[1:]
        if sample.regression:
            error = raw - sample.labels
            misfit = error @ error / 2
        else:
            error = expit(raw) - sample.labels
            misfit = np.logaddexp(0, raw).sum() - sample.labels @ raw
        drift = weights - weights.sum() * priors
        gradient = np.append(error.sum(), error @ scores + firmness * (drift - drift @ priors))
        return misfit + firmness * drift @ drift / 2, gradient

    bounds = [(None, None)] + [(0, None)] * len(priors)
    weights = minimize(loss, np.append(0, priors), jac=True, bounds=bounds, method="L-BFGS-B").x[1:]
    # With little signal the fitted weights are tiny and their ratios are noise.
    weights += max(0.0, 0.5 - weights.sum()) * priors
    weights[weights < 0.02 * weights.max()] = 0
    return weights / weights.sum()
