"""Finding a table's separator and header in files as people save them."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from genefate.formats.table import MISSING, name_key

WHITESPACE = " "

_SHEET_ROWS = 60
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
        # Tabs are seldom part of a cell, so they win however ragged the rows are.
        if separator == "\t" and share > 0.5:
            return separator
        # Bars are common inside ids, so they must split the first line too.
        if share >= 0.5 and (separator != "|" or "|" in lines[0]):
            evenness[separator] = max(split.values()) - (separator == WHITESPACE) * len(lines) / 2
    return max(evenness, key=evenness.__getitem__, default="\t")


def find_header(
    rows: Sequence[Row], comments: Sequence[Row], expected: Collection[str], header: bool | None
) -> tuple[list[str] | None, int]:
    """From a table's first rows and the comments above them: its headings, and its first row."""
    named = None if header is False else _named_header(rows, expected)
    start = _count_titles(rows) if named is None else named
    top, below = rows[start], rows[start + 1 :]
    if named is not None or (header is None and _is_header(top, below)):
        return _fitted(top, below), start + 1
    if header is not False:
        width = Counter(map(len, rows[start:])).most_common(1)[0][0]
        for comment in reversed(comments):
            if 2 <= width <= len(filled(comment)) <= width + 1:
                return _fitted(comment, rows[start:]), start
    return (_fitted(top, below), start + 1) if header else (None, start)


def best_sheets(sheets: Mapping[str, Sequence[Row]], expected: Collection[str]) -> list[str]:
    """The first sheet with most expected headings, or else with more than a note, and its twins."""
    keys, merits, headings = set(map(name_key, expected)), {}, {}
    for name, all_rows in sheets.items():
        if rows := [row for row in all_rows[:_SHEET_ROWS] if filled(row)]:
            headings[name] = list(map(name_key, find_header(rows, [], expected, None)[0] or []))
            merits[name] = (
                len(keys.intersection(headings[name])),
                min(len(rows), 3),
                len(rows[0]) > 1,
            )
    if not merits:
        return []
    best = max(merits, key=merits.__getitem__)
    return [name for name in merits if name == best or headings[name] == headings[best] != []]


def filled(row: Row) -> Row:
    """A row without the empty cells at its end."""
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return row[:end]


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(filled(row)) for row in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _named_header(rows: Sequence[Row], expected: Collection[str]) -> int | None:
    """The row with most of the expected names, unless it stands among the values."""
    keys = set(map(name_key, expected))
    matches = [len(keys.intersection(map(name_key, row[:50]))) for row in rows] if keys else [0]
    best = matches.index(max(matches))
    as_wide = sum(len(filled(row)) >= len(filled(rows[best])) for row in rows[:best])
    return best if matches[best] > (as_wide > 1) else None


def _count_titles(rows: Sequence[Row]) -> int:
    """How many rows stand above the table: single cells, or words above its headings."""
    width = _usual_width(rows[len(rows) // 2 :])
    for start, row in enumerate(rows[:-1]):
        cells, following, below = filled(row), rows[start + 1], rows[start + 2 :]
        is_heading = any(_HEADING.fullmatch(name_key(cell)) for cell in following[:3])
        is_words = is_heading and not any(map(_NUMBER.fullmatch, cells))
        above_headings = is_words or len(cells) < len(filled(following))
        if not (
            len(cells) == 1 < width or (above_headings and below and _is_header(following, below))
        ):
            return start
    return len(rows) - 1


def _is_header(row: Row, body: Sequence[Row]) -> bool:
    """Whether a row differs from those below it as headings differ from values."""
    body = [other for other in body if other != row]
    if not row[0].strip() and all(other[0].strip() for other in body):
        return True
    for position, cell in enumerate(cell.strip() for cell in row[:50]):
        below = [other[position].strip() for other in body if position < len(other)]
        below = [value for value in below if value.lower() not in MISSING]
        if _HEADING.fullmatch(name_key(cell)):
            # gene1 heads a column, unless gene2 and gene3 follow it.
            stems = {name_key(value).rstrip("0123456789") for value in below}
            if cell not in below and not (cell[-1].isdigit() and name_key(cell)[:-1] in stems):
                return True
        elif below and cell.lower() not in MISSING and not _NUMBER.fullmatch(cell):
            for holds in (_NUMBER.fullmatch, _ACCESSION.search):
                if not holds(cell) and all(map(holds, below)):
                    return True
    return False


def _fitted(headings: Row, body: Sequence[Row]) -> list[str]:
    names, width = [name.strip() for name in headings], _usual_width(body)
    words = " ".join(names).split()
    if len(names) < width - 1 and len(words) == width:
        return words
    # R leaves out the heading of its row names.
    is_headed = bool(names and _HEADING.fullmatch(name_key(names[0])))
    if len(names) == width - 1 and not is_headed and all(len(row) >= width for row in body[:-1]):
        return ["", *names]
    return names
