"""Progress bars, shown only when the command line asks for them and stderr is a terminal."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

_shown = ContextVar("progress_shown", default=False)


@contextmanager
def show_progress(shown: bool = True) -> Iterator[None]:
    token = _shown.set(shown and sys.stderr.isatty())
    try:
        yield
    finally:
        _shown.reset(token)


def track(items: Iterable[Item], step: str, total: int | None = None) -> Iterable[Item]:
    """The same items, with a bar and the time left."""
    if not _shown.get():
        return items
    from rich import console, markup, progress

    terminal = console.Console(stderr=True)
    return progress.track(items, markup.escape(step), total, console=terminal, transient=True)
