"""The accuracy of scores that never saw these labels."""

from typing import Any

import numpy as np

from genefate.features.table import FeatureTable
from genefate.learn.evaluation import Scored, interval, resampled_metrics
from genefate.learn.task import Task
from genefate.stats.metrics import call_metrics

_RESAMPLES = 400


def accuracy(
    labels: np.ndarray, scores: np.ndarray, calls: np.ndarray, groups: np.ndarray, seed: int
) -> dict[str, Any]:
    """With an interval from resampling groups. Too few rows or groups are an `InputError`."""
    task = Task(FeatureTable([""] * len(labels), np.empty((len(labels), 0)), []), labels, groups)
    everything = Scored(1, 0, np.arange(len(labels)), scores)
    resampled, of_calls = (
        resampled_metrics(task, [everything], _RESAMPLES, seed),
        call_metrics(labels, calls),
    )
    return {
        "rows": len(labels),
        "positives": int(labels.sum()),
        **{name: round(float(figures[0]), 4) for name, figures in resampled.items()},
        "auroc_interval": np.round(interval(resampled["auroc"]), 4).tolist(),
        **{name: round(float(of_calls[name]), 4) for name in ("precision", "recall")},
    }
