"""What single columns say alone: the baseline that a model must beat, and signs of a leak."""

import numpy as np
import polars as pl
from scipy.stats import rankdata

from genefate.learn.learners.sample import Sample
from genefate.learn.scaling import column_blocks
from genefate.learn.task import Task
from genefate.run.errors import some
from genefate.run.seeds import random_stream
from genefate.stats.metrics import rank_association

_MOST_CELLS = 2_000_000
_FEWEST_PER_CLASS = 300
_LEAK = 0.96  # an AUROC of 0.98, or that rank correlation

_NOTES = {
    "likely leak": "Likely leak: {names} alone predicts the label almost perfectly. If it was "
    "made from the label, remove it: the accuracy shown here will not hold on new rows.",
    "empty": "Left out for having no values: {names}.",
    "constant": "Left out for having one value throughout: {names}.",
    "infinite": "Infinite values were treated as unknown in: {names}.",
}


def best_single_feature(sample: Sample, heldout: np.ndarray) -> tuple[int, np.ndarray]:
    """The column that ranks the training rows best, and the held-out rows' scores by it alone."""
    association = _association(sample.rows, sample.labels, sample.regression, sample.seed)
    best = int(np.abs(association).argmax())
    values, seen = heldout[:, best].astype(np.float64), sample.rows[:, best]
    seen = seen[np.isfinite(seen)]
    values[~np.isfinite(values)] = np.median(seen) if len(seen) else 0
    return best, values * (np.sign(association[best]) or 1)


def odd_columns(task: Task, seed: int) -> pl.DataFrame:
    """Each feature that is empty, constant, infinite somewhere, or a likely leak."""
    values = task.features.values
    found = {problem: np.zeros(values.shape[1], bool) for problem in _NOTES}
    target = rankdata(task.labels)
    for block in column_blocks(values):
        known = np.isfinite(values[:, block])
        part = np.where(known, values[:, block], np.nan)
        found["empty"][block] = ~known.any(0)
        found["constant"][block] = known.all(0) & (part.max(0) == part.min(0))
        found["infinite"][block] = np.isinf(values[:, block]).any(0)
        # Which rows have a value at all can give the label away too.
        if not task.regression and not known.all():
            coverage = known[target > target.mean()].mean(0) - known[target < target.mean()].mean(0)
            found["likely leak"][block] = np.abs(coverage) >= _LEAK
    found["likely leak"] |= (
        np.abs(_association(values, task.labels, task.regression, seed)) >= _LEAK
    )
    names = task.features.names
    rows = [(names[at], problem) for problem in found for at in np.flatnonzero(found[problem])]
    return pl.DataFrame(rows, {"feature": pl.String, "problem": pl.String}, orient="row")


def column_notes(odd: pl.DataFrame, *problems: str) -> list[str]:
    named = {problem: odd.filter(problem=problem)["feature"] for problem in problems}
    return [_NOTES[key].format(names=some(names)) for key, names in named.items() if len(names)]


def _association(values: np.ndarray, labels: np.ndarray, regression: bool, seed: int) -> np.ndarray:
    """Ranking is slow, so a large table is judged on a sample of each class."""
    most = max(_FEWEST_PER_CLASS, _MOST_CELLS // (2 * values.shape[1]))
    order = random_stream(seed, "single features").permutation(len(labels))
    if regression:
        rows = order[: 2 * most]
    else:
        rows = np.concatenate([order[labels[order] == label][:most] for label in (0, 1)])
    return rank_association(values[rows], labels[rows], binary=not regression)
