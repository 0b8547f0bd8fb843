"""GO annotation files (GAF 1.0 to 2.2)."""

import re

import polars as pl

from genefate.formats.tabular import read_table
from genefate.formats.text import open_text
from genefate.run.errors import AnyPath

_ROW = re.compile(r"([^\t]*\t){4}GO:\d{7}\t([^\t]*\t){3}[PFC]\t")


def is_gaf(path: AnyPath) -> bool:
    with open_text(path) as file:
        first = next((line for line in file if line.strip() and not line.startswith("!")), "")
    return bool(_ROW.match(first))


def read_gaf(path: AnyPath) -> pl.DataFrame:
    """`id, symbol, synonyms, term, evidence, aspect`, without the rows that say NOT."""
    table = read_table(path, header=False)
    columns = {"id": 1, "symbol": 2, "qualifier": 3, "term": 4, "evidence": 6, "aspect": 8}
    rows = pl.DataFrame({name: table.text(at) for name, at in (columns | {"synonyms": 10}).items()})
    table.text(14)  # the last required column: a row without it was cut short
    return rows.filter(~pl.col("qualifier").str.contains(r"(?i)(^|\|)NOT(\||$)")).drop("qualifier")
