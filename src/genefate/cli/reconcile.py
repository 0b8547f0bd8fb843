from typing import Any

import click

import genefate
from genefate.cli.common import folder_option, jobs_option, say
from genefate.cli.trees import say_families, tree_options


@click.command("reconcile")
@tree_options
@folder_option
@click.option("--recphyloxml", is_flag=True, help="Also write one history of each family.")
@jobs_option
def command(**options: Any) -> None:
    """Place gene families' duplications, transfers and losses on a species tree.

    GENE_TREES is a folder of Newick files, a table of family and newick, or one tree a line.
    OrthoFinder's results folder can stand for both arguments.

    \b
    Example:
      genefate reconcile species.nwk gene_trees/ -o out --costs 2 3 1
    """
    results = genefate.reconcile(**options)
    say_families(results)
    say(
        f"Report: {results.report}",
        "Next: `genefate coevolution` on the same trees finds families that share events.",
    )
