"""Turning a table's label column into 0 and 1, or into numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from genefate.formats.table import Table, first_true
from genefate.run.errors import some

_UNLABELLED = ("", "na", "n/a", "nan", "null", "#n/a", "?", "unknown", "unlabelled", "unlabeled")
_POSITIVE = ("1", "true", "t", "yes", "y", "pos", "positive", "+", "case")
_NEGATIVE = ("0", "-1", "false", "f", "no", "n", "neg", "negative", "-", "none", "control")


@dataclass(frozen=True)
class Classes:
    """`labels` is NaN for a row that is only scored. `member` numbers its class, or is -1."""

    labels: np.ndarray
    names: list[str]
    member: np.ndarray
    positive: list[str]
    negative: list[str]
    guessed: bool = False


def read_classes(
    table: Table, column: int, positive: Sequence[str], negative: Sequence[str]
) -> Classes:
    """Names are the same in any letter case, and `1.0` is `1`. A chosen name is always a class."""
    written = table.text(column)
    keys = _keys(written)
    wanted = [_keys(pl.Series(side, dtype=pl.String)).to_list() for side in (positive, negative)]
    spelling: dict[str, str] = {}
    for key, name in zip(keys, written, strict=True):
        if key not in _UNLABELLED or key in wanted[0] + wanted[1]:
            spelling.setdefault(key, name)
    found, heading = sorted(spelling), table.names[column]
    names = [spelling[key] for key in found]
    if absent := [key for key in wanted[0] + wanted[1] if key not in spelling]:
        raise table.error(f"no row's {heading} is {absent[0]!r}", f"Choose from {some(names, 12)}")
    if both := set(wanted[0]) & set(wanted[1]):
        raise table.error(f"{some(sorted(both))} is both positive and negative", "Choose one side")
    if len(found) < 2:
        problem = (
            f"{heading} holds only one class, {names[0]!r}" if names else f"{heading} is empty"
        )
        raise table.error(problem, "Label rows of two classes, as a model learns by contrast")
    guessed = False
    if len(found) > 2 and not all(wanted):
        counts = (
            f"{spelling[key]} ({count:,})" for key, count in _by_count(keys) if key in spelling
        )
        raise table.error(
            f"{heading} holds {len(found):,} classes: {some(counts, 8)}",
            "Choose two with --positive and --negative, or add --regression for a quantity",
        )
    if not any(wanted):
        plain = _plainly_positive(found)
        rarest = [key for key, _ in _by_count(keys) if key in spelling][-1]
        wanted[0], guessed = [plain or rarest], plain is None
    ones = wanted[0] or [key for key in found if key not in wanted[1]]
    zeros = wanted[1] or [key for key in found if key not in ones]
    if not ones or not zeros:
        raise table.error("every class is on one side", "Leave a class for the other side")
    labels = keys.replace_strict(
        dict.fromkeys(ones, 1.0) | dict.fromkeys(zeros, 0.0), default=np.nan
    )
    member = keys.replace_strict(found, range(len(found)), default=-1).to_numpy()
    sides = ([spelling[key] for key in side] for side in (ones, zeros))
    return Classes(labels.to_numpy(), names, member, next(sides), next(sides), guessed)


def read_quantity(table: Table, column: int) -> np.ndarray:
    """A regression's labels, with NaN for a row that is only scored."""
    labelled = ~_keys(table.text(column)).is_in(_UNLABELLED).to_numpy()
    labels = np.full(len(table), np.nan)
    labels[labelled] = table.take(labelled).numbers([column], np.float64)[:, 0]
    if (row := first_true(np.abs(labels) > 1e30)) is not None:
        raise table.error(f"{table.names[column]} is {labels[row]}", "Give a finite number", row)
    return labels


def _keys(names: pl.Series) -> pl.Series:
    plain = names.str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    return plain.str.replace(r"^\+?(-?\d+)([.,]0+)?$", "$1")


def _by_count(keys: pl.Series) -> list[tuple[str, int]]:
    return sorted(keys.rename("key").value_counts().iter_rows(), key=lambda own: (-own[1], own[0]))


def _plainly_positive(pair: list[str]) -> str | None:
    for one, other in (pair, pair[::-1]):
        if other in _NEGATIVE and one not in _NEGATIVE:
            return one
        if re.fullmatch(rf"(non|not|no|un)[-_ ]?{re.escape(one)}", other):
            return one
    named = [key for key in pair if key in _POSITIVE]
    return named[0] if len(named) == 1 and not all(key.isdigit() for key in pair) else None
