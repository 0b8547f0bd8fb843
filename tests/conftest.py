import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from genefate.cli.main import main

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
