"""Finding a table's separator and header in files as people save them."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Sequence

from genefate.formats.table import MISSING, name_key

WHITESPACE = " "

_NUMBER = re.compile(r"[+\-\u2212]?(\d[\d,]*\.?\d*|\.\d+)([eE][+-]?\d+)?|[+-]?inf", re.IGNORECASE)
_ACCESSION = re.compile(r"\d{3}")
_HEADING = re.compile(
    r"((gene|locus|protein|transcript|node|orf|family|dup|feature)(id|name|symbol)?[ab12]?"
    r"|id|name|symbol|alias|source|target|from|to|query|subject|label|class|domain|go)s?"
)

Row = Sequence[str]


def split_line(line: str, separator: str) -> list[str]:
    if '"' not in line:
        return line.split() if separator == WHITESPACE else line.split(separator)
    text = line.strip() if separator == WHITESPACE else line
    return next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])


def choose_separator(lines: Sequence[str]) -> str:
    """The first separator that splits the lines evenly, or else the one that comes closest."""
    evenness = {}
    for separator in ("\t", ";", ",", "|", WHITESPACE):
        widths = Counter(len(split_line(line, separator)) for line in lines)
        split = {width: count for width, count in widths.items() if width > 1}
        share = sum(split.values()) / len(lines)
        # Tabs are never part of a cell, however ragged the rows are.
        if separator == "\t" and share >= 0.5:
            return separator
        # Bars are common inside ids, so they must split the first line too.
        if share >= 0.5 and (separator != "|" or "|" in lines[0]):
            evenness[separator] = max(split.values()) - (separator == WHITESPACE) * len(lines) / 2
    return max(evenness, key=evenness.__getitem__, default="\t")


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width))


def named_header(rows: Sequence[Row], expected: Collection[str]) -> int | None:
    """The row with most of the expected column names, if any has one."""
    keys = set(map(name_key, expected))
    matches = [len(keys.intersection(map(name_key, row))) for row in rows] if keys else [0]
    return matches.index(max(matches)) if max(matches) else None


def count_title_rows(rows: Sequence[Row]) -> int:
    """How many rows stand above the table: those much narrower than it, or not its last heading."""
    width = usual_width([filled(row) for row in rows[len(rows) // 2 :]])
    start = 0
    while start < len(rows) - 1 and _is_title(rows[start], rows[start + 1 :], width):
        start += 1
    return start


def is_header(row: Row, body: Sequence[Row]) -> bool:
    """Whether a row differs from those below it as headings differ from values."""
    if not row[0].strip() and all(other[0].strip() for other in body):
        return True
    for position, cell in enumerate(cell.strip() for cell in row[:50]):
        below = [other[position].strip() for other in body if position < len(other)]
        below = [value for value in below if value.lower() not in MISSING]
        if _HEADING.fullmatch(name_key(cell)):
            if not any(_HEADING.fullmatch(name_key(value)) for value in below):
                return True
        elif below and cell.lower() not in MISSING:
            for holds in (_NUMBER.fullmatch, _ACCESSION.search):
                if not holds(cell) and not _NUMBER.fullmatch(cell) and all(map(holds, below)):
                    return True
    return False


def filled(row: Row) -> Row:
    """A row without the empty cells at its end."""
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return row[:end]


def _is_title(row: Row, below: Sequence[Row], width: int) -> bool:
    cells = filled(row)
    if len(cells) == 1 and width > 1:
        return True
    # Only one of two rows of headings is the header, and it is the lower.
    return (
        len(below) > 1
        and is_header(below[0], below[1:])
        and any(
            _HEADING.fullmatch(name_key(cell)) or not cell.strip() for cell in filled(below[0])[:3]
        )
    )
