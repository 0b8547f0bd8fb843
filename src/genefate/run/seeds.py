"""Random streams that depend on the run's seed and the step's name, never on the order of work."""

import zlib

import numpy as np


def random_stream(seed: int, *step: str | int) -> np.random.Generator:
    """An independent generator for one step, as in `random_stream(seed, "folds", repeat)`."""
    return np.random.default_rng([seed, *(zlib.crc32(str(part).encode()) for part in step)])


def derived_seed(seed: int, *step: str | int) -> int:
    """The same, for libraries that take a number."""
    return int(random_stream(seed, *step).integers(2**31 - 1))
