"""Three ways to use a source species beside the target's own labels, each as a ready score.

The ensemble weighs them against its own members, inside the training fold.
"""

import numpy as np
from scipy.special import logit

from genefate.features.table import Feature
from genefate.learn.learners.ridge import ridge
from genefate.learn.learners.sample import Sample
from genefate.learn.scaling import fit_scaling
from genefate.learn.task import Task
from genefate.studies.transfer.portable import Portable

_MOST_COLUMNS = 250
_PENALTY = 10


class Borrowed:
    """`leading` orders the shared features by their importance in the `source`.

    `labelled` are the ascending rows that folds will ask about, so they are described once.
    """

    def __init__(
        self, portable: Portable, source: Task, leading: np.ndarray, labelled: np.ndarray
    ) -> None:
        species = portable.model.provenance["genome"]
        self.features = [
            Feature(f"score learned in {species}", "borrowed score", species),
            Feature(f"score pooled with {species}", "borrowed by pooling", species),
            Feature(f"score of labels that {species} supports", "borrowed by filtering", species),
        ]
        self._portable, self._columns = portable, np.sort(leading[:_MOST_COLUMNS])
        values = source.features.values[:, self._columns]
        self._scaling = fit_scaling(values, "robust")
        self._source_rows = self._scaling.apply(values)
        self._labelled = labelled
        self._scores, self._rows = self._describe(labelled)

    def values(self, rows: np.ndarray, known: np.ndarray, labels: np.ndarray) -> np.ndarray:
        scores, described = self._look_up(rows)
        known_scores, known_rows = self._look_up(known)
        # Both start from the source's score, so a few labels cannot undo what it knows.
        errors, source_errors = labels - known_scores, np.zeros(len(self._source_rows))
        pooled = _corrections(
            np.vstack([self._source_rows, known_rows]), np.r_[source_errors, errors], described
        )
        supported = (known_scores >= self._portable.model.threshold) == labels
        filtered = _corrections(known_rows[supported], errors[supported], described)
        odds = logit(np.clip(scores, 1e-4, 1 - 1e-4))
        return np.column_stack([odds, scores + pooled, scores + filtered]).astype(np.float32)

    def _look_up(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        places = np.minimum(np.searchsorted(self._labelled, rows), len(self._labelled) - 1)
        if (self._labelled[places] == rows).all():
            return self._scores[places], self._rows[places]
        return self._describe(rows)

    def _describe(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values = self._portable.normalised.values(rows)
        return self._portable.scores(rows, values), self._scaling.apply(values[:, self._columns])


def _corrections(training: np.ndarray, errors: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """What a linear model of the source's errors in the `training` rows adds to these rows."""
    if len(errors) < 2:
        return np.zeros(len(rows))
    groups, categories = np.arange(len(errors)), np.full(training.shape[1], "shared")
    sample = Sample(training, errors, groups, categories, regression=True, seed=0)
    return ridge(sample, penalty=_PENALTY).predict(rows)
