"""What the commands that read gene trees share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from genefate.cli.common import PATH, say

if TYPE_CHECKING:
    from genefate import Results

_SKIPPED_SHOWN = 3


def tree_options(function: Callable[..., Any]) -> Callable[..., Any]:
    decorators = [
        click.argument("species_tree", type=PATH),
        click.argument("gene_trees", type=PATH, required=False),
        click.option(
            "--costs",
            type=float,
            nargs=3,
            default=(1, 1, 1),
            metavar="D T L",
            help="Costs of a duplication, a transfer and a loss.  [default: 1 1 1]",
        ),
        click.option(
            "--rooting",
            type=click.Choice(["auto", "keep", "search"], case_sensitive=False),
            default="auto",
            show_default=True,
            help="Take every cheapest rooting of: unrooted gene trees, none, or all.",
        ),
        click.option(
            "--species-map",
            type=PATH,
            metavar="FILE",
            help="Table of gene and species, if leaf names do not begin or end with the species.",
        ),
    ]
    for decorator in reversed(decorators):
        function = decorator(function)
    return function


def say_families(results: "Results") -> None:
    metrics = results.summary["metrics"]
    say(
        f"{metrics['families']:,} families on {metrics['species']:,} species: "
        f"{metrics['duplications']:,.0f} duplications, {metrics['transfers']:,.0f} transfers and "
        f"{metrics['losses']:,.0f} losses.",
        *results.summary["notes"],
    )
    if metrics["skipped"]:
        say(f"{metrics['skipped']:,} could not be used ({results.folder / 'skipped.tsv'}):")
        for _, file, line, problem, remedy in results.table("skipped").head(_SKIPPED_SHOWN).rows():
            say(f"  {file}{f', line {line}' if line else ''}: {problem}. {remedy}.")
