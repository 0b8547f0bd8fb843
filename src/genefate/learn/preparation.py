"""From a table's raw values to the complete, scaled columns that a learner takes."""

from dataclasses import replace

import numpy as np

from genefate.learn import filters, transforms
from genefate.learn.scaling import YES_OR_NO_GAP, Scaling, fit_scaling
from genefate.learn.stored import stored
from genefate.run.parallel import blocks


@stored
class Preparation:
    """Makes the raw `columns`, each transformed by its kind and scaled, then flags for unknown."""

    width: int
    columns: np.ndarray
    kinds: np.ndarray
    landmarks: np.ndarray
    scaling: Scaling
    flagged: np.ndarray

    @property
    def sources(self) -> np.ndarray:
        """The raw column behind each prepared one."""
        return np.concatenate([self.columns, self.flagged])

    def apply(self, values: np.ndarray) -> np.ndarray:
        scaled = len(self.columns)
        prepared = np.empty((len(values), scaled + len(self.flagged)), np.float32)
        flag = np.float32(YES_OR_NO_GAP if self.scaling.kind == "robust" else 1)
        for block in blocks(len(values), max(1, 100_000 // self.width)):
            rows = np.asarray(values[block], np.float32)
            changed = transforms.transform(rows.take(self.columns, 1), self.kinds, self.landmarks)
            prepared[block, :scaled] = self.scaling.apply(changed)
            prepared[block, scaled:] = flag * ~np.isfinite(rows.take(self.flagged, 1))
        return prepared

    def narrowed(self, kept: np.ndarray) -> "Preparation":
        """Only the prepared columns at these ascending positions."""
        scaled, flags = kept[kept < len(self.columns)], kept[kept >= len(self.columns)]
        return replace(
            self,
            columns=self.columns[scaled],
            kinds=self.kinds[scaled],
            landmarks=self.landmarks[scaled],
            scaling=self.scaling.of_columns(scaled),
            flagged=self.flagged[flags - len(self.columns)],
        )

    def to_raw(self, effects: np.ndarray) -> np.ndarray:
        """Sum the effects of prepared columns by the raw column behind them."""
        padded = np.hstack([effects, np.zeros((len(effects), 1), np.float32)])
        position = np.full(self.width, -1)
        plain = np.flatnonzero(self.kinds == transforms.AS_IS)
        position[self.columns[plain]] = plain
        raw = padded.take(position, 1)
        for kind in transforms.KINDS[1:]:
            own = np.flatnonzero(self.kinds == kind)
            raw[:, self.columns[own]] += effects[:, own]
        raw[:, self.flagged] += effects[:, len(self.columns) :]
        return raw


def fit_preparation(
    values: np.ndarray,
    *,
    scaling: str = "robust",
    impute: str = "median",
    flag_unknown: bool = True,
    drop_near_constant: bool = False,
    max_correlation: float = 1.0,
    with_transforms: bool = False,
) -> Preparation:
    usable = (
        ~filters.near_zero_variance(values)
        if drop_near_constant
        else filters.varied_columns(values)
    )
    # With nothing to learn from, one constant column still gives every row the base rate.
    columns = np.flatnonzero(usable) if usable.any() else np.zeros(1, np.int64)
    scales = fit_scaling(values, scaling, impute).of_columns(columns)
    if max_correlation < 1:
        kept = filters.uncorrelated_columns(scales.apply(values[:, columns]), max_correlation)
        columns, scales = columns[kept], scales.of_columns(kept)
    kinds, marks = np.zeros(len(columns), np.int8), np.empty((len(columns), 0), np.float32)
    if with_transforms:
        part = values[:, columns]
        marks = transforms.landmarks(part)
        # A feature with two values is the same under every transform.
        graded = np.flatnonzero(((part > marks[:, 0]) & (part < marks[:, -1])).any(0))
        kinds = np.concatenate(
            [kinds, np.repeat(np.array(transforms.KINDS[1:], np.int8), len(graded))]
        )
        origins = np.concatenate([np.arange(len(columns)), np.tile(graded, 4)])
        columns, marks = columns[origins], marks[origins]
        scales = fit_scaling(transforms.transform(part[:, origins], kinds, marks), scaling, impute)
    flagged = filters.gap_patterns(values) if flag_unknown else np.empty(0, np.int64)
    return Preparation(values.shape[1], columns, kinds, marks, scales, flagged)
