"""The one way that work is spread over cores."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import TypeVar

import joblib
from threadpoolctl import threadpool_limits

from genefate.run.errors import InputError
from genefate.run.progress import show_progress, track

Item = TypeVar("Item")
Result = TypeVar("Result")

_in_worker = ContextVar("in_worker", default=False)


def core_count(jobs: int | None) -> int:
    """The cores to use: those asked for, or all that this process was given."""
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs is {jobs}", "Give 1 or more, or leave it out to use every core")
    return jobs or int(joblib.cpu_count())


def parallel_map(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    *,
    jobs: int | None,
    step: str,
    processes: bool = False,
) -> Iterator[Result]:
    """Yield `function(item)` in the items' order, with the same numbers for any `jobs`.

    Threads suit work that releases the GIL. Work that holds it sets `processes`, and then must be
    picklable. A map inside another map runs in place.
    """
    if _in_worker.get():
        yield from map(function, items)
        return
    workers = max(1, min(core_count(jobs), len(items)))
    # Sums split over a varying number of BLAS threads differ in their last bits.
    with threadpool_limits(1):
        options = {"inner_max_num_threads": 1} if processes else {}
        with joblib.parallel_config("loky" if processes else "threading", **options):
            pool = joblib.Parallel(workers, return_as="generator", batch_size=1)
        results = pool(joblib.delayed(_as_worker)(function, item) for item in items)
        yield from track(results, step, len(items))


def blocks(total: int, size: int) -> list[slice]:
    """Consecutive slices that cover `range(total)`."""
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def _as_worker(function: Callable[[Item], Result], item: Item) -> Result:
    token = _in_worker.set(True)
    try:
        with show_progress(False):
            return function(item)
    finally:
        _in_worker.reset(token)
