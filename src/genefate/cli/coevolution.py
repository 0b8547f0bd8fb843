import shlex
from typing import Any

import click

import genefate
from genefate.cli.common import PATH, folder_option, jobs_option, say, say_table, seed_option
from genefate.cli.trees import say_families, tree_options


@click.command("coevolution")
@tree_options
@folder_option
@click.option(
    "--events",
    type=PATH,
    metavar="FILE",
    help="Table of family, branch, type and weight, in place of gene trees.",
)
@click.option(
    "--groups", type=PATH, metavar="FILE", help="Table of family and group: sets to test as wholes."
)
@click.option(
    "--null",
    type=click.Choice(["background", "branch-length"], case_sensitive=False),
    default="background",
    show_default=True,
    help="Where chance puts events. branch-length is the test of Chan and others (2013).",
)
@click.option(
    "--keep",
    type=int,
    default=100_000,
    show_default=True,
    metavar="N",
    help="Pairs to write by score, and as many by p-value, besides each family's ten best.",
)
@seed_option
@jobs_option
def command(**options: Any) -> None:
    """Find gene families that are duplicated, transferred and lost together.

    GENE_TREES is a folder of Newick files, a table of family and newick, or one tree a line.
    OrthoFinder's results folder can stand for both arguments.

    \b
    Example:
      genefate coevolution species.nwk gene_trees/ -o out
    """
    results = genefate.find_coevolution(**options)
    metrics, best = results.summary["metrics"], results.table("pairs").head(5)
    say_families(results)
    say(
        f"{metrics['discoveries']:,} of {metrics['pairs']:,} pairs co-evolve at a false discovery "
        f"rate of 5%, in {metrics['modules']:,} modules. "
        f"{metrics['share_below_0.05']:.1%} of all pairs reach p < 0.05.",
        "",
    )
    rows = [[a, b, *(f"{value:.3g}" for value in values)] for a, b, *values in best.rows()]
    say_table([best.columns, *rows])
    query = shlex.join(["genefate", "query", best["family_a"][0], str(results.folder)])
    say("", f"Report: {results.report}", f"Next: {query}")
