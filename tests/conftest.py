import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import genefate
from genefate.cli.main import main
from genefate.demo.files import write_genome
from genefate.genome.genome import Genome

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["GENEFATE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and benchmark tasks; tests that ask for it skip without it."""
    if not SHARED.is_dir():
        pytest.skip("the real data are not in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def command():
    """Run `genefate ARGS...` and return click's result, with exit_code, stdout and stderr."""
    return lambda *args: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a named scratch file and return its path."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def genome_of(write):
    """Open a genome of the given manifest text, after writing the named files beside it."""

    def open_genome(manifest, **files):
        for name, content in files.items():
            write(".".join(name.rsplit("_", 1)), content)
        return Genome.open(write("genome.toml", manifest))

    return open_genome


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """The folder of the simulated genome's files. Tests leave it unchanged."""
    folder = tmp_path_factory.mktemp("example")
    write_genome(folder, seed=0)
    return folder


@pytest.fixture(scope="session")
def example_redundancy(example, tmp_path_factory):
    output = tmp_path_factory.mktemp("redundancy") / "out"
    return genefate.predict_redundancy(
        example / "genome.toml", phenotypes=example / "mutants.tsv", output=output, jobs=2
    )
