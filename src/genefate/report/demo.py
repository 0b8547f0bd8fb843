"""The page that leads to the demo's four reports."""

from genefate.report.page import Link, Page, Section
from genefate.report.study import SIMULATED

_STUDIES = {
    "redundancy": (
        "Which paralogs back each other up?",
        "genome/genome.toml --phenotypes genome/mutants.tsv",
    ),
    "essentiality": (
        "Which genes are essential?",
        "genome/genome.toml --labels genome/essential.tsv",
    ),
    "metabolism": ("Which enzymes make specialised metabolites?", "genome/genome.toml"),
    "coevolution": (
        "Which gene families evolve together?",
        "trees/species.nwk trees/gene_trees.tsv",
    ),
}


def demo_page() -> Page:
    sections = [
        Section(
            question,
            [
                Link("Open the report", f"{name}/report.html"),
                f"From this folder: genefate {name} {arguments} -o {name}",
            ],
        )
        for name, (question, arguments) in _STUDIES.items()
    ]
    return Page("genefate demo", "Every study on a simulated example", sections, [SIMULATED])
