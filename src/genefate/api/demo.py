"""`genefate demo`."""

from pathlib import Path

from genefate.api.redundancy import predict_redundancy
from genefate.demo import files
from genefate.run.errors import AnyPath
from genefate.run.results import Results, results_folder


def run_demo(
    *, output: AnyPath = "genefate-demo", seed: int = 0, jobs: int | None = None
) -> dict[str, Results]:
    """Simulate a small genome, write it to `output/genome`, and run each study on it.

    Returns each study's results, which are in a folder of its name beside the genome's.
    """
    with results_folder(output, command="demo", options={}, seed=seed) as draft:
        files.write_genome(draft.path("genome"), seed)
    folder = Path(output)
    genome = folder / "genome"
    manifest = genome / files.MANIFEST
    return {
        "redundancy": predict_redundancy(
            manifest,
            phenotypes=genome / files.PHENOTYPES,
            output=folder / "redundancy",
            seed=seed,
            jobs=jobs,
        ),
    }
