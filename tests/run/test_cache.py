import numpy as np
import pytest

from genefate.run.cache import cached


@pytest.fixture
def runs(tmp_path, monkeypatch):
    """Call the cache with a key, and get how many computations there have been."""
    monkeypatch.setenv("GENEFATE_CACHE", str(tmp_path / "cache"))
    count = []

    def compute():
        count.append(1)
        return {"values": np.arange(1000)}

    def run(*key):
        assert cached("step", key, compute)["values"].sum() == 499_500
        return len(count)

    return run


def test_files_count_by_content_and_options_by_value(runs, write):
    assert runs(write("a.txt", "one"), 5) == 1
    assert runs(write("b.txt", "one"), 5) == 1
    assert runs(write("b.txt", "two"), 5) == 2
    assert runs(write("b.txt", "two"), 6) == 3


def test_arrays_count_by_every_value(runs):
    values = np.zeros(5000)
    runs(values)
    values[2500] = 1
    assert runs(values) == 2


@pytest.mark.parametrize(
    "damage", [lambda b: b[:100], lambda b: b"", lambda b: b[:900] + b"xx" + b[902:]]
)
def test_a_damaged_entry_is_rebuilt(runs, tmp_path, damage):
    runs("key")
    (entry,) = (tmp_path / "cache").glob("*.npz")
    entry.write_bytes(damage(entry.read_bytes()))
    assert [runs("key"), runs("key")] == [2, 2]
