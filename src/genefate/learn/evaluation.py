"""Metrics as the mean over held-out folds, with intervals from resampling groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from genefate.learn.task import Task
from genefate.run.parallel import blocks
from genefate.run.seeds import random_stream
from genefate.stats import metrics

_CELLS_PER_BLOCK = 2_000_000


@dataclass(frozen=True)
class Scored:
    """One fold's held-out rows with their scores, and the threshold that its model chose."""

    repeat: int
    fold: int
    rows: np.ndarray
    scores: np.ndarray
    threshold: float = np.nan


def main_metric(task: Task) -> str:
    return "spearman" if task.regression else "auroc"


def resampled_metrics(
    task: Task, folds: Sequence[Scored], resamples: int, seed: int
) -> dict[str, np.ndarray]:
    """Each metric on the rows as they are, and then on every resample of their groups.

    The same seed and rows give the same resamples, so two results subtract to paired differences.
    """
    folds = _measurable(task, folds)
    measure = metrics.regression_metrics if task.regression else metrics.ranking_metrics
    present = np.unique(task.groups[np.concatenate([fold.rows for fold in folds])])
    members = [np.searchsorted(present, task.groups[fold.rows]) for fold in folds]
    random = random_stream(seed, "bootstrap")
    parts: dict[str, list[np.ndarray]] = {}
    for block in blocks(resamples + 1, max(1, _CELLS_PER_BLOCK // len(task))):
        draws = random.integers(len(present), size=(block.stop - block.start, len(present)))
        counts = np.array([np.bincount(draw, minlength=len(present)) for draw in draws])
        if block.start == 0:
            counts[0] = 1
        by_fold = [
            measure(task.labels[fold.rows], fold.scores, counts[:, member])
            for fold, member in zip(folds, members, strict=True)
        ]
        for name in by_fold[0]:
            figures = np.ma.masked_invalid([fold[name] for fold in by_fold])
            parts.setdefault(name, []).append(figures.mean(0).filled(np.nan))
    resampled = {name: np.concatenate(figures) for name, figures in parts.items()}
    precision = resampled.get("average_precision", np.empty(0))
    if np.isfinite(precision[1:]).any():
        # Repeated rows inflate average precision, so its resamples are centred on the real figure.
        precision[1:] = np.clip(precision[1:] - np.nanmedian(precision[1:]) + precision[0], 0, 1)
    return resampled


def group_counts(groups: int, resamples: int, random: np.random.Generator) -> np.ndarray:
    """How often each group counts: once in the first row, then as drawn in each resample."""
    counts = random.multinomial(groups, np.full(groups, 1 / groups), resamples + 1)
    counts[0] = 1
    return counts


def interval(figures: np.ndarray) -> list[float]:
    """The middle 95% of the resamples, which follow the figure itself."""
    known = figures[1:][np.isfinite(figures[1:])]
    return np.quantile(known, [0.025, 0.975]).tolist() if len(known) else [np.nan, np.nan]


def plain_metrics(task: Task, folds: Sequence[Scored]) -> dict[str, float]:
    return {name: float(figure) for name, (figure,) in resampled_metrics(task, folds, 0, 0).items()}


def summarise(task: Task, folds: Sequence[Scored], resamples: int, seed: int) -> dict[str, Any]:
    resampled = resampled_metrics(task, folds, resamples, seed)
    rows = np.concatenate([fold.rows for fold in folds])
    distinct = np.unique(rows)
    summary: dict[str, Any] = {
        "rows": len(distinct),
        "groups": len(np.unique(task.groups[distinct])),
        "folds": len(folds),
    }
    for name, figures in resampled.items():
        summary |= {name: float(figures[0]), f"{name}_interval": interval(figures)}
    if task.regression:
        return summary | {"chance": {"spearman": 0.0, "pearson": 0.0, "r_squared": 0.0}}
    labels = task.labels[rows]
    calls = np.concatenate([fold.scores >= fold.threshold for fold in folds])
    share = np.mean([task.labels[fold.rows].mean() for fold in _measurable(task, folds)])
    errors = [
        metrics.calibration_error(task.labels[repeat.rows], repeat.scores)
        for repeat in pooled_repeats(folds)
    ]
    return summary | {
        "positives": int(task.labels[distinct].sum()),
        "calibration_error": float(np.mean(errors)),
        **metrics.call_metrics(labels, calls),
        "chance": {"auroc": 0.5, "average_precision": float(share)},
    }


def pooled_repeats(folds: Sequence[Scored]) -> list[Scored]:
    pooled = []
    for repeat in sorted({fold.repeat for fold in folds}):
        own = [(fold.rows, fold.scores) for fold in folds if fold.repeat == repeat]
        rows, scores = map(np.concatenate, zip(*own, strict=True))
        pooled.append(Scored(repeat, 0, rows, scores))
    return pooled


def _measurable(task: Task, folds: Sequence[Scored]) -> Sequence[Scored]:
    """Folds in which a ranking can be judged. If most hold one label, each repeat is pooled."""
    mixed = [fold for fold in folds if np.ptp(task.labels[fold.rows]) > 0]
    return mixed if 2 * len(mixed) >= len(folds) else pooled_repeats(folds)
