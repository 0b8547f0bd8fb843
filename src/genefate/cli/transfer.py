"""The options and closing summary that the studies share for borrowing from another species."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from genefate.cli.common import PATH, say

if TYPE_CHECKING:
    from genefate import Results


def transfer_options(command: Callable[..., Any]) -> Callable[..., Any]:
    manifest = click.option(
        "--from",
        "from_manifest",
        type=PATH,
        metavar="OTHER.toml",
        help="Another species to borrow from. Labels of your own are then optional.",
    )
    labels = click.option("--from-labels", type=PATH, metavar="FILE", help="That species' labels.")
    starter = click.option(
        "--starter/--no-starter",
        default=None,
        help="Start from the shipped model; the default with no labels, or under 150.",
    )
    return manifest(labels(starter(command)))


def say_transfer(results: "Results", rows: str, positive: str, *more: str) -> None:
    """The closing summary of a study, which may have borrowed, with `more` lines of its own."""
    from genefate.report.starters import starter_summary
    from genefate.report.study import study_summary
    from genefate.report.transfer import transfer_summary

    if "transfer" in results.summary:
        say(*transfer_summary(results, rows, positive))
    if "starter" in results.summary:
        say(*starter_summary(results, rows, positive))
    elif "metrics" in results.summary:
        say(*study_summary(results, rows, positive))
    say(*more, f"Report: {results.report}", f"Next: genefate query GENE {results.folder}")
