from pathlib import Path
from typing import Any

import click

import genefate
from genefate.cli.common import PATH, folder_option, jobs_option, seed_option
from genefate.cli.transfer import say_transfer, transfer_options


@click.command("metabolism")
@click.argument("manifest", type=PATH)
@click.option(
    "--labels",
    type=PATH,
    metavar="FILE",
    help="Table of gene and label, or `pathways` for the manifest's: the default without --from.",
)
@click.option("--curated", type=PATH, metavar="FILE", help="Labels that overrule the others.")
@click.option("--test", type=PATH, metavar="FILE", help="Labels to test on, never learned from.")
@transfer_options
@click.option("--recipe", metavar="NAME|FILE", help="A protocol, such as moore2020.")
@folder_option
@seed_option
@jobs_option
def command(manifest: Path, **options: Any) -> None:
    """Predict which enzymes make specialised metabolites.

    \b
    Examples:
      genefate metabolism genome.toml -o out
      genefate metabolism genome.toml --from arabidopsis.toml -o out
    """
    from genefate.report.metabolism import metabolism_summary

    results = genefate.predict_metabolism(manifest, **options)
    say_transfer(results, "enzymes", "specialised", *metabolism_summary(results))
