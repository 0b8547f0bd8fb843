"""Duplicate pairs whose mode, Ka or Ks another program gave."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from genefate.formats.dupgen import MODE_WORDS, MODES, dupgen_mode
from genefate.formats.table import MISSING, Table, first_true
from genefate.genome.roles import PAIR_TABLE_OPTIONS, Role, Source
from genefate.genome.tables import pair_rows, source_table

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

_MODE_HEADINGS = ["mode", "duplication", "duplication_mode", "type"]
_RATE_HEADINGS = {"ka": ["ka", "dn"], "ks": ["ks", "ds"]}
# Small-scale duplicates are of any mode but the first.
_NO_MODE = [*MISSING, "ssd", "unclassified"]


def _read(genome: "Genome", source: Source) -> pl.DataFrame:
    """`a, b, mode, ka, ks`, null where the file does not say."""
    table = source_table(source, ["Duplicate 1", "Transposed", *_MODE_HEADINGS, "ks"])
    table, a, b = pair_rows(genome, source, table)
    rows = pl.DataFrame({"a": a, "b": b}).with_columns(mode=_modes(source, table))
    for name, headings in _RATE_HEADINGS.items():
        column = table.find(*headings)
        rates = np.full(len(a), np.nan) if column is None else table.numbers([column], float)[:, 0]
        # Programs write -1 for a rate that is undefined.
        rates[np.isinf(rates) & (name == "ka")] = np.nan
        rows = rows.with_columns(pl.Series(name, np.where(rates >= 0, rates, np.nan)))
    rows = rows.fill_nan(None)
    if not rows.select("mode", "ka", "ks").count().sum_horizontal().item():
        remedy = 'Head a column mode, Ka or Ks, or give one mode in the manifest: mode = "tandem"'
        raise table.error("nothing says what these pairs are", remedy)
    return rows


def _modes(source: Source, table: Table) -> pl.Expr | pl.Series:
    column = table.find(*_MODE_HEADINGS)
    if "mode" in source.options or column is None:
        return pl.lit(source.options.get("mode") or dupgen_mode(source.path), pl.String)
    words = table.text(column).str.to_lowercase()
    if (row := first_true(~words.is_in([*MODE_WORDS, *_NO_MODE]))) is not None:
        raise table.error(f"{words[row]!r} is not a mode", f"Use {', '.join(MODES)}", row)
    return words.replace_strict(MODE_WORDS, default=None, return_dtype=pl.String)


DUPLICATES = Role(
    "duplicates",
    "DupGen_finder's .pairs files, or a table of pairs with their mode, Ka or Ks",
    "your own duplication modes and rates",
    _read,
    {**PAIR_TABLE_OPTIONS, "mode": MODES},
    many=True,
)
