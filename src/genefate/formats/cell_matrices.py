"""Single-cell matrices as Matrix Market or h5ad. None is ever dense as a whole."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from genefate.formats.table import first_true
from genefate.formats.text import existing_file, open_text, plain_name, read_text
from genefate.run.errors import InputError, some
from genefate.run.parallel import blocks

VALUES_PER_BLOCK = 4_000_000
_COPY_AGAIN = "Download or copy it again"


@dataclass(frozen=True)
class CellMatrix:
    """`parts()` yields sparse matrices of genes by cells, whose sum is the whole.

    `genes` has one or more lists of names for the rows, and `annotations` words for each cell.
    """

    genes: list[list[str]]
    cells: list[str]
    parts: Callable[[], Iterable[sparse.sparray]]
    annotations: dict[str, list[str]] = field(default_factory=dict)


def is_h5ad(path: Path) -> bool:
    return path.suffix.lower() == ".h5ad"


def is_matrix_market(path: Path) -> bool:
    return path.is_dir() or plain_name(path).suffix.lower() == ".mtx"


def placed(
    values: np.ndarray, columns: np.ndarray, starts: np.ndarray, rows: slice, *shape: int
) -> sparse.csr_array:
    """Some compressed rows at their place in a matrix that is otherwise empty."""
    starts = np.pad(starts - starts[0], (rows.start, shape[0] - rows.stop), mode="edge")
    cells = (values.astype(np.float32, copy=False), columns.astype(np.int32, copy=False))
    return sparse.csr_array((*cells, starts.astype(np.int32)), shape=shape)


def read_matrix_market(path: Path) -> CellMatrix:
    """A matrix with its lists of genes and barcodes beside it, or the folder that holds them."""
    path = _beside(path, "", "matrix.mtx") if path.is_dir() else path
    prefix = plain_name(path).stem.removesuffix("matrix")
    listed = _beside(path.parent, prefix, "features.tsv", "genes.tsv", "genes.txt")
    rows = [line.split("\t") for line in read_text(listed).splitlines() if line.strip()]
    with open_text(path) as file:
        banner = file.readline().lower().split()
        if banner[:3] != ["%%matrixmarket", "matrix", "coordinate"] or banner[3:] not in (
            ["integer", "general"],
            ["real", "general"],
        ):
            remedy = "Give a general coordinate matrix of integer or real values"
            raise InputError("this is not a sparse Matrix Market file", remedy, path=path, line=1)
        lines = ((at, text) for at, text in enumerate(file, 2) if text.strip()[:1] not in "%")
        line, sizes = next(lines, (1, ""))
        if len(sizes.split()) != 3 or not "".join(sizes.split()).isdecimal():
            raise InputError("the matrix's size is missing", _COPY_AGAIN, path=path, line=line)
        height, width, count = map(int, sizes.split())
        if len(rows) not in (height, width):
            problem = (
                f"the matrix is {height:,} by {width:,}, but {listed.name} has {len(rows):,} rows"
            )
            raise InputError(problem, "Use the files of one run, without headings", path=path)
        parts = []
        while text := file.read(4 * VALUES_PER_BLOCK) + file.readline():
            entries = _entries(text, (height, width), path, line + 1)
            line, count = line + text.count("\n"), count - entries.nnz
            parts.append((entries if len(rows) == height else entries.T).tocsc())
    if count:
        problem = f"it has {abs(count):,} entries {'fewer' if count > 0 else 'more'} than it says"
        raise InputError(problem, _COPY_AGAIN, path=path)
    cells = [f"cell {at + 1}" for at in range(width if len(rows) == height else height)]
    if barcodes := next(path.parent.glob(f"{prefix}barcodes.tsv*"), None):
        named = read_text(barcodes).split()
        cells = named if len(named) == len(cells) else cells
    names = [[row[min(at, len(row) - 1)].strip() for row in rows] for at in (0, 1)]
    return CellMatrix(names, cells, lambda: parts)


def _beside(folder: Path, prefix: str, *endings: str) -> Path:
    files = sorted(file for file in folder.iterdir() if plain_name(file).name.endswith(endings))
    own = [file for file in files if plain_name(file).name in [prefix + end for end in endings]]
    if not own and len(files) != 1:
        remedy = "Keep matrix.mtx, features.tsv and barcodes.tsv together, one set to a folder"
        raise InputError(f"there is no {prefix}{endings[0]} here", remedy, path=folder)
    return (own or files)[0]


def _entries(text: str, shape: tuple[int, int], path: Path, line: int) -> sparse.coo_array:
    schema = {"row": pl.Int32, "column": pl.Int32, "value": pl.Float32}
    if "\t" in text or "  " in text:
        text = "\n".join(" ".join(row.split()) for row in text.split("\n"))
    # The first line sets the number of columns, whatever follows it.
    entries = pl.read_csv(
        f"row column value\n{text.rstrip()}".encode(),
        separator=" ",
        schema=pl.Schema(schema),
        quote_char=None,
        ignore_errors=True,
        truncate_ragged_lines=True,
    )
    inside = entries["row"].is_between(1, shape[0]) & entries["column"].is_between(1, shape[1])
    if (at := first_true(~(inside & entries["value"].is_finite()).fill_null(False))) is not None:
        problem = "this is not a row, a column and a value within the matrix"
        raise InputError(problem, _COPY_AGAIN, path=path, line=line + at)
    rows, columns, values = (column.to_numpy() for column in entries)
    return sparse.coo_array((values, (rows - 1, columns - 1)), shape=shape)


def read_h5ad(path: Path) -> CellMatrix:
    """The raw counts if the file keeps them, else X. Values stay on disk between passes."""
    with _opened(path) as file:
        key = next(key for key in ("layers/counts", "raw/X", "X") if key in file or key == "X")
        var, obs = file["raw/var" if key == "raw/X" else "var"], file["obs"]
        ids = [name for name in ("gene_ids", "gene_id") if name in var]
        genes = [_words(var[name]) for name in [*ids, var.attrs["_index"]]]
        cells = _words(obs[obs.attrs["_index"]])
        kinds = {
            name: _words(column)
            for name, column in obs.items()
            if column.attrs.get("encoding-type") == "categorical"
        }

    def parts() -> Iterator[sparse.sparray]:
        with _opened(path) as file:
            yield from _stored_parts(file[key], len(cells), len(genes[0]))

    return CellMatrix(genes, cells, parts, kinds)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import h5py

    try:
        with h5py.File(existing_file(path)) as file:
            yield file
    except (OSError, KeyError, TypeError, ValueError, IndexError) as error:
        remedy = "Copy it again, or save it with anndata 0.8 or later"
        problem = f"this is not a readable h5ad file ({error})"
        raise InputError(problem, remedy, path=path) from error


def _words(column: Any) -> list[str]:
    if column.attrs.get("encoding-type") == "categorical":
        words = [*_words(column["categories"]), ""]
        return [words[code] for code in column["codes"][:]]
    if column.attrs.get("encoding-type") == "nullable-string-array":
        return _words(column["values"])
    return [word.decode() if isinstance(word, bytes) else str(word) for word in column[:]]


def _stored_parts(stored: Any, cells: int, genes: int) -> Iterator[sparse.sparray]:
    encoding = stored.attrs.get("encoding-type")
    if encoding not in ("csr_matrix", "csc_matrix"):
        for rows in blocks(cells, max(1, VALUES_PER_BLOCK // genes)):
            part = sparse.csr_array(np.nan_to_num(stored[rows].astype(np.float32)))
            yield placed(part.data, part.indices, part.indptr, rows, cells, genes).T
        return
    starts = stored["indptr"][:]
    shape = (cells, genes) if encoding == "csr_matrix" else (genes, cells)
    for rows in blocks(shape[0], max(1, VALUES_PER_BLOCK * shape[0] // max(int(starts[-1]), 1))):
        span, own = slice(starts[rows.start], starts[rows.stop]), starts[rows.start : rows.stop + 1]
        part = placed(stored["data"][span], stored["indices"][span], own, rows, *shape)
        # SciPy trusts the indices, and a damaged file would take it out of bounds.
        part.check_format()
        yield part.T if encoding == "csr_matrix" else part


def annotation(matrix: CellMatrix, name: str, path: Path) -> list[str]:
    if name not in matrix.annotations:
        remedy = f"Choose from {some(matrix.annotations, 12) or 'a table of cell and cluster'}"
        raise InputError(f"the cells have no annotation {name!r}", remedy, path=path)
    return matrix.annotations[name]
