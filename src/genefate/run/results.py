"""The results folder: written whole or not at all, and reopened by `Results`."""

import json
import math
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import polars as pl

from genefate.run.errors import AnyPath, InputError
from genefate.run.files import checksum, unguarded, write_tsv

FORMAT_VERSION = 1
SUMMARY = "summary.json"
REPORT = "report.html"

_COLUMN_TYPES: dict[str, Any] = {
    "text": pl.String,
    "integer": pl.Int64,
    "number": pl.Float64,
    "boolean": pl.Boolean,
}


class Results:
    """A results folder. `summary` holds its inputs, options and metrics."""

    def __init__(self, folder: AnyPath, summary: dict[str, Any]) -> None:
        self.folder = Path(folder)
        self.summary = summary

    @staticmethod
    def open(folder: AnyPath) -> "Results":
        """Reopen a folder that any genefate command wrote."""
        summary = _read_summary(Path(folder))
        if summary is None:
            raise InputError(
                f"this is not a results folder, or its {SUMMARY} is damaged",
                "Give the folder that a genefate command wrote with -o",
                path=folder,
            )
        if summary["format_version"] > FORMAT_VERSION:
            raise InputError("a newer genefate wrote this", "Upgrade genefate", path=folder)
        return Results(folder, summary)

    @property
    def report(self) -> Path:
        return self.folder / REPORT

    @property
    def predictions(self) -> pl.DataFrame:
        return self.table("predictions")

    @property
    def tables(self) -> list[str]:
        """The names that `table` accepts."""
        return list(self.summary["tables"])

    def table(self, name: str, where: pl.Expr | None = None) -> pl.DataFrame:
        """A table by its name without `.tsv`, such as `heldout`; only rows `where`, if given."""
        if name not in self.tables:
            remedy = f"Choose from {', '.join(self.tables)}"
            raise InputError(f"there is no table {name!r}", remedy, path=self.folder)
        path = self.folder / f"{name}.tsv"
        schema = {key: _COLUMN_TYPES[kind] for key, kind in self.summary["tables"][name].items()}
        try:
            with path.open("rb") as file:
                table = pl.read_csv(
                    file, separator="\t", schema_overrides=schema, infer_schema=False
                )
            table = table.with_columns(unguarded(pl.col(pl.String)))
            return table if where is None else table.filter(where)
        except (OSError, pl.exceptions.PolarsError) as error:
            remedy = "Run the command that wrote it again"
            raise InputError("the table is missing or was changed", remedy, path=path) from error

    def __repr__(self) -> str:
        return f"Results({str(self.folder)!r}, command={self.summary['command']!r})"


class Draft(Results):
    """A results folder being written. What was written so far can be read back."""

    def write_table(self, name: str, table: pl.DataFrame) -> None:
        write_tsv(self.path(f"{name}.tsv"), table)
        self.summary["tables"][name] = {key: _kind(kind) for key, kind in table.schema.items()}

    def path(self, name: str) -> Path:
        """Where to write a file of the results."""
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self.folder / name

    def add_inputs(self, paths: Iterable[AnyPath | None]) -> None:
        """Record input files with their checksums."""
        for path in (Path(path) for path in paths if path is not None):
            if path.is_file():
                self.summary["inputs"][str(path)] = checksum(path)


@contextmanager
def results_folder(
    folder: AnyPath, *, command: str, options: Mapping[str, Any], seed: int | None = None
) -> Iterator[Draft]:
    """Yield a draft that becomes `folder` if the block ends well; after that it reads from there.

    Earlier results of the same command are replaced, and files that the user added are kept.
    """
    target = Path(folder).resolve()
    _replaceable_files(target, command)
    new_parents = [parent for parent in target.parents if not parent.exists()]
    scratch = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}")
    summary = {
        "format_version": FORMAT_VERSION,
        "genefate": version("genefate"),
        "command": command,
        "options": dict(options),
        "seed": seed,
        "inputs": {},
        "tables": {},
    }
    draft = Draft(scratch / "new", summary)
    draft.folder.mkdir(parents=True)
    try:
        yield draft
        summary["files"] = sorted([*_files(draft.folder), SUMMARY])
        text = json.dumps(_plain(summary), indent=1, ensure_ascii=False)
        draft.path(SUMMARY).write_text(text + "\n", encoding="utf-8")
        _put_in_place(draft, target, scratch / "old")
        draft.folder, draft.summary = Path(folder), json.loads(text)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        for parent in new_parents:
            if not any(parent.iterdir()):
                parent.rmdir()


def _put_in_place(draft: Draft, target: Path, retired: Path) -> None:
    ours = _replaceable_files(target, draft.summary["command"])
    for name in set(_files(target)) - ours:
        if (draft.folder / name).exists():
            remedy = "Move it, or choose another folder"
            raise InputError("the results would replace this file", remedy, path=target / name)
        shutil.copy2(target / name, draft.path(name), follow_symlinks=False)
    try:
        if target.exists():
            target.rename(retired)
        draft.folder.rename(target)
    finally:
        if retired.exists() and not target.exists():
            retired.rename(target)


def _replaceable_files(target: Path, command: str) -> set[str]:
    if target == Path.cwd() or target in Path.cwd().parents:
        remedy = "Name a new folder, such as -o results"
        raise InputError("results cannot replace the folder you are in", remedy, path=target)
    if not target.exists() or (target.is_dir() and not any(target.iterdir())):
        return set()
    summary = _read_summary(target)
    if summary is None:
        problem = "this exists and genefate did not write it"
    elif summary["command"] != command:
        problem = f"this holds the results of `genefate {summary['command']}`"
    else:
        return set(summary["files"])
    raise InputError(problem, "Choose another folder for the output", path=target)


def _files(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return [path.relative_to(folder).as_posix() for path in paths]


def _read_summary(folder: Path) -> dict[str, Any] | None:
    try:
        summary = json.loads((folder / SUMMARY).read_bytes())
    except (OSError, ValueError):
        return None
    required = {"format_version", "genefate", "command", "files", "tables"}
    return summary if isinstance(summary, dict) and required <= summary.keys() else None


def _kind(column: pl.DataType) -> str:
    if column.is_numeric():
        return "integer" if column.is_integer() else "number"
    return "boolean" if column == pl.Boolean else "text"


def _plain(value: Any) -> Any:
    """Paths, NumPy values and NaN as JSON has them."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return str(value) if isinstance(value, Path) else value
