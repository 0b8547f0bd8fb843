from pathlib import Path
from typing import Any

import click

import genefate
from genefate.cli.common import PATH, folder_option, jobs_option, say, seed_option
from genefate.cli.transfer import say_transfer, transfer_options


@click.command("essentiality")
@click.argument("manifest", type=PATH)
@click.option("--labels", type=PATH, metavar="FILE", help="Table of gene and label.")
@click.option(
    "--phenotypes",
    type=PATH,
    metavar="FILE",
    help="Lethal and viable records: a FlyBase table, or one of gene and phenotype.",
)
@click.option(
    "--validation",
    type=PATH,
    metavar="FILE",
    help="An independent screen to check against: its hits, or a table of gene and label.",
)
@click.option("--recipe", metavar="NAME|FILE", help="campos2020, or a TOML file of your own.")
@transfer_options
@folder_option
@seed_option
@jobs_option
def command(manifest: Path, **options: Any) -> None:
    """Predict which genes are essential.

    \b
    Examples:
      genefate essentiality proteins.fa -o out
      genefate essentiality genome.toml --labels known.tsv -o out
    """
    from genefate.report.essentiality import screen_sentences

    results = genefate.predict_essentiality(manifest, **options)
    say(*screen_sentences(results))
    say_transfer(results, "genes", "essential")
