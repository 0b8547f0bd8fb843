"""Splitting rows so that a group is never on both sides."""

from dataclasses import dataclass

import numpy as np

from genefate.learn.task import Task
from genefate.run.errors import InputError
from genefate.run.seeds import random_stream


@dataclass(frozen=True)
class Split:
    """Rows to learn from and rows to hold out. Repeats count from 1."""

    repeat: int
    fold: int
    training: np.ndarray
    heldout: np.ndarray


def grouped_folds(
    strata: np.ndarray, groups: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Each row's fold, with whole groups, and each stratum spread as evenly as they allow."""
    groups = np.unique(groups, return_inverse=True)[1]
    strata = np.unique(strata, return_inverse=True)[1]
    shares = np.zeros((groups.max() + 1, strata.max() + 1))
    np.add.at(shares, (groups, strata), 1)
    shares /= shares.sum(0)
    # Large groups go first, so that small ones can even things out. Jitter makes repeats differ.
    order = np.argsort(-shares.max(1) * random.uniform(0.25, 1, len(shares)))
    filled = random.uniform(0, 1e-12, (count, shares.shape[1]))
    fold_of = np.empty(len(shares), np.int64)
    for group in order:
        fold_of[group] = fold = (filled @ shares[group] + 1e-12 * filled.sum(1)).argmin()
        filled[fold] += shares[group]
    return fold_of[groups]


def strata_of(labels: np.ndarray, regression: bool) -> np.ndarray:
    return labels > np.median(labels) if regression else labels


def inner_folds(
    labels: np.ndarray,
    groups: np.ndarray,
    count: int,
    random: np.random.Generator,
    regression: bool,
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Training and held-out rows within a training fold, each training part with both classes."""
    for units in (groups, np.arange(len(labels))):
        folds = grouped_folds(strata_of(labels, regression), units, count, random)
        parts = [(np.flatnonzero(folds != f), np.flatnonzero(folds == f)) for f in np.unique(folds)]
        # Given folds can leave a class in one group. Splitting it here flatters no reported figure.
        if all(len(training) and np.ptp(labels[training]) for training, _ in parts):
            return parts
    problem = "a training fold has too few rows of one label to hold any out"
    raise InputError(problem, "Add labelled rows, use more folds, or choose a simpler recipe")


def outer_splits(task: Task, rows: np.ndarray, count: int, repeats: int, seed: int) -> list[Split]:
    """Splits of the task's `rows`: by its own folds if it has them."""
    if task.folds is not None:
        folds = task.folds[:, rows]
    else:
        groups = task.groups[rows]
        if (found := len(np.unique(groups))) < count:
            problem = f"the labelled rows fall in {found} groups, fewer than the {count} folds"
            raise InputError(problem, "Use fewer folds, or add rows from other groups")
        strata = strata_of(task.labels[rows], task.regression)
        streams = (random_stream(seed, "folds", repeat) for repeat in range(repeats))
        folds = np.array([grouped_folds(strata, groups, count, stream) for stream in streams])
    splits = [
        Split(number, int(fold), rows[repeat != fold], rows[repeat == fold])
        for number, repeat in enumerate(folds, 1)
        for fold in np.unique(repeat)
    ]
    for split in splits:
        if not can_learn_from(task.labels[split.training]):
            raise InputError(
                f"without fold {split.fold} of repeat {split.repeat}, (nearly) all the rows left "
                "to learn from have one label",
                "Spread each class over the folds",
            )
    return splits


def count_split_groups(groups: np.ndarray, folds: np.ndarray) -> int:
    """How many groups have rows in two folds of some repeat."""
    _, first, member = np.unique(groups, return_index=True, return_inverse=True)
    return len(np.unique(groups[(folds != folds[:, first[member]]).any(0)]))


def random_share(
    task: Task, rows: np.ndarray, share: float, random: np.random.Generator
) -> np.ndarray:
    """Which of the rows to take for about that share of each class, in whole groups."""
    _, member, sizes = np.unique(task.groups[rows], return_inverse=True, return_counts=True)
    strata = strata_of(task.labels[rows], task.regression)
    rare = strata == (strata.mean() < 0.5)
    has_rare = np.bincount(member, rare) > 0
    taken = np.zeros(len(sizes), bool)
    for groups in (np.flatnonzero(has_rare), np.flatnonzero(~has_rare)):
        groups = random.permutation(groups)
        midpoints = np.cumsum(sizes[groups]) - sizes[groups] / 2
        taken[groups] = midpoints <= share * sizes[groups].sum()
    return taken[member]


def can_learn_from(labels: np.ndarray) -> bool:
    """Whether two rows or more differ from the commonest label."""
    return len(labels) - np.unique(labels, return_counts=True)[1].max(initial=0) >= 2
