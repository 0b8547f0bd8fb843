import pytest

from genefate.genome.genome import Genome
from tests.homology.simulated import duplicated_genome


@pytest.fixture(scope="session")
def manifest(tmp_path_factory):
    return duplicated_genome(tmp_path_factory.mktemp("duplicated"))


@pytest.fixture
def open_genome(write):
    """Write each role's file, and open a manifest of them followed by `more`."""

    def opened(more="", **files):
        for role, text in files.items():
            write(f"{role}.txt", text)
        entries = "".join(f'{role} = "{role}.txt"\n' for role in files)
        return Genome.open(write("genome.toml", entries + more))

    return opened
