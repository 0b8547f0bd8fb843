"""A table read from text or a spreadsheet. Cells stay text until a caller asks for numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from genefate.formats.text import SAVE_AS_UTF8, UNREADABLE
from genefate.run.errors import InputError, some
from genefate.run.files import unguarded

MISSING = ["", "na", "n/a", "nan", "null", "none", "#n/a", "#div/0!", "-", ".", "?", "nd"]
CELL_BREAK = "\x1f"

_CELLS_PER_BLOCK = 2_000_000
_THOUSANDS_OR_DECIMAL = r"^[+-]?[1-9]\d{0,2},\d{3}$"

Column = str | int


def name_key(name: str) -> str:
    """Column names are the same whatever their case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


@dataclass(frozen=True)
class Table:
    """Rows are kept as joined text, which costs far less memory than one string per cell.

    A column is given by its name, or by its position from 0. Without a header line the names are
    `1`, `2`, and so on. `lines` has each row's line in the file.
    """

    path: Path
    names: list[str]
    has_header: bool
    rows: pl.Series
    lines: np.ndarray
    separator = CELL_BREAK

    def __len__(self) -> int:
        return len(self.rows)

    def find(self, *names: str) -> int | None:
        """The position of the first of these names that the table has."""
        keys = [name_key(name) for name in self.names]
        for name in names:
            found = [at for at, own in enumerate(self.names) if own == name]
            found = found or [at for at, key in enumerate(keys) if key and key == name_key(name)]
            if len(found) > 1:
                raise self.error(f"{len(found)} columns are headed {name!r}", "Rename all but one")
            if found:
                return found[0]
        return None

    def require(self, *names: str) -> int:
        position = self.find(*names)
        if position is None:
            raise self.error(
                f"there is no column {names[0]!r}, only {some(self.names, 12)}",
                "Check the column's heading",
            )
        return position

    def text(self, column: Column) -> pl.Series:
        """A column without outer spaces. An empty cell is `""`; `NA` stays, as it names genes."""
        position = self._position(column)
        blocks = [cells for _, cells in self._cells([position])]
        cells = pl.concat(blocks) if blocks else pl.Series(dtype=pl.String)
        if (row := first_true(cells.str.contains(UNREADABLE, literal=True))) is not None:
            raise self.error(f"{cells[row]!r} is not UTF-8", SAVE_AS_UTF8, row)
        return pl.select(unguarded(pl.lit(cells))).to_series().alias(self.names[position])

    def numbers(self, columns: Sequence[Column], dtype: type = np.float32) -> np.ndarray:
        """Rows by columns, with NaN for unknown. Takes decimal commas, and true and false."""
        positions = [self._position(column) for column in columns]
        values: np.ndarray = np.empty((len(self), len(positions)), dtype)
        ambiguous, has_decimal_commas = None, False
        for start, cells in self._cells(positions) if positions else ():
            parsed = cells.cast(pl.Float64, strict=False)
            block = parsed.to_numpy(writable=True)
            odd = (parsed.is_null() & (cells != "")).arg_true()
            if len(odd):
                written = cells.gather(odd)
                reread, is_text = _written_numbers(written)
                block[odd.to_numpy()] = reread.to_numpy()
                if (at := first_true(is_text)) is not None:
                    remedy = "Write a number there, or leave the cell empty"
                    raise self._cell_error(
                        f"{written[at]!r} is not a number", remedy, start, odd[at], positions
                    )
                unclear = written.str.contains(_THOUSANDS_OR_DECIMAL)
                has_decimal_commas |= bool((written.str.contains(",") & ~unclear).any())
                if ambiguous is None and (at := first_true(unclear)) is not None:
                    problem = f"the comma in {written[at]} may mark thousands or decimals"
                    remedy = "Save numbers with a decimal point and no thousands separator"
                    ambiguous = self._cell_error(problem, remedy, start, odd[at], positions)
            with np.errstate(over="ignore"):
                rows = block.reshape(-1, len(positions))
                values[start : start + len(rows)] = rows
        if ambiguous is not None and not has_decimal_commas:
            raise ambiguous
        return values

    def number_columns(self) -> list[int]:
        """Positions of the columns whose known values are mostly numbers, by a sample of rows."""
        width = len(self.names)
        sample = self.take(np.arange(0, len(self), max(1, len(self) * width // _CELLS_PER_BLOCK)))
        lists = sample.rows.str.split(self.separator)
        cells = lists.list.gather(list(range(width)), null_on_oob=True).explode().fill_null("")
        numbers, is_text = _written_numbers(cells.str.strip_chars())
        counts = (
            part.to_numpy().reshape(-1, width).sum(0) for part in (numbers.is_not_null(), is_text)
        )
        return np.flatnonzero(np.greater(*counts)).tolist()

    def take(self, rows: np.ndarray) -> "Table":
        """Some of the rows, by position or by a mask."""
        kept = np.arange(len(self))[rows]
        return replace(self, rows=self.rows.gather(kept), lines=self.lines[kept])

    def error(self, problem: str, remedy: str, row: int | None = None) -> InputError:
        line = None if row is None else int(self.lines[row])
        return InputError(problem, remedy, path=self.path, line=line)

    def _position(self, column: Column) -> int:
        if isinstance(column, str):
            return self.require(column)
        if column >= len(self.names):
            raise self.error(
                f"column {column + 1} is needed, but the table has {len(self.names)}",
                "Separate its columns with tabs, commas or semicolons",
            )
        return column

    def _cells(self, positions: list[int]) -> Iterator[tuple[int, pl.Series]]:
        """Each block's first row, and its cells row by row."""
        step = max(1, _CELLS_PER_BLOCK // len(self.names))
        wanted = np.array(positions)
        for start in range(0, len(self), step):
            lists = self.rows.slice(start, step).str.split(self.separator)
            widths = lists.list.len().to_numpy().astype(np.int64)
            if (row := first_true(widths <= wanted.max())) is not None:
                raise self.error(
                    f"the row has {widths[row]} of {len(self.names)} cells",
                    "Complete it, or if the file is truncated, copy it again",
                    start + row,
                )
            cells = ((np.cumsum(widths) - widths)[:, None] + wanted).ravel()
            yield start, lists.explode().gather(cells).str.strip_chars()

    def _cell_error(
        self, problem: str, remedy: str, start: int, cell: int, positions: list[int]
    ) -> InputError:
        row, column = divmod(cell, len(positions))
        name = self.names[positions[column]]
        return self.error(f"in column {name!r}, {problem}", remedy, start + row)


def first_true(flags: pl.Series | np.ndarray) -> int | None:
    found = np.flatnonzero(np.asarray(flags))
    return int(found[0]) if len(found) else None


def _written_numbers(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Numbers as people write them, and which cells are text instead."""
    lower = cells.str.to_lowercase()
    missing = lower.is_in(MISSING)
    plain = lower.replace({"true": "1", "false": "0"}).str.replace_all("\u2212", "-")
    plain = plain.str.strip_suffix("%").str.strip_chars_end()
    numbers = plain.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return numbers.fill_nan(None), numbers.is_null() & ~missing
