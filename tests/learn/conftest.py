import numpy as np
import pytest

from genefate.features.table import Feature, FeatureTable
from genefate.learn.learners.sample import Sample
from genefate.learn.task import Task


@pytest.fixture(scope="session")
def simulate():
    """A task in groups of two, where `shift` raises x0 and lowers x1 in the positive rows."""

    def task(rows=120, features=12, shift=1.5, seed=0, regression=False, **options):
        random = np.random.default_rng(seed)
        values = random.standard_normal((rows, features), np.float32)
        labels = random.standard_normal(rows) if regression else random.permutation(rows) % 5 < 2
        values[:, 0] += shift * labels
        values[:, 1] -= shift * labels
        columns = [Feature(f"x{n}", "signal" if n < 3 else "noise") for n in range(features)]
        table = FeatureTable([f"r{n}" for n in range(rows)], values, columns)
        labels = 100 + 10 * labels if regression else labels
        return Task(table, labels, np.arange(rows) // 2, regression=regression, **options)

    return task


@pytest.fixture
def sample(simulate):
    task = simulate(rows=200)
    return Sample(task.features.values, task.labels, task.groups, np.full(12, "all"), False, 0)
