from pathlib import Path
from typing import Any

import click

import genefate
from genefate.cli.common import PATH, folder_option, jobs_option, seed_option
from genefate.cli.studies import say_study


@click.command("redundancy")
@click.argument("manifest", type=PATH)
@click.option("--labels", type=PATH, metavar="FILE", help="Table of gene_a, gene_b and label.")
@click.option(
    "--phenotypes",
    type=PATH,
    metavar="FILE",
    help="Table of gene_a, gene_b, single_a, single_b and double.",
)
@click.option(
    "--definition",
    metavar="NAME|FILE",
    help="How phenotypes become labels: RD1 to RD9, or a TOML file of your own.",
)
@folder_option
@seed_option
@jobs_option
def command(manifest: Path, **options: Any) -> None:
    """Predict which paralogs back each other up.

    \b
    Example:
      genefate redundancy genome.toml --phenotypes mutants.tsv -o out
    """
    say_study(genefate.predict_redundancy(manifest, **options), "pairs", "redundant")
