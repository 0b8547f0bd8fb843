import shlex
from typing import Any

import click

import genefate
from genefate.cli.common import PATH, folder_option, jobs_option, say, seed_option


@click.command("simulate")
@click.argument("species_tree", type=PATH)
@click.option(
    "--coupling",
    type=float,
    required=True,
    metavar="C",
    help="Chance that an event in one family also hits another of its group, from 0 to 1.",
)
@folder_option
@click.option("--groups", default=100, show_default=True, metavar="N", help="Groups to simulate.")
@click.option("--group-size", default=2, show_default=True, metavar="N", help="Families in each.")
@click.option(
    "--height",
    default=500.0,
    show_default=True,
    metavar="MY",
    help="Age that the species tree's root is scaled to, in millions of years.",
)
@seed_option
@jobs_option
def command(**options: Any) -> None:
    """Simulate gene families that co-evolve along a species tree.

    \b
    Example:
      genefate simulate species.nwk --coupling 0.5 -o simulated
    """
    results = genefate.simulate(**options)
    metrics = results.summary["metrics"]
    files = [str(results.folder / name) for name in ("species.nwk", "gene_trees.tsv")]
    say(
        f"Simulated {metrics['families']:,} families on {metrics['species']:,} species. "
        f"Their groups are in {results.folder / 'truth.tsv'}.",
        *results.summary["notes"],
        f"Next: {shlex.join(['genefate', 'coevolution', *files, '-o', 'out'])}",
    )
