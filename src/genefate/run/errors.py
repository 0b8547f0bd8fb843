"""The one error that bad input raises."""

from collections.abc import Iterable
from functools import partial
from itertools import islice
from os import PathLike
from typing import Any

AnyPath = str | PathLike[str]


class InputError(Exception):
    """Something the user can put right. Says where, what is wrong, and what to do."""

    def __init__(
        self, problem: str, remedy: str, *, path: AnyPath | None = None, line: int | None = None
    ) -> None:
        self.problem, self.remedy, self.path, self.line = problem, remedy, path, line
        where = "" if path is None else f"{path}: " if line is None else f"{path}, line {line}: "
        super().__init__(f"{where}{problem}. {remedy}.")

    def __reduce__(self) -> tuple[Any, ...]:
        # Lets the error cross from a worker process whole.
        return partial(InputError, path=self.path, line=self.line), (self.problem, self.remedy)


def some(names: Iterable[object], most: int = 5) -> str:
    """The first few names for a message: `a, b, c and 12 more`."""
    remaining = iter(names)
    shown = ", ".join(str(name)[:60] for name in islice(remaining, most))
    hidden = sum(1 for _ in remaining)
    return f"{shown} and {hidden:,} more" if hidden else shown
