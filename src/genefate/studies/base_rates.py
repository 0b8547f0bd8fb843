"""What a score means where positives are rarer than among the labelled rows."""

import numpy as np
import polars as pl

_SCORES = np.array([0.1, 0.3, 0.5, 0.7, 0.8, 0.9])
_ORDINARY_SHARES = (0.2, 0.05, 0.01)


def at_base_rate(
    scores: np.ndarray | float, labelled_share: float, share: float
) -> np.ndarray | float:
    """Bayes's rule, if the labelled rows of each class are typical of that class."""
    weight = share / (1 - share) * (1 - labelled_share) / labelled_share
    return scores * weight / (scores * weight + 1 - scores)


def base_rate_table(labelled_share: float) -> pl.DataFrame:
    chances = {
        f"if 1 in {round(1 / share)}": np.round(at_base_rate(_SCORES, labelled_share, share), 3)
        for share in _ORDINARY_SHARES
    }
    return pl.DataFrame({"score": _SCORES, **chances})
