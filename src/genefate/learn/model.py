"""A trained model: raw feature values in; scores, calls and reasons out."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from genefate.features.table import Feature
from genefate.learn import model_file
from genefate.learn.familiarity import Familiarity
from genefate.learn.predictors import Predictor
from genefate.learn.preparation import Preparation
from genefate.learn.reasons import Reasons, Typical, main_reasons, topic_numbers
from genefate.learn.stored import PARTS, stored
from genefate.run.errors import AnyPath
from genefate.run.parallel import blocks

PARTS["Feature"] = Feature

MODEL_FILE = "model.genefate"

_CELLS_PER_BLOCK = 300_000


@stored
class Scorer:
    """Preparation, learner and calibration. A regression's threshold is its mean label."""

    preparation: Preparation
    predictor: Predictor
    slope: float
    intercept: float
    threshold: float
    regression: bool

    def score(self, values: np.ndarray) -> np.ndarray:
        parts = [
            self._calibrated(self.predictor.predict(self.preparation.apply(values[block])))
            for block in self.row_blocks(values)
        ]
        return np.concatenate([np.empty(0), *parts])

    def explain(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Scores, and rows by features: each one's part in the log odds (or predicted value)."""
        scores, effects = np.empty(len(values)), np.empty(values.shape, np.float32)
        for block in self.row_blocks(values):
            prepared = self.preparation.apply(values[block])
            own = np.zeros_like(prepared)
            scores[block] = self._calibrated(self.predictor.predict(prepared, own, self.slope))
            effects[block] = self.preparation.to_raw(own)
        return scores, effects

    def row_blocks(self, values: np.ndarray) -> list[slice]:
        """Blocks of rows that fit in a processor's cache."""
        if values.ndim != 2 or values.shape[1] != self.preparation.width:
            raise ValueError(f"{values.shape} values for {self.preparation.width} features")
        size = int(np.clip(_CELLS_PER_BLOCK // values.shape[1], 256, 1024))
        return blocks(len(values), size)

    def _calibrated(self, raw: np.ndarray) -> np.ndarray:
        scores = self.slope * raw + self.intercept
        return scores if self.regression else np.exp(-np.logaddexp(0, -scores))


@dataclass(frozen=True)
class Assessment:
    """All that a model says of some rows. A row that is not `familiar` should get no call."""

    scores: np.ndarray
    calls: np.ndarray
    familiar: np.ndarray
    reasons: Reasons


@stored
class Model:
    """Every method takes rows by `features`, with NaN for unknown, and may run in threads.

    `provenance` is JSON in which the caller records how the features are made.
    """

    features: list[Feature]
    scorer: Scorer
    typical: Typical
    familiarity: Familiarity
    provenance: dict[str, Any] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def threshold(self) -> float:
        return self.scorer.threshold

    @property
    def needed(self) -> np.ndarray:
        """Positions of the features that scores depend on. The others may be left unknown."""
        return np.unique(self.scorer.preparation.sources)

    @cached_property
    def _topics(self) -> np.ndarray:
        return topic_numbers(self.features)

    def score(self, values: np.ndarray) -> np.ndarray:
        """The calibrated chance that each row is positive, or its predicted value."""
        return self.scorer.score(values)

    def familiar(self, values: np.ndarray) -> np.ndarray:
        parts = (self.familiarity.of(values[block]) for block in self.scorer.row_blocks(values))
        return np.concatenate([np.empty(0, bool), *parts])

    def reasons(self, values: np.ndarray) -> list[str]:
        return self.assess(values).reasons.text(self.names)

    def assess(self, values: np.ndarray) -> Assessment:
        """Scores, calls, familiarity and compact reasons in one pass."""
        nothing = np.empty((0, len(self.features)), np.float32)
        scores, reasons = (
            [np.empty(0)],
            [main_reasons(nothing, nothing, np.empty(0), self.typical, self._topics)],
        )
        for block in self.scorer.row_blocks(values):
            rows = np.asarray(values[block], np.float32)
            score, effects = self.scorer.explain(rows)
            scores.append(score)
            reasons.append(
                main_reasons(effects, rows, score >= self.threshold, self.typical, self._topics)
            )
        joined = np.concatenate(scores)
        calls = joined >= self.threshold
        return Assessment(joined, calls, self.familiar(values), Reasons.join(reasons))

    def with_provenance(self, provenance: dict[str, Any]) -> "Model":
        return replace(self, provenance=self.provenance | provenance)

    def save(self, path: AnyPath) -> None:
        model_file.save(self, path)

    @staticmethod
    def load(path: AnyPath) -> "Model":
        model = model_file.load(path)
        if not isinstance(model, Model):
            raise model_file.damaged(path)
        return model
