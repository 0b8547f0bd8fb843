"""A few reasons for each row's score, as small arrays and as words. Needs only NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genefate.features.table import Feature
from genefate.learn.stored import stored

_LEADING = 3
_LEVELS = ("low", "middling", "high", "no", "yes", "unknown")


@stored
class Typical:
    """The labelled rows' lower and upper third in each feature, and which are only 0 or 1."""

    lower: np.ndarray
    upper: np.ndarray
    binary: np.ndarray

    def level(self, values: np.ndarray, columns: np.ndarray | slice = slice(None)) -> np.ndarray:
        """1 for high, -1 for low, and 0 for middling or unknown."""
        lower, upper = self.lower[columns], self.upper[columns]
        high, low = (values >= upper) & (values > lower), (values <= lower) & (values < upper)
        return (high.astype(np.int8) - low) * np.isfinite(values)


@dataclass(frozen=True)
class Reasons:
    """Rows by four reasons: three on the side of the row's call, then the strongest against it.

    `effects` are in log odds (or the label's units), and 0 where there is no reason.
    """

    columns: np.ndarray
    effects: np.ndarray
    values: np.ndarray
    levels: np.ndarray

    def arrays(self) -> dict[str, np.ndarray]:
        """For storage: `Reasons(**arrays)` undoes it."""
        return dict(vars(self))

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, rows: np.ndarray | slice | list[int]) -> "Reasons":
        return Reasons(**{name: array[rows] for name, array in self.arrays().items()})

    @staticmethod
    def join(parts: Sequence["Reasons"]) -> "Reasons":
        columns = zip(*(part.arrays().values() for part in parts), strict=True)
        return Reasons(*map(np.concatenate, columns))

    def text(self, names: Sequence[str]) -> list[str]:
        """One line a row, such as `For: Ks is low (0.4); tandem: yes. Against: ...`."""
        lines = []
        for row in zip(*(array.tolist() for array in self.arrays().values()), strict=True):
            sides: dict[str, list[str]] = {}
            for column, effect, value, level in zip(*row, strict=True):
                if effect:
                    side = sides.setdefault("For" if effect > 0 else "Against", [])
                    side.append(_phrase(names[column], value, _LEVELS[level]))
            lines.append(". ".join(f"{side}: {'; '.join(said)}" for side, said in sides.items()))
        return lines


def topic_numbers(features: Sequence[Feature]) -> np.ndarray:
    """Each feature's topic, numbered from 0 in order of first appearance."""
    numbers: dict[str | int, int] = {}
    keys = (feature.topic or at for at, feature in enumerate(features))
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int32)


def main_reasons(
    effects: np.ndarray,
    values: np.ndarray,
    positive: np.ndarray,
    typical: Typical,
    topics: np.ndarray,
) -> Reasons:
    """The topics that move each score most, each named by its strongest feature."""
    side = np.where(positive, 1, -1).astype(np.float32)[:, None]
    support, rows = effects * side, np.arange(len(effects))
    if topics[-1] == len(topics) - 1:
        columns, sizes = _extremes(support)
    else:
        order = np.argsort(topics, kind="stable")
        starts = np.flatnonzero(np.diff(topics[order], prepend=-1))
        columns, sizes = _extremes(np.add.reduceat(support.take(order, 1), starts, axis=1))
        # A known value says more than a gap, however much the gap weighs.
        support *= np.where(np.isfinite(values), np.float32(1), np.float32(1e-6))
        for place in range(_LEADING + 1):
            own = support * (topics == columns[:, place, None])
            columns[:, place] = own.argmax(1) if place < _LEADING else own.argmin(1)
    sizes[np.abs(sizes) < 0.1 * np.abs(sizes).max(1, keepdims=True)] = 0
    shown = values[rows[:, None], columns]
    levels = 1 + typical.level(shown, columns)
    levels = np.where(typical.binary[columns] & np.isin(shown, (0, 1)), 3 + (shown == 1), levels)
    levels = np.where(np.isfinite(shown), levels, 5).astype(np.int8)
    gaps = ~np.isfinite(shown) & (sizes != 0)
    sizes[gaps & (np.cumsum(gaps, axis=1) > 1)] = 0
    return Reasons(columns, sizes * side, shown, levels)


def _extremes(support: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each row's three highest values and its lowest are, and those values. Overwrites."""
    rows = np.arange(len(support))
    places = np.empty((len(support), _LEADING + 1), np.int32)
    sizes = np.empty(places.shape, np.float32)
    places[:, -1] = support.argmin(1)
    sizes[:, -1] = np.minimum(support[rows, places[:, -1]], 0)
    for place in range(_LEADING):
        places[:, place] = best = support.argmax(1)
        sizes[:, place] = np.maximum(support[rows, best], 0)
        support[rows, best] = 0
    return places, sizes


def _phrase(name: str, value: float, level: str) -> str:
    if level in ("no", "yes"):
        return f"{name}: {level}"
    if level == "unknown":
        return f"{name} is unknown"
    number = f"{value:.0f}" if 1000 <= abs(value) < 1e7 else f"{value:.3g}"
    return f"{name} is {number}" if level == "middling" else f"{name} is {level} ({number})"
