"""The rows of a GFF3 or GTF file."""

import re
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

import polars as pl

from genefate.formats.table import first_true
from genefate.formats.tabular import SPREADSHEET_SUFFIXES
from genefate.formats.text import open_text
from genefate.run.errors import AnyPath, InputError

_COLUMNS = [
    "chromosome",
    "source",
    "type",
    "start",
    "end",
    "score",
    "strand",
    "phase",
    "attributes",
]


def is_gff(path: AnyPath) -> bool:
    if Path(path).suffix.lower() in SPREADSHEET_SUFFIXES:
        return False
    with open_text(path) as file:
        first = next((line for line in file if re.match(r"##gff-version|[^#\s]", line)), "")
    return bool(re.match(r"##gff-version|([^\t]*\t){3}\d+\t\d+\t[^\t]*\t[+\-.?]\t[012.]\t", first))


def read_gff(path: AnyPath) -> pl.DataFrame:
    """The nine columns and `line`. Positions count from 1 and include the end."""
    with open_text(path) as file:
        text = list(takewhile(lambda line: not line.startswith(("##FASTA", ">")), file))
    cells = pl.col("text").str.strip_chars_end("\n").str.splitn("\t", 9)
    rows = (
        pl.DataFrame({"text": text}, schema={"text": pl.String})
        .with_row_index("line", offset=1)
        .filter(~pl.col("text").str.contains(r"^(\s*$|#|track |browser )"))
        .select("line", cells.struct.rename_fields(_COLUMNS))
        .unnest("text")
        .with_columns(pl.col("start", "end").str.strip_chars().cast(pl.Int64, strict=False))
    )
    if rows.is_empty():
        raise InputError("the annotation is empty", "Check that it is the right file", path=path)
    faults = {
        "the row does not have the 9 tab-separated columns of GFF": pl.col("attributes").is_null(),
        "the start or end is not a whole number": (pl.col("start") + pl.col("end")).is_null(),
        "the start lies after the end": pl.col("start") > pl.col("end"),
    }
    for problem, is_faulty in faults.items():
        if (row := first_true(rows.select(is_faulty).to_series())) is not None:
            remedy = "Correct the row, or if the file is truncated, download it again"
            raise InputError(problem, remedy, path=path, line=rows["line"][row])
    return rows


def attribute(name: str) -> pl.Expr:
    """An attribute's value in either syntax, `name=value` or `name "value"`; null if absent."""
    pattern = rf'(?:^|;)\s*{pl.escape_regex(name)}(?:=([^;]*)| +"([^"]*)"| +([^;"\s]+))'
    groups = pl.col("attributes").str.extract_groups(pattern)
    value = pl.coalesce(groups.struct[0], groups.struct[1], groups.struct[2])
    return value.str.strip_chars().replace("", None).alias(name)


def unescaped(values: pl.Series) -> pl.Series:
    """Undo GFF3's percent escapes."""
    escaped = values.filter(values.str.contains("%", literal=True)).unique()
    return values.replace({value: unquote(value) for value in escaped}) if len(escaped) else values
