"""Arrays from expensive steps, kept between runs under a key of their inputs and options."""

import contextlib
import functools
import hashlib
import os
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from genefate.run.files import checksum, whole_file

Arrays = dict[str, np.ndarray]


def cache_folder() -> Path:
    return Path(os.environ.get("GENEFATE_CACHE") or platformdirs.user_cache_dir("genefate"))


def cached(step: str, key: Iterable[object], compute: Callable[[], Arrays]) -> Arrays:
    """Return `compute()`, from disk if `step` has run on the same `key` before.

    Paths in the key count by their content, arrays by their values, and the rest by `repr`.
    """
    digest = hashlib.sha256(_code_digest(compute))
    for part in key:
        digest.update(hashlib.sha256(_key_bytes(part)).digest())
    path = cache_folder() / f"{step}-{digest.hexdigest()[:32]}.npz"
    missing_or_damaged = contextlib.suppress(OSError, ValueError, EOFError, zipfile.BadZipFile)
    with missing_or_damaged, path.open("rb") as file:
        return dict(np.load(file, allow_pickle=False))
    arrays: dict[str, Any] = compute()
    # A cache that cannot be written only costs time.
    with contextlib.suppress(OSError), whole_file(path) as scratch:
        np.savez(scratch, **arrays)
    return arrays


def _key_bytes(part: object) -> bytes:
    if isinstance(part, Path):
        return checksum(part).encode()
    if isinstance(part, np.ndarray):
        values = repr(part.tolist()).encode() if part.dtype.hasobject else part.tobytes()
        return f"{part.dtype}{part.shape}".encode() + values
    return repr(part).encode()


def _code_digest(compute: Callable[[], Arrays]) -> bytes:
    """Entries go stale when the layer that computed them changes."""
    function = compute.func if isinstance(compute, functools.partial) else compute
    return _layer_digest("".join(function.__module__.split(".")[1:2]))


@functools.cache
def _layer_digest(layer: str) -> bytes:
    sources = sorted((Path(__file__).parents[1] / layer).rglob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()
