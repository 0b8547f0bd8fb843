"""All that is learned from one set of training rows: prepare, select, tune, fit, calibrate."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.decomposition import PCA

from genefate.learn.calibration import best_f1_threshold, best_mcc_threshold, fit_calibration
from genefate.learn.learners.catalogue import LEARNERS, STACKS
from genefate.learn.learners.sample import Sample
from genefate.learn.learners.stack import Stack
from genefate.learn.model import Scorer
from genefate.learn.predictors import Predictor, Projected, mean_of
from genefate.learn.preparation import Preparation, fit_preparation
from genefate.learn.recipe import Recipe
from genefate.learn.selection import rank_columns
from genefate.run.seeds import random_stream
from genefate.stats.metrics import auroc


@dataclass(frozen=True)
class Fit:
    """`tuning` has each grid point with its inner folds' merit; `shares` a stack's weights."""

    scorer: Scorer
    tuning: list[dict[str, Any]]
    shares: dict[str, float]


class Fitter:
    """Fits recipes to one fold's raw rows. Those that prepare or select alike share that work."""

    def __init__(self, raw: Sample) -> None:
        self.raw = raw
        self._prepared: dict[tuple[Any, ...], _Prepared] = {}

    def fit(self, recipe: Recipe) -> Fit:
        prepared = self._prepare(recipe)
        everything = np.arange(len(self.raw))
        points = [(size, settings) for size in recipe.sizes or [0] for settings in recipe.grid]
        tuning, shares = [], {}
        if recipe.learner in STACKS and _uses_rows_as_they_are(recipe):
            stack = LEARNERS[recipe.learner](prepared.sample)
            assert isinstance(stack, Stack)
            preparation, predictor = prepared.preparation, stack.predictor
            heldout, shares = stack.heldout, stack.shares
        else:
            scores, merits = _try_points(prepared, recipe, points)
            best = int(np.argmax(merits))
            (size, settings), heldout = points[best], scores[best]
            columns = prepared.selected(recipe, size, everything)
            part = prepared.sample.take(everything, "final", columns=columns)
            predictor = _fit_sets(part, recipe, [settings], recipe.balanced_sets)[0]
            preparation = prepared.preparation.narrowed(columns)
            tuning = [
                ({"size": size} if size else {}) | settings | {"merit": merit, "chosen": at == best}
                for at, ((size, settings), merit) in enumerate(zip(points, merits, strict=True))
            ]
        return Fit(self._calibrated(preparation, predictor, heldout, recipe), tuning, shares)

    def _prepare(self, recipe: Recipe) -> "_Prepared":
        options: dict[str, Any] = {
            "scaling": recipe.scaling,
            "impute": recipe.impute,
            "flag_unknown": recipe.flag_unknown,
            "drop_near_constant": recipe.drop_near_constant,
            "max_correlation": recipe.max_correlation,
            "with_transforms": recipe.transforms != "NT",
        }
        key = tuple(options.values())
        if key not in self._prepared:
            self._prepared[key] = _Prepared(self.raw, fit_preparation(self.raw.rows, **options))
        return self._prepared[key]

    def _calibrated(
        self, preparation: Preparation, predictor: Predictor, heldout: np.ndarray, recipe: Recipe
    ) -> Scorer:
        labels, regression = self.raw.labels, self.raw.regression
        slope, intercept = fit_calibration(heldout, labels, regression)
        if regression:
            threshold = float(labels.mean())
        elif recipe.threshold == "f1":
            threshold = best_f1_threshold(labels, expit(slope * heldout + intercept))
        elif recipe.threshold == "mcc":
            threshold = best_mcc_threshold(expit(slope * heldout + intercept))
        else:
            threshold = float(recipe.threshold)
        return Scorer(preparation, predictor, slope, intercept, threshold, regression)


class _Prepared:
    """A fold's prepared rows. Preparation sees no label, so its inner folds can share it."""

    def __init__(self, raw: Sample, preparation: Preparation) -> None:
        self._raw, self.preparation = raw, preparation
        self._rankings: dict[tuple[str, bytes], np.ndarray] = {}

    @cached_property
    def sample(self) -> Sample:
        raw, labels = self._raw, self._raw.labels
        return replace(
            raw,
            rows=self.preparation.apply(raw.rows),
            labels=(labels - labels.mean()) / labels.std() if raw.regression else labels,
            categories=raw.categories[self.preparation.sources],
        )

    def selected(self, recipe: Recipe, size: int, rows: np.ndarray) -> np.ndarray:
        """The prepared columns to keep, by the labels of these rows alone. Size 0 is no limit."""
        sources = self.preparation.sources
        if not size and recipe.transforms != "BT":
            return np.arange(len(sources))
        key = (recipe.selector, rows.tobytes())
        if key not in self._rankings:
            self._rankings[key] = rank_columns(self.sample, rows, recipe.selector)
        order = self._rankings[key]
        if recipe.transforms == "BT":
            order = order[np.sort(np.unique(sources[order], return_index=True)[1])]
        return np.sort(order[: size or None])


def _uses_rows_as_they_are(recipe: Recipe) -> bool:
    return not (
        recipe.sizes or recipe.balanced_sets or recipe.components or recipe.transforms == "BT"
    )


def _try_points(
    prepared: _Prepared, recipe: Recipe, points: list[tuple[int, dict[str, Any]]]
) -> tuple[np.ndarray, list[float]]:
    """Each grid point's scores for rows that it held out, and its mean AUROC or correlation."""
    sample, grid = prepared.sample, recipe.grid
    scores = np.empty((len(points), len(sample)))
    merits = []
    for number, (training, rest) in enumerate(sample.folds(recipe.inner_folds)):
        by_point = []
        for size in recipe.sizes or [0]:
            columns = prepared.selected(recipe, size, training)
            part = sample.take(training, "inner", number, columns=columns)
            rows = sample.rows[rest].take(columns, 1)
            sets = min(recipe.balanced_sets, recipe.tuning_sets)
            by_point += [
                predictor.predict(rows) for predictor in _fit_sets(part, recipe, grid, sets)
            ]
        scores[:, rest] = by_point
        if np.ptp(labels := sample.labels[rest]):
            merits.append([_merit(labels, own, sample.regression) for own in by_point])
    return scores, np.mean(merits or [[0.0] * len(points)], axis=0).tolist()


def _merit(labels: np.ndarray, scores: np.ndarray, regression: bool) -> float:
    if regression:
        return float(np.corrcoef(labels, scores)[0, 1]) if np.ptp(scores) > 1e-12 else 0.0
    return auroc(labels, scores)


def _fit_sets(
    sample: Sample, recipe: Recipe, grid: list[dict[str, Any]], sets: int
) -> list[Predictor]:
    """For each of the settings, the mean over balanced sets. Each set is drawn and binned once."""
    axes = None
    if recipe.components:
        axes = _principal_axes(sample, recipe.components)
        sample = replace(sample, rows=sample.rows @ axes, categories=np.full(axes.shape[1], "all"))
    members: list[list[Predictor]] = [[] for _ in grid]
    balancing = sets and not sample.regression
    for part in (_balanced(sample, number) for number in range(sets)) if balancing else [sample]:
        for own, settings in zip(members, grid, strict=True):
            fitted = LEARNERS[recipe.learner](part, **settings)
            own.append(fitted.predictor if isinstance(fitted, Stack) else fitted)
    return [mean_of(own) if axes is None else Projected(axes, mean_of(own)) for own in members]


def _balanced(sample: Sample, number: int) -> Sample:
    random = random_stream(sample.seed, "balanced", number)
    classes = [np.flatnonzero(sample.labels == label) for label in (0, 1)]
    size = min(map(len, classes))
    rows = np.concatenate([random.choice(own, size, replace=False) for own in classes])
    return sample.take(np.sort(rows), "balanced", number)


def _principal_axes(sample: Sample, count: int) -> np.ndarray:
    analysis = PCA(min(count, *sample.rows.shape), random_state=sample.seed)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.ascontiguousarray(analysis.fit(sample.rows).components_.T)
