"""Options and printing that the commands share. Imports nothing heavy."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path)

seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**31 - 1),
    default=0,
    show_default=True,
    metavar="N",
    help="Seed of every random choice.",
)
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Cores to use; all by default. Results do not depend on it.",
)
folder_option = click.option(
    "-o", "--output", type=PATH, required=True, metavar="DIR", help="Results folder to write."
)
file_option = click.option(
    "-o", "--output", type=PATH, required=True, metavar="FILE", help="File to write."
)


def input_option(name: str, holds: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(name, type=PATH, metavar="FILE", help=holds)


def printable(text: str) -> str:
    """Text from users' files must not steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


def say(*lines: str) -> None:
    click.echo(printable("\n".join(lines)))


def say_table(rows: Sequence[Sequence[object]]) -> None:
    say(*aligned(rows))


def aligned(rows: Sequence[Sequence[object]]) -> list[str]:
    """Rows as lines with their columns under one another."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
