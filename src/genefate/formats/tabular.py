"""Reading TSV, CSV, space-separated text and spreadsheets into a `Table`."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, takewhile, tee
from pathlib import Path

import numpy as np
import polars as pl

from genefate.formats import table_layout as layout
from genefate.formats.table import CELL_BREAK, Table, first_true
from genefate.formats.text import existing_file, open_text
from genefate.run.errors import AnyPath, InputError, some

SPREADSHEET_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}

_SAMPLE_ROWS = 60
_CHARACTERS_PER_BLOCK = 20_000_000
# An empty row, Excel's hint at the separator, or a comment that is not a spreadsheet's error.
_NOT_A_ROW = re.compile(r'[\s,;"]*$|"?sep=."?\s*$|"?#(?!N/A|REF!|NAME\?)|!')
_STRAY_QUOTES = re.compile(r'(^|\t)"[^"\t]*"[^"\t]')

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
        return _assemble(path, _sheet_lines(path, sheet, expected), CELL_BREAK, expected, header)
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
    lines, comments, first_lines = _look_ahead(lines)
    if not first_lines:
        raise InputError("the table is empty", "Check that it is the right file", path=path)
    separator = separator or layout.choose_separator(first_lines)
    records = _records(path, lines, separator)
    sample = list(islice(records, _SAMPLE_ROWS))
    rows = [record.split(CELL_BREAK) for _, record in sample]
    commented = [layout.split_line(comment.lstrip("#! "), separator) for comment in comments]
    names, start = layout.find_header(rows, commented, expected, header)
    numbers, series = _collect(chain(sample[start:], records))
    numbered = [str(number + 1) for number in range(max(map(len, rows[start:]), default=0))]
    table = _checked(Table(path, names or numbered, names is not None, series, numbers))
    return table if separator == layout.WHITESPACE else _padded(table)


def _look_ahead(lines: NumberedLines) -> tuple[NumberedLines, list[str], list[str]]:
    """The same lines, the comments above the table, and its first rows."""
    lines, top, ahead = tee(lines, 3)
    above = takewhile(_NOT_A_ROW.match, (line for _, line in top))
    rows = (line for _, line in ahead if not _NOT_A_ROW.match(line))
    return lines, [line for line in above if line[:1] == "#"], list(islice(rows, _SAMPLE_ROWS))


def _records(path: Path, lines: NumberedLines, separator: str) -> NumberedLines:
    """Each row with `CELL_BREAK` between its cells."""
    for number, line in lines:
        if _NOT_A_ROW.match(line):
            continue
        # Tab-separated exports leave quotes unescaped, so there only whole quoted cells count.
        stray = separator == "\t" and '"' in line and _STRAY_QUOTES.search(line)
        if '"' in line and separator != CELL_BREAK and not stray:
            yield number, CELL_BREAK.join(_quoted_cells(path, number, line, lines, separator))
        elif separator == layout.WHITESPACE:
            yield number, CELL_BREAK.join(line.split())
        else:
            yield number, line.replace(separator, CELL_BREAK)


def _quoted_cells(
    path: Path, number: int, line: str, later: NumberedLines, separator: str
) -> list[str]:
    """A quoted cell may run on over `later` lines."""

    def text() -> Iterator[str]:
        yield f"{line.strip() if separator == layout.WHITESPACE else line}\n"
        for _, more in later:
            yield f"{more}\n"
        raise csv.Error

    try:
        return next(csv.reader(text(), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        problem = "a quotation mark is never closed"
        raise InputError(problem, "Close or remove it", path=path, line=number) from error


def _collect(records: Iterable[tuple[int, str]]) -> tuple[np.ndarray, pl.Series]:
    numbers, blocks, block, size = [], [], [], 0
    for number, row in records:
        numbers.append(number)
        block.append(row)
        size += len(row)
        if size > _CHARACTERS_PER_BLOCK:
            blocks.append(pl.Series(block))
            block, size = [], 0
    blocks.append(pl.Series(block, dtype=pl.String))
    return np.array(numbers, np.int64), pl.concat(blocks, rechunk=False)


def _checked(table: Table) -> Table:
    """Drop footnotes, repeated headers and unused columns, and refuse rows that are too wide."""
    if not len(table):
        raise table.error("the table has headings and no rows", "Check that it is the right file")
    trimmed = table.rows.str.strip_chars_end(f"{CELL_BREAK} ")
    widths = trimmed.str.count_matches(CELL_BREAK, literal=True).to_numpy() + 1
    headings = layout.filled(table.names) if table.has_header else []
    kept = (trimmed != CELL_BREAK.join(headings)).to_numpy(writable=True)
    end = len(table)
    while len(table.names) > 1 and end > 1 and widths[end - 1] == 1 and " " in trimmed[end - 1]:
        end -= 1
    kept[end:] = False
    if (row := first_true(kept & (widths > len(table.names)))) is not None:
        raise table.error(
            f"the row has {widths[row]} cells, but the table has {len(table.names)} columns",
            "Put quotes around a cell that holds the separator, or add the missing heading",
            row,
        )
    if table.has_header:
        table = replace(table, names=table.names[: max(widths[kept].max(initial=0), len(headings))])
    return table if kept.all() else table.take(kept)


def _padded(table: Table) -> Table:
    """People who type a table leave off its empty last cells. A lone short row was cut, though."""
    lacking = (
        len(table.names) - 1 - table.rows.str.count_matches(CELL_BREAK, literal=True).cast(int)
    )
    if (lacking > 0).sum() < 2:
        return table
    padding = {count: CELL_BREAK * count for count in lacking.unique()}
    return replace(table, rows=table.rows + lacking.replace_strict(padding))


def _sheet_lines(path: Path, sheet: str | int | None, expected: Collection[str]) -> NumberedLines:
    import fastexcel

    try:
        book = fastexcel.read_excel(path)
        names = book.sheet_names
        if sheet is not None and sheet not in [*names, *range(1, len(names) + 1)]:
            remedy = f"Choose from {some(names, 12)}"
            raise InputError(f"there is no sheet {sheet!r}", remedy, path=path)
        wanted = names if sheet is None else [names[sheet - 1] if isinstance(sheet, int) else sheet]
        loaded = (
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in wanted
        )
        sheets = {
            one.name: _rows(one.to_polars()) for one in loaded if sheet or one.visible == "visible"
        }
    except fastexcel.FastExcelError as error:
        remedy = "Save it again as .xlsx, or as text with the ending .tsv"
        raise InputError("this is not a readable spreadsheet", remedy, path=path) from error
    if len(alike := layout.best_sheets(sheets, expected)) > 1:
        problem = f"the sheets {some(alike)} have the same columns"
        raise InputError(problem, "Put the rows that are wanted on one sheet, alone", path=path)
    return enumerate(map(CELL_BREAK.join, sheets[alike[0]] if alike else []), 1)


def _rows(frame: pl.DataFrame) -> list[tuple[str, ...]]:
    return list(zip(*(column.fill_null("") for column in frame if column.count()), strict=True))
