"""Reading TSV, CSV, space-separated text and spreadsheets into a `Table`."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
import polars as pl

from genefate.formats import table_layout as layout
from genefate.formats.table import Table, first_true
from genefate.formats.text import existing_file, open_text
from genefate.run.errors import AnyPath, InputError, some

SPREADSHEET_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}

_SAMPLE_ROWS = 60
_CHARACTERS_PER_BLOCK = 20_000_000
_CELL_BREAK = "\x1f"
_EMPTY_OR_HINT = re.compile(r'[\s,;"]*$|"?sep=."?\s*$')

NumberedLines = Iterator[tuple[int, str]]


def read_table(
    path: AnyPath,
    *,
    expected: Collection[str] = (),
    header: bool | None = None,
    sheet: str | int | None = None,
) -> Table:
    """Read a table, passing over titles, comments, empty rows and footnotes.

    The header is the row that holds `expected` names. Failing that, the first row is a header
    if it looks like one, unless `header` says. `sheet` is a name, or a number from 1.
    """
    path = existing_file(path)
    if path.suffix.lower() in SPREADSHEET_SUFFIXES:
        return _assemble(path, _sheet_lines(path, sheet), _CELL_BREAK, expected, header)
    with open_text(path) as file:
        lines = ((number, line.rstrip("\n")) for number, line in enumerate(file, 1))
        return _assemble(path, lines, None, expected, header)


def _assemble(
    path: Path,
    lines: NumberedLines,
    separator: str | None,
    expected: Collection[str],
    header: bool | None,
) -> Table:
    sample, comments = _sample(lines)
    if not sample:
        raise InputError("the table is empty", "Check that it is the right file", path=path)
    separator = separator or layout.choose_separator([line for _, line in sample])
    parsed = list(_records(path, iter(sample), separator, lines))
    rows = [cells for _, cells in parsed]
    named = None if header is False else layout.named_header(rows, expected)
    start = layout.count_title_rows(rows) if named is None else named
    names: list[str] | None = None
    if named is not None or (header is None and layout.is_header(rows[start], rows[start + 1 :])):
        names, start = rows[start], start + 1
    elif header is not False:
        names = _commented_header(comments, separator, rows[start:])
        if names is None and header:
            names, start = rows[start], start + 1
    width = max((len(layout.filled(row)) for row in rows[start:]), default=0)
    has_header = names is not None
    if names is None:
        width = max(width, layout.usual_width(rows[start:]))
        names = [str(number + 1) for number in range(width)]
    else:
        names = _fitted_names(names, rows[start:])
    body = (line for line in lines if not _is_comment(line[1]))
    records = chain(
        ((number, _CELL_BREAK.join(cells)) for number, cells in parsed[start:]),
        _joined_records(path, body, separator),
    )
    numbers, series = _collect(records)
    return _checked(Table(path, names, has_header, series, _CELL_BREAK, numbers))


def _sample(lines: NumberedLines) -> tuple[list[tuple[int, str]], list[str]]:
    """The first rows, and the comments above them."""
    comments: list[str] = []
    for number, line in lines:
        if _is_comment(line):
            comments.append(line)
        elif not _EMPTY_OR_HINT.match(line):
            rows = (
                row for row in lines if not (_is_comment(row[1]) or _EMPTY_OR_HINT.match(row[1]))
            )
            return [(number, line), *islice(rows, _SAMPLE_ROWS)], comments
    return [], comments


def _is_comment(line: str) -> bool:
    return line.startswith(("#", "!", '"#')) and not line.startswith(("#N/A", "#REF", "#NAME"))


def _commented_header(
    comments: list[str], separator: str, body: list[list[str]]
) -> list[str] | None:
    for comment in reversed(comments):
        names = layout.split_line(comment.lstrip("#! "), separator)
        if len(layout.filled(names)) >= max(2, layout.usual_width(body)):
            is_prose = separator == layout.WHITESPACE and len(names) != layout.usual_width(body)
            return None if is_prose else names
    return None


def _fitted_names(names: list[str], body: list[list[str]]) -> list[str]:
    names = [name.strip() for name in names]
    width = layout.usual_width([layout.filled(row) for row in body]) if body else 0
    words = " ".join(names).split()
    if len(names) < width - 1 and len(words) == width:
        return words
    # R leaves out the heading of its row names.
    if len(names) == width - 1 and all(len(row) >= width for row in body[:-1]):
        return ["", *names]
    return list(layout.filled(names)) if len(layout.filled(names)) >= width else names


def _records(
    path: Path, lines: NumberedLines, separator: str, later: NumberedLines
) -> Iterator[tuple[int, list[str]]]:
    """Rows as cells. A quoted cell may run on over further lines, the `later` ones too."""
    for number, line in lines:
        # Tab-separated exports leave quotes unescaped, so there only whole quoted cells count.
        if '"' not in line or separator == _CELL_BREAK:
            yield number, line.split() if separator == layout.WHITESPACE else line.split(separator)
            continue
        if separator == "\t" and re.search(r'(^|\t)"[^"\t]*"[^"\t]', line):
            yield number, line.split(separator)
            continue
        first = line.strip() if separator == layout.WHITESPACE else line
        text = (f"{part}\n" for part in chain([first], (part for _, part in chain(lines, later))))
        try:
            cells = next(csv.reader(text, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            cells = None
        if cells is None or (cells[-1].endswith("\n") and next(text, None) is None):
            problem = "a quotation mark is never closed"
            raise InputError(problem, "Close or remove it", path=path, line=number)
        yield number, cells


def _joined_records(path: Path, lines: NumberedLines, separator: str) -> NumberedLines:
    for number, line in lines:
        if '"' in line or separator == layout.WHITESPACE:
            _, cells = next(_records(path, iter([(number, line)]), separator, lines))
            yield number, _CELL_BREAK.join(cells)
        else:
            yield number, line.replace(separator, _CELL_BREAK)


def _collect(records: Iterable[tuple[int, str]]) -> tuple[np.ndarray, pl.Series]:
    numbers, blocks, block, size = [], [], [], 0
    for number, row in records:
        if row and not row.isspace():
            numbers.append(number)
            block.append(row)
            size += len(row)
        if size > _CHARACTERS_PER_BLOCK:
            blocks.append(pl.Series(block))
            block, size = [], 0
    blocks.append(pl.Series(block, dtype=pl.String))
    return np.array(numbers, np.int64), pl.concat(blocks, rechunk=False)


def _checked(table: Table) -> Table:
    """Drop footnotes and repeated headers, and refuse rows that are wider than the table."""
    if not len(table):
        raise table.error("the table has headings and no rows", "Check that it is the right file")
    trimmed = table.rows.str.strip_chars_end(f"{_CELL_BREAK} ")
    widths = trimmed.str.count_matches(_CELL_BREAK, literal=True).to_numpy() + 1
    kept = (trimmed != _CELL_BREAK.join(table.names)).to_numpy(writable=True)
    if len(table.names) > 1:
        end = len(table)
        while end > 1 and widths[end - 1] == 1 and " " in trimmed[end - 1].strip():
            end -= 1
        kept[end:] = False
    if (row := first_true(kept & (widths > len(table.names)))) is not None:
        raise table.error(
            f"the row has {widths[row]} cells, but the table has {len(table.names)} columns",
            "Put quotes around a cell that holds the separator, or add the missing heading",
            row,
        )
    return table if kept.all() else table.take(kept)


def _sheet_lines(path: Path, sheet: str | int | None) -> NumberedLines:
    import fastexcel

    try:
        book = fastexcel.read_excel(path)
        names = book.sheet_names
        if sheet is not None and sheet not in [*names, *range(1, len(names) + 1)]:
            remedy = f"Choose from {some(names, 12)}"
            raise InputError(f"there is no sheet {sheet!r}", remedy, path=path)
        wanted = names if sheet is None else [names[sheet - 1] if isinstance(sheet, int) else sheet]
        sheets = (
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in wanted
        )
        # Without a choice, the first sheet that holds more than a note.
        loaded = [next((one for one in sheets if one.height > 1 and one.width > 1), None)]
        frame = (
            loaded[0] or book.load_sheet(wanted[0], header_row=None, dtypes="string")
        ).to_polars()
    except fastexcel.FastExcelError as error:
        remedy = "Save it again as .xlsx, or as text with the ending .tsv"
        raise InputError("this is not a readable spreadsheet", remedy, path=path) from error
    used = [column.fill_null("") for column in frame if column.null_count() < frame.height]
    for number, cells in enumerate(zip(*used, strict=True), 1):
        if any(cell.strip() for cell in cells):
            yield number, _CELL_BREAK.join(cells)
