"""`genefate demo`."""

from functools import partial
from pathlib import Path

from genefate.api.coevolution import find_coevolution
from genefate.api.essentiality import predict_essentiality
from genefate.api.metabolism import predict_metabolism
from genefate.api.redundancy import predict_redundancy
from genefate.demo import files
from genefate.demo.trees import write_example_trees
from genefate.report.demo import demo_page
from genefate.report.page import write_report
from genefate.run.errors import AnyPath
from genefate.run.results import Results, results_folder


def run_demo(
    *, output: AnyPath = "genefate-demo", seed: int = 0, jobs: int | None = None
) -> dict[str, Results]:
    """Simulate a small genome and some gene trees, write them as files, and run each study.

    Returns each study's results, which are in a folder of its name inside `output`.
    """
    folder = Path(output)
    genome, trees = folder / "genome", folder / "trees"
    manifest = genome / files.MANIFEST
    with results_folder(folder, command="demo", options={}, seed=seed) as draft:
        files.write_genome(draft.path(genome.name), seed)
        tree_files = [
            trees / path.name for path in write_example_trees(draft.path(trees.name), seed)
        ]
        write_report(draft, demo_page())
    studies = {
        "redundancy": partial(predict_redundancy, manifest, phenotypes=genome / files.PHENOTYPES),
        "essentiality": partial(predict_essentiality, manifest, labels=genome / files.ESSENTIAL),
        "metabolism": partial(predict_metabolism, manifest),
        "coevolution": partial(find_coevolution, *tree_files),
    }
    return {name: run(output=folder / name, seed=seed, jobs=jobs) for name, run in studies.items()}
