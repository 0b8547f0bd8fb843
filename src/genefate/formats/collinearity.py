"""MCScanX's `.collinearity` files."""

import re
from itertools import islice

import polars as pl

from genefate.formats.text import open_text
from genefate.run.errors import AnyPath, InputError

_BLOCK = re.compile(r'"?#+ ?Alignment\b.*\bN=(\d+)')
_ANCHOR = re.compile(r"\s*\d+-\s*\d+:\s+(\S+)\s+(\S+)\s+\S")


def is_collinearity(path: AnyPath) -> bool:
    with open_text(path) as file:
        return any(_BLOCK.match(line) for line in islice(file, 30))


def read_collinearity(path: AnyPath) -> pl.DataFrame:
    """`block, first, second`: each anchor's two genes, and its block's number from 1."""
    rows, block, missing, number = [], 0, 0, 0
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            if heading := _BLOCK.match(line):
                block, missing = block + 1, int(heading[1])
            elif block and (anchor := _ANCHOR.match(line)):
                rows.append((block, *anchor.groups()))
                missing -= 1
            elif line.strip() and not line.startswith("#"):
                problem = "this is neither a block's heading nor one of its pairs"
                remedy = "Give the whole .collinearity file, as MCScanX wrote it"
                raise InputError(problem, remedy, path=path, line=number)
    if missing > 0:
        problem = f"the last block lacks {missing} of its pairs, so the file looks truncated"
        raise InputError(problem, "Copy it again", path=path, line=number)
    if not rows:
        remedy = "MCScanX finds none when the ids of its two inputs differ; leave the file out"
        raise InputError("there are no blocks in this", remedy, path=path)
    return pl.DataFrame(rows, ["block", "first", "second"], orient="row")
