"""Single-cell matrices as tables of text, made sparse a block of rows at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np
from scipy import sparse

from genefate.formats.cell_matrices import VALUES_PER_BLOCK, CellMatrix, placed
from genefate.formats.table import Table
from genefate.formats.tabular import SPREADSHEET_SUFFIXES
from genefate.formats.text import open_text, plain_name
from genefate.run.errors import InputError
from genefate.run.parallel import blocks

_LARGE_BYTES, _PACKING = 100_000_000, 20


@dataclass(frozen=True)
class CellTable:
    """Either the rows or the columns are the genes. `parts` are consecutive blocks of rows."""

    rows: list[str]
    columns: list[str]
    parts: list[sparse.csr_array]

    def matrix(self, *, genes_in_rows: bool) -> CellMatrix:
        def parts() -> Iterator[sparse.sparray]:
            start, shape = 0, (len(self.rows), len(self.columns))
            for part in self.parts:
                rows = slice(start, start := start + part.shape[0])
                whole = placed(part.data, part.indices, part.indptr, rows, *shape)
                yield whole if genes_in_rows else whole.T

        genes, cells = (self.rows, self.columns) if genes_in_rows else (self.columns, self.rows)
        return CellMatrix([genes], cells, parts)


def is_large(path: Path) -> bool:
    """Whether its text is too much to hold, as the general reader of tables does."""
    size = path.stat().st_size * (1 if plain_name(path).name == path.name else _PACKING)
    return size > _LARGE_BYTES and path.suffix.lower() not in SPREADSHEET_SUFFIXES


def from_table(table: Table) -> CellTable:
    first = next((column for column in table.number_columns() if column), None)
    if first is None:
        remedy = "Give genes in rows and cells in columns, or the other way round"
        raise table.error("there is no column of numbers after the names", remedy)
    columns = range(first, len(table.names))
    parts = [
        _sparse(table.take(np.arange(rows.start, rows.stop)).numbers(columns))
        for rows in blocks(len(table), max(1, VALUES_PER_BLOCK // len(columns)))
    ]
    names = table.names[first:] if table.has_header else _numbered(len(columns))
    return CellTable(table.text(0).to_list(), names, parts)


def read_large_table(path: Path) -> CellTable:
    """As programs write them: perhaps a row of headings, then a name and numbers in each row."""
    with open_text(path) as file:
        lines = (
            (at, text.rstrip()) for at, text in enumerate(file, 1) if text.strip()[:1] not in "#"
        )
        head = list(islice(lines, 2))
        if len(head) < 2:
            raise InputError("the table has no rows", "Check that it is the right file", path=path)
        separator = max("\t,; ", key=head[1][1].count)
        width, headings = head[1][1].count(separator), head[0][1].split(separator)
        try:
            has_header = len(headings) == width or not headings[0].strip('"')
            np.array(headings[1:], np.float32)
        except ValueError:
            has_header = True
        body = chain(head[has_header:], lines)
        names, parts = [], []
        while rows := list(islice(body, max(1, VALUES_PER_BLOCK // max(width, 1)))):
            names += [text[: text.find(separator)].strip('"') for _, text in rows]
            parts.append(_sparse(_numbers(rows, separator, width, path)))
    columns = [name.strip('"') for name in headings[-width:]] if has_header else _numbered(width)
    return CellTable(names, columns, parts)


def _numbers(rows: list[tuple[int, str]], separator: str, width: int, path: Path) -> np.ndarray:
    try:
        cells = [text.partition(separator)[2] or "none" for _, text in rows]
        return np.loadtxt(cells, np.float32, delimiter=separator).reshape(len(rows), width)
    except ValueError as error:
        for row in rows if len(rows) > 1 else ():
            _numbers([row], separator, width, path)
        remedy = "Correct it, or if the file is truncated, copy it again"
        problem = f"the row is not a name and {width:,} numbers"
        raise InputError(problem, remedy, path=path, line=rows[0][0]) from error


def _sparse(values: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array(np.nan_to_num(values, copy=False, posinf=0))


def _numbered(count: int) -> list[str]:
    return [f"cell {at + 1}" for at in range(count)]
