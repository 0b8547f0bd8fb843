"""Whether a row is like any labelled one, in the features that the model leans on."""

import numpy as np

from genefate.learn.predictors import rbf_exponent
from genefate.learn.scaling import Scaling, fit_scaling
from genefate.learn.stored import stored
from genefate.run.parallel import blocks

_FEATURES = 16
_MOST_EXAMPLES = 1000
_UNKNOWN_DISTANCE = 2.5
_RANGE_MARGIN = 1.0


@stored
class Familiarity:
    """Familiar is near the labelled range in each feature, and within `reach` of an example."""

    columns: np.ndarray
    scaling: Scaling
    lowest: np.ndarray
    highest: np.ndarray
    examples: np.ndarray
    reach: float

    def of(self, values: np.ndarray) -> np.ndarray:
        points = _points(values.take(self.columns, 1), self.scaling)
        scaled = points[:, : len(self.columns)]
        in_range = ((scaled >= self.lowest) & (scaled <= self.highest)).all(1)
        return in_range & (-rbf_exponent(points, self.examples, 1).max(1) <= self.reach)


def fit_familiarity(
    values: np.ndarray, groups: np.ndarray, importance: np.ndarray, random: np.random.Generator
) -> Familiarity:
    columns = np.argsort(-importance, kind="stable")[:_FEATURES]
    columns = columns[: max(1, np.count_nonzero(importance[columns]))]
    scaling = fit_scaling(values[:, columns], "robust")
    points = _points(values[:, columns], scaling)
    chosen = random.permutation(len(points))[:_MOST_EXAMPLES]
    nearest = np.empty(len(points))
    for block in blocks(len(points), 2000):
        distances = -rbf_exponent(points[block], points[chosen], 1)
        nearest[block] = np.where(groups[block, None] == groups[chosen], np.inf, distances).min(1)
    # As far as all but the oddest labelled rows lie from any other group's, and a little more.
    reach = 1.2 * np.quantile(np.minimum(nearest, 1e6), 0.99) + 1
    scaled = points[:, : len(columns)]
    lowest, highest = scaled.min(0) - _RANGE_MARGIN, scaled.max(0) + _RANGE_MARGIN
    return Familiarity(columns, scaling, lowest, highest, points[chosen], float(reach))


def _points(values: np.ndarray, scaling: Scaling) -> np.ndarray:
    return np.hstack([scaling.apply(values), np.float32(_UNKNOWN_DISTANCE) * ~np.isfinite(values)])
