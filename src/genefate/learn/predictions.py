"""A table's rows with their scores, calls and reasons."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from genefate.learn.model import Model
from genefate.learn.reasons import Reasons
from genefate.run.parallel import blocks, parallel_map

if TYPE_CHECKING:
    from genefate.learn.training import Training


def scored_rows(model: Model, values: np.ndarray, jobs: int | None) -> pl.DataFrame:
    """`score`, `call` and `reasons` for each row. One unlike any labelled row gets no call."""

    def assess(block: slice) -> pl.DataFrame:
        said = model.assess(values[block])
        return _frame(model, said.scores, said.calls, said.familiar, said.reasons)

    parts = blocks(len(values), 4096) or [slice(0, 0)]
    return pl.concat(parallel_map(assess, parts, jobs=jobs, step="Scoring"))


def heldout_rows(training: "Training") -> pl.DataFrame:
    """The same for the labelled rows, from models that never saw their labels."""
    familiar = np.ones(len(training.scores), bool)
    return _frame(training.model, training.scores, training.calls, familiar, training.reasons)


def call_counts(scored: pl.DataFrame) -> dict[str, object]:
    if "call" not in scored.columns:
        return {"scored": scored.height, "without_call": (~scored["familiar"]).sum()}
    calls = scored["call"]
    return {"scored": len(calls), "called": calls.sum(), "without_call": calls.null_count()}


def _frame(
    model: Model, scores: np.ndarray, calls: np.ndarray, familiar: np.ndarray, reasons: Reasons
) -> pl.DataFrame:
    if model.scorer.regression:
        verdict = pl.Series("familiar", familiar)
    else:
        verdict = pl.Series("call", calls, pl.Int64).scatter(np.flatnonzero(~familiar), None)
    words = pl.Series("reasons", reasons.text(model.names), pl.String)
    return pl.DataFrame([pl.Series("score", scores, pl.Float32), verdict, words])
