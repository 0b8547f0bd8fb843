"""Writing single files whole, and tables that a spreadsheet opens as text."""

import hashlib
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl
from xopen import xopen

from genefate.run.errors import AnyPath, InputError

# A spreadsheet would run such a cell as a formula; a leading apostrophe keeps it text.
_FORMULA = r"^('*[=+\-@\t\r].)"
_GUARDED = r"^'('*[=+\-@\t\r].)"


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def whole_file(path: AnyPath, *, inputs: Iterable[AnyPath] = ()) -> Iterator[Path]:
    """Yield a scratch path, which becomes `path` if the block ends well. Spares the `inputs`."""
    target = Path(path).resolve()
    if target.is_dir():
        raise InputError("this is a folder", "Give a file name for the output", path=path)
    if any(target == Path(source).resolve() for source in inputs):
        raise InputError("the output would replace an input", "Give another name", path=path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{uuid.uuid4().hex[:8]}.{target.name}")
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def write_tsv(path: Path, table: pl.DataFrame | Iterable[pl.DataFrame]) -> None:
    """Write a table, or its blocks of rows in turn. Unknown is an empty cell; `.gz` compresses."""
    with xopen(path, "wb", threads=0) as file:
        for number, block in enumerate([table] if isinstance(table, pl.DataFrame) else table):
            names = pl.Series(block.columns).str.replace(_FORMULA, "'$1")
            safe = block.fill_nan(None).with_columns(
                pl.col(pl.String).str.replace(_FORMULA, "'$1").replace("", None)
            )
            safe.columns = names.to_list()
            file.write(safe.write_csv(separator="\t", include_header=number == 0).encode())


def unguarded(text: pl.Expr) -> pl.Expr:
    """Undo the apostrophe that `write_tsv` put before text that looks like a formula."""
    return text.str.replace(_GUARDED, "$1")
