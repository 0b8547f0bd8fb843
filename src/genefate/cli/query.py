import shutil
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import click

import genefate
from genefate.cli.common import PATH, aligned, say

if TYPE_CHECKING:
    import polars as pl


@click.command("query")
@click.argument("gene")
@click.argument("folder", type=PATH, required=False, metavar="[DIR]")
@click.option(
    "--top", type=click.IntRange(min=1), default=10, show_default=True, help="Rows to print."
)
def command(gene: str, folder: Path | None, top: int) -> None:
    """Print one gene's answers and their reasons.

    GENE is an id or symbol, a family for co-evolution, or a file of them. DIR is a results
    folder; without it, the ready answers for Arabidopsis are used.

    \b
    Examples:
      genefate query AT1G01610
      genefate query AT1G01610 out
    """
    is_file = Path(gene).is_file()
    for number, answer in enumerate(genefate.query_many(gene if is_file else [gene], folder)):
        say(*[""] * bool(number), answer.title, "", *map(_wrapped, answer.paragraphs))
        for title, table in answer.tables.items():
            shown = f", the first {top} of {table.height:,}" if table.height > top else ""
            say("", f"{title}{shown}:")
            _say_rows(table.head(top))


def _say_rows(table: "pl.DataFrame") -> None:
    """Reasons are too long for a column, so they go under their row."""
    short = table.drop("reasons", strict=False)
    heading, *lines = aligned(
        [short.columns, *([_cell(value) for value in row] for row in short.iter_rows())]
    )
    say(heading)
    for line, row in zip(lines, table.iter_rows(named=True), strict=True):
        say(line, *([_wrapped(row["reasons"], "    ")] if row.get("reasons") else []))


def _cell(value: object) -> str:
    return "" if value is None else f"{value:.3g}" if isinstance(value, float) else str(value)


def _wrapped(text: str, indent: str = "") -> str:
    if not sys.stdout.isatty():
        return indent + text
    width = min(shutil.get_terminal_size((100, 24)).columns, 120)
    return textwrap.fill(
        text, width, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )
