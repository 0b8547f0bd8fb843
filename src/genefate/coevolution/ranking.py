"""The score that ranks pairs: how alike two families are, against how alike each is to many."""

import numpy as np

from genefate.coevolution.background_null import BackgroundNull
from genefate.run.parallel import blocks, parallel_map

# Added below the line, so that a few events or species cannot make a perfect match.
_EXTRA_EVENTS = 10
_EXTRA_SPECIES = 5
# A family's crowd is its most alike fiftieth of a panel of families, and no fewer than 20.
_MOST_IN_PANEL = 5_000
_CROWD_SHARE = 0.02
_LEAST_IN_CROWD = 20
_CROWD_POWER = 0.2

Rows = slice | np.ndarray


class Ranking:
    """Likeness is the mean of the events' cosine and the species' Jaccard index, where known."""

    def __init__(
        self, null: BackgroundNull, presence: np.ndarray | None, jobs: int | None = None
    ) -> None:
        self._events, self._presence = null.weighted, presence
        self._norms = np.sqrt(self._events.power(2).sum(1) + _EXTRA_EVENTS)
        count = len(self._norms)
        panel = np.unique(np.linspace(0, count - 1, _MOST_IN_PANEL).round().astype(int))
        size = min(len(panel) - 1, max(_LEAST_IN_CROWD, round(_CROWD_SHARE * len(panel))))

        def crowding(rows: slice) -> np.ndarray:
            likeness = self._likeness(panel, rows).T
            others = np.where(panel == np.arange(rows.start, rows.stop)[:, None], 0, likeness)
            return np.sort(others)[:, -size:].mean(1)

        work = blocks(count, null.block_size)
        crowds = np.concatenate(list(parallel_map(crowding, work, jobs=jobs, step="Comparing")))
        self._scales = (2 * crowds + 0.05) ** -_CROWD_POWER

    def scores(self, rows: Rows, columns: Rows) -> np.ndarray:
        return self._likeness(rows, columns) * np.outer(self._scales[rows], self._scales[columns])

    def _likeness(self, rows: Rows, columns: Rows) -> np.ndarray:
        shared = self._events[rows] @ self._events[columns].T.toarray(order="C")
        cosine = shared / np.outer(self._norms[rows], self._norms[columns])
        if self._presence is None:
            return cosine
        first, second = (self._presence[part].astype(np.float32) for part in (rows, columns))
        both = first @ second.T
        either = np.add.outer(first.sum(1), second.sum(1)) - both
        return (cosine + both / (either + _EXTRA_SPECIES)) / 2
