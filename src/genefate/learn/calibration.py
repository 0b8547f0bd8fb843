"""From raw scores to probabilities, and the score at which a row is called."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from genefate.stats.metrics import counts_by_threshold

# In log odds per standard deviation of the raw score. The floor keeps noise from inverting or
# flattening a ranking, and the prior keeps small folds' scores on one scale.
_LEAST_SLOPE, _USUAL_SLOPE, _SLOPE_PRECISION = 0.15, 1.0, 2.0


def fit_calibration(raw: np.ndarray, labels: np.ndarray, regression: bool) -> tuple[float, float]:
    """Slope and intercept that turn held-out raw scores into log odds (Platt), or into values."""
    centre, spread = raw.mean(), max(raw.std(), 1e-6)
    scores = (raw - centre) / spread
    if regression:
        slope = max(np.mean(scores * (labels - labels.mean())), _LEAST_SLOPE / 3 * labels.std())
        intercept = labels.mean()
    else:
        positives = labels.sum()
        soft = np.where(
            labels, (positives + 1) / (positives + 2), 1 / (len(labels) - positives + 2)
        )

        def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
            odds, drift = point[0] * scores + point[1], point[0] - _USUAL_SLOPE
            error = expit(odds) - soft
            # The prior's pull levels off, so that a strong signal can overrule it.
            bend = np.hypot(1, drift)
            misfit = np.logaddexp(0, odds).sum() - soft @ odds + _SLOPE_PRECISION * bend
            return misfit, np.array([error @ scores + _SLOPE_PRECISION * drift / bend, error.sum()])

        start, bounds = [_USUAL_SLOPE, logit(labels.mean())], [(_LEAST_SLOPE, None), (None, None)]
        slope, intercept = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B").x
    return float(slope / spread), float(intercept - slope * centre / spread)


def best_f1_threshold(labels: np.ndarray, scores: np.ndarray) -> float:
    levels, (hits,), (misses,) = counts_by_threshold(labels, scores, np.ones((1, len(labels))))
    return _just_below(levels, hits / (hits + misses + hits[-1]))


def best_mcc_threshold(chances: np.ndarray) -> float:
    """The threshold with the highest Matthews correlation, if the chances are taken at their word.

    F1 calls nearly every row once positives are common, and counts of a few labels are noisy.
    """
    levels, (hits,), (misses,) = counts_by_threshold(chances, chances, np.ones((1, len(chances))))
    called = (hits + misses) / len(chances)
    excess = hits - called * hits[-1]
    return _just_below(levels, excess / np.sqrt(np.maximum(called * (1 - called), 1e-6)))


def _just_below(levels: np.ndarray, merits: np.ndarray) -> float:
    best = int(merits.argmax())
    return float(levels[best : best + 2].mean())
