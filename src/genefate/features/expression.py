"""How much, how widely and how alike genes are expressed."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import stats

from genefate.features.contrasts import fold_changes
from genefate.features.evidence import Evidence, Measure, PairMeasures
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.sources.expression import EXPRESSION, Expression

ALL_SETS = "all sets"

_TWOFOLD = 1.0
_FEWEST_SAMPLES = 3


@dataclass(frozen=True)
class ExpressionSet:
    name: str
    source: str
    category: str
    data: Expression


def expression(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    sets = expression_sets(genome, jobs)
    figures = {one.name: summaries(one.data) for one in sets}
    for one in sets:
        for name, values in figures[one.name].items():
            yield Measure(_feature(name, one.name, one.source), values)
        if len(one.data.samples) >= _FEWEST_SAMPLES:
            names = ["expression correlation", "expression distance", "dominance of one gene"]
            features = [_feature(name, one.name, one.source, "co-expression") for name in names]
            yield PairMeasures(features, partial(_compare, one.data.values))
    # Sets have names of the user's choosing, so only these can be matched between species.
    for group, members in set_groups(sets).items():
        levels = [figures[one.name] for one in members if not one.data.is_change]
        changes = [one.data for one in members if one.data.is_change]
        for name, values in (_joint_levels(levels) | _joint_changes(changes)).items():
            yield Measure(_feature(name, group, "expression"), values)
        if (profiles := joint_profiles(members)) is not None:
            feature = _feature("expression correlation", group, "expression", "co-expression")
            yield PairMeasures([feature], partial(_correlate, profiles))


def expression_sets(genome: Genome, jobs: int | None) -> list[ExpressionSet]:
    """The manifest's sets, and the fold changes of each that has a sample sheet."""
    if expression_sets not in genome.memo:
        sets = []
        for source, data in genome.load(EXPRESSION).items():
            category = source.options.get("category", "").strip().lower()
            sets.append(ExpressionSet(source.name, source.name, category, data))
            if data.design is not None:
                changes = fold_changes(genome, source, data, jobs)
                sets.append(
                    ExpressionSet(f"{source.name} contrasts", source.name, category, changes)
                )
        genome.memo[expression_sets] = sets
    return genome.memo[expression_sets]


def set_groups(sets: Sequence[ExpressionSet]) -> dict[str, list[ExpressionSet]]:
    """The sets of each category, and all together."""
    categories = sorted({one.category for one in sets} - {""})
    groups = {f"{name} sets": [one for one in sets if one.category == name] for name in categories}
    return groups | {ALL_SETS: list(sets)}


def joint_profiles(sets: Sequence[ExpressionSet]) -> np.ndarray | None:
    """Genes by the samples of several sets, made comparable. None if there are too few."""
    profiles = [
        _centred(one.data.values) for one in sets if len(one.data.samples) >= _FEWEST_SAMPLES
    ]
    return np.hstack(profiles) if profiles else None


def _feature(name: str, group: str, source: str, topic: str = "expression") -> Feature:
    return Feature(f"{name} in {group}", "expression", source, f"{topic} in {group}")


def _joint_levels(sets: Sequence[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    """Platforms have units of their own, so a gene's percentile in each set is what is joined."""
    rules: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "median level": _medians,
        "highest level": partial(np.nanmax, axis=1),
    }
    joint: dict[str, np.ndarray] = {}
    for name in ("median level", "highest level", "variation", "breadth"):
        alone = "level" if name in rules else name
        columns = [own[key] for own in sets for key in {name, alone} if key in own]
        if columns:
            values = np.column_stack(columns)
            values = values if name == "breadth" else percentiles(values)
            with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
                joint[name] = rules[name](values) if name in rules else np.nanmean(values, axis=1)
    return joint


def _joint_changes(sets: Sequence[Expression]) -> dict[str, np.ndarray]:
    if not sets:
        return {}
    values = np.hstack([data.values for data in sets])
    joint = _change_summaries(values, np.hstack([_significant(data) for data in sets]))
    joint["variation of fold change"] = joint.pop("variation")
    return joint


def _significant(data: Expression) -> np.ndarray:
    return np.ones(data.values.shape, bool) if data.significant is None else data.significant


def percentiles(values: np.ndarray) -> np.ndarray:
    """Each column as 0 to 100 among its known values."""
    ranks = stats.rankdata(values, axis=0, nan_policy="omit")
    return (100 * (ranks - 0.5) / np.maximum((~np.isnan(values)).sum(axis=0), 1)).astype(np.float32)


def summaries(data: Expression) -> dict[str, np.ndarray]:
    """Each gene's figures over the samples in which it was measured."""
    values = data.values
    if values.shape[1] == 1:
        return {"fold change" if data.is_change else "level": values[:, 0]}
    if data.is_change:
        return _change_summaries(values, _significant(data))
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        measured = np.isfinite(values).sum(axis=1)
        # Arrays have no zero, so "expressed" is above the lowest quarter of the set's values.
        expressed = values > np.nanquantile(values, 0.25)
        return {
            "median level": _medians(values),
            "highest level": np.nanmax(values, axis=1),
            "variation": np.nanstd(values, axis=1),
            "breadth": expressed.sum(axis=1) / measured,
        }


def _change_summaries(values: np.ndarray, significant: np.ndarray) -> dict[str, np.ndarray]:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        measured = np.isfinite(values).sum(axis=1)
        return {
            "median fold change": _medians(values),
            "largest fold change": np.nanmax(np.abs(values), axis=1),
            "variation": np.nanstd(values, axis=1),
            "up breadth": ((values >= _TWOFOLD) & significant).sum(axis=1) / measured,
            "down breadth": ((values <= -_TWOFOLD) & significant).sum(axis=1) / measured,
        }


def _medians(values: np.ndarray) -> np.ndarray:
    ordered = np.sort(values, axis=1)
    known, rows = np.isfinite(values).sum(axis=1), np.arange(len(values))
    return (ordered[rows, (known - 1) // 2] + ordered[rows, known // 2]) / 2


def _centred(values: np.ndarray) -> np.ndarray:
    """Each gene about its own mean, scaled so that sets count by the root of their size."""
    known = np.isfinite(values)
    centred = values - np.nansum(values, axis=1, keepdims=True) / np.maximum(
        known.sum(axis=1, keepdims=True), 1
    )
    spread = np.sqrt(np.nansum(centred**2) / max(known.sum(), 1)) or 1
    return (centred / spread / values.shape[1] ** 0.25).astype(np.float32)


def _correlate(values: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return _pearson(*_both_known(values[a], values[b]))[:, None]


def _compare(values: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    x, y, known, count = _both_known(values[a], values[b])
    gaps = x - y
    distance, dominance = np.abs(gaps).sum(axis=1), np.abs(np.sign(gaps).sum(axis=1))
    return np.column_stack([_pearson(x, y, known, count), distance / count, dominance / count])


def _both_known(
    x: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Both profiles with 0 wherever either is unknown, that mask, and its count (NaN if few)."""
    known = np.isfinite(x + y)
    count = known.sum(axis=1, dtype=np.float32)
    count[count < _FEWEST_SAMPLES] = np.nan
    return np.where(known, x, 0), np.where(known, y, 0), known, count


def _pearson(x: np.ndarray, y: np.ndarray, known: np.ndarray, count: np.ndarray) -> np.ndarray:
    x, y = ((side - (side.sum(axis=1) / count)[:, None]) * known for side in (x, y))
    xx, yy, xy = (np.einsum("ij,ij->i", *sides) for sides in ((x, x), (y, y), (x, y)))
    # A flat profile has no correlation, and only rounding error about its mean.
    return xy / np.sqrt(np.where(np.minimum(xx, yy) > 1e-9 * count, xx * yy, np.nan))
