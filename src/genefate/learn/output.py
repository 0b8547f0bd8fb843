"""Writing a training into a results folder."""

import numpy as np
import polars as pl

from genefate.learn.model import MODEL_FILE
from genefate.learn.training import Training
from genefate.run.results import Draft
from genefate.stats.metrics import calibration_bins, counts_by_threshold

_CURVE_POINTS = 200


def write_training(
    draft: Draft, training: Training, ids: pl.DataFrame, provenance: dict | None = None
) -> None:
    """Write heldout.tsv, importance.tsv, the model, analyses/, and the summary's metrics and notes.

    `ids` holds the id columns, one row for each of the task's. `provenance` goes into the model.
    """
    heldout = training.heldout
    draft.write_table("heldout", _with_ids(heldout, ids))
    draft.write_table("importance", training.importance)
    training.model.with_provenance(provenance or {}).save(draft.path(MODEL_FILE))
    analyses = dict(training.analyses)
    if not training.model.scorer.regression:
        labels, scores = heldout["label"].to_numpy(), heldout["score"].to_numpy()
        analyses |= {"curves": _curves(labels, scores), "calibration": _calibration(labels, scores)}
    for name, table in analyses.items():
        draft.write_table(f"analyses/{name}", _with_ids(table, ids))
    draft.summary.setdefault("metrics", {}).update(training.metrics)
    draft.summary["training_notes"] = training.notes


def _with_ids(table: pl.DataFrame, ids: pl.DataFrame) -> pl.DataFrame:
    return ids[table["row"]].hstack(table.drop("row")) if "row" in table.columns else table


def _curves(labels: np.ndarray, scores: np.ndarray) -> pl.DataFrame:
    """What each threshold would give, over the held-out scores of all repeats."""
    levels, (hits,), (misses,) = counts_by_threshold(labels, scores, np.ones((1, len(labels))))
    # Spaced by both classes, so that the top of the ranking is not skipped when positives are rare.
    progress = hits / hits[-1] + misses / misses[-1]
    kept = np.unique(np.searchsorted(progress, np.linspace(0, 2, _CURVE_POINTS + 1)[1:]))
    curves = {
        "threshold": levels,
        "recall": hits / hits[-1],
        "precision": hits / (hits + misses),
        "false_positive_rate": misses / misses[-1],
    }
    return pl.DataFrame({name: values[kept].round(5) for name, values in curves.items()})


def _calibration(labels: np.ndarray, scores: np.ndarray) -> pl.DataFrame:
    score, observed, sizes = calibration_bins(labels, scores)
    return pl.DataFrame({"score": score.round(5), "observed": observed.round(5), "scores": sizes})
