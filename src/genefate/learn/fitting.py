"""Everything that is learned from one set of training rows."""

from dataclasses import dataclass

from scipy.special import expit

from genefate.learn.calibration import best_f1_threshold, fit_calibration
from genefate.learn.learners.sample import Sample
from genefate.learn.learners.stack import ensemble
from genefate.learn.model import Scorer
from genefate.learn.preparation import fit_preparation
from genefate.learn.recipe import Recipe


@dataclass(frozen=True)
class Fit:
    scorer: Scorer
    shares: dict[str, float]


def fit(raw: Sample, recipe: Recipe) -> Fit:
    preparation = fit_preparation(raw.rows)
    categories = raw.categories[preparation.sources]
    sample = Sample(
        preparation.apply(raw.rows), raw.labels, raw.groups, categories, False, raw.seed
    )
    stack = ensemble(sample)
    slope, intercept = fit_calibration(stack.heldout, raw.labels, False)
    scores = expit(slope * stack.heldout + intercept)
    threshold = best_f1_threshold(scores, scores)
    return Fit(
        Scorer(preparation, stack.predictor, slope, intercept, threshold, False), stack.shares
    )
