"""Tables of rows by features as `train` and `predict` read them, and lists of rows or features."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from genefate.features.table import Feature, FeatureTable
from genefate.formats.table import Table, first_true, name_key
from genefate.formats.tabular import SPREADSHEET_SUFFIXES, read_table
from genefate.formats.text import read_text
from genefate.run.errors import AnyPath, InputError, some

_ID_HEADINGS = ("id", "gene", "gene id")
# Ids under one of these headings would clash with a column of the results.
_TAKEN_HEADINGS = ("", "score", "call", "label", "class", "reasons", "repeat", "fold", "familiar")
_LIST_HEADINGS = {"id", "ids", "gene", "genes", "geneid", "row", "name", "feature", "features", "x"}


def id_columns(table: Table) -> list[int]:
    """`gene_a` and `gene_b`, or else the first column headed as ids are, or else the first."""
    keys = [name_key(name) for name in table.names]
    if "genea" in keys and "geneb" in keys:
        return [keys.index("genea"), keys.index("geneb")]
    headed = [at for at, key in enumerate(keys) if key in map(name_key, _ID_HEADINGS)]
    # Spreadsheets can start with empty columns.
    filled = (at for at, key in enumerate(keys) if key or (table.text(at) != "").any())
    return headed[:1] or [next(filled)]


def read_ids(table: Table) -> pl.DataFrame:
    """The id columns, under the names that results give them. No row repeats."""
    columns = id_columns(table)
    heading = table.names[columns[0]]
    single = "id" if name_key(heading) in _TAKEN_HEADINGS else heading
    names = ["gene_a", "gene_b"] if len(columns) == 2 else [single]
    ids = pl.DataFrame({name: table.text(at) for at, name in zip(columns, names, strict=True)})
    if (row := first_true((ids.to_numpy() == "").any(1))) is not None:
        raise table.error("the row has no id", "Give each row one, or remove the row", row)
    keys = pl.select(pl.concat_list(ids.get_columns()).list.sort().list.join(" and ")).to_series()
    if (row := first_true(~keys.is_first_distinct())) is not None:
        earlier = table.lines[first_true(keys == keys[row])]
        problem = f"the id {keys[row]!r} is repeated from line {earlier}"
        raise table.error(problem, "Start each row with an id of its own", row)
    return ids


def row_names(ids: pl.DataFrame) -> list[str]:
    return ids.select(pl.concat_str(pl.all(), separator="_")).to_series().to_list()


def linked_pairs(ids: pl.DataFrame) -> np.ndarray:
    """A group for each pair, shared by all pairs that have a member in common."""
    members, ends = np.unique(ids.to_numpy().astype(str), return_inverse=True)
    first, second = ends.reshape(-1, 2).T
    links = coo_array((np.ones(len(first)), (first, second)), (len(members),) * 2)
    return connected_components(links, directed=False)[1][first]


def read_features(
    table: Table,
    ids: pl.DataFrame,
    columns: list[int],
    listed: AnyPath | None,
    categories: AnyPath | None,
) -> FeatureTable:
    """The table's `columns`, or only those named in the file `listed`."""
    names = [table.names[at] or f"column {at + 1}" for at in columns]
    if listed is not None:
        kept = np.flatnonzero(read_list(listed, names, "feature"))
        columns, names = [columns[at] for at in kept], [names[at] for at in kept]
    if not columns:
        raise table.error("the table has no feature columns", "Add them after the id and the label")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise table.error(f"several columns are headed {some(twice)}", "Rename all but one of each")
    kinds = ["all"] * len(names) if categories is None else _read_categories(categories, names)
    features = [Feature(name, kind) for name, kind in zip(names, kinds, strict=True)]
    try:
        return FeatureTable(row_names(ids), table.numbers(columns), features)
    except InputError as error:
        if "not a number" not in error.problem:
            raise
        remedy = f"{error.remedy}; remove a column of text, or list the others with --features"
        raise InputError(error.problem, remedy, path=error.path, line=error.line) from error


def model_values(table: Table, names: Sequence[str], needed: np.ndarray) -> np.ndarray:
    """Rows by a model's features, found by name. Only the `needed` ones are read."""
    headings = [name or f"column {at + 1}" for at, name in enumerate(table.names)]
    wanted = [names[at] for at in needed]
    found = match_names(wanted, headings)
    if missing := [name for name, at in zip(wanted, found, strict=True) if at is None]:
        raise table.error(
            f"the table lacks {len(missing):,} of the {len(wanted):,} features that the model "
            f"needs: {some(missing, 30)}",
            "Add those columns, with empty cells where a value is unknown",
        )
    counts = Counter(headings)
    if twice := [name for name in wanted if counts[name] > 1]:
        raise table.error(f"several columns are headed {some(twice)}", "Rename all but one of each")
    values = table.numbers([at for at in found if at is not None])
    if len(needed) == len(names):
        return values
    spread = np.full((len(table), len(names)), np.nan, np.float32)
    spread[:, needed] = values
    return spread


def match_names(wanted: Sequence[str], names: Sequence[str]) -> list[int | None]:
    """Each wanted name's position: as written, or else in another case if only one name fits."""
    exact = {name: at for at, name in enumerate(names)}
    taken = set(wanted)
    spare = [(name.casefold(), at) for at, name in enumerate(names) if name not in taken]
    counts = Counter(key for key, _ in spare)
    loose = {key: at for key, at in spare if counts[key] == 1}
    return [exact.get(name, loose.get(name.casefold())) for name in wanted]


def read_list(path: AnyPath, names: Sequence[str], kind: str) -> np.ndarray:
    """Which of the names a file lists, one a line or in a table's first column."""
    entries: list[tuple[int, str]] = []
    # A name may hold spaces or commas, so whole lines are tried before columns.
    if Path(path).suffix.lower() not in SPREADSHEET_SUFFIXES:
        lines = enumerate((line.strip().strip('"') for line in read_text(path).split("\n")), 1)
        entries = [(number, line) for number, line in lines if line and line[0] != "#"]
    found = match_names([entry for _, entry in entries], names)
    if not any(at is not None for at in found):
        table = read_table(path, header=False)
        entries = list(zip(table.lines.tolist(), table.text(0), strict=True))
        found = match_names([entry for _, entry in entries], names)
    absent = [entry for entry, at in zip(entries, found, strict=True) if at is None]
    if absent and absent[0] == entries[0] and name_key(absent[0][1]) in _LIST_HEADINGS:
        absent = absent[1:]
    if absent or not any(at is not None for at in found):
        problem = f"the table has no {kind} {some(repr(entry) for _, entry in absent or entries)}"
        remedy = f"List one {kind} a line, as the table writes it, such as {names[0]!r}"
        raise InputError(problem, remedy, path=path, line=(absent or entries)[0][0])
    return np.isin(np.arange(len(names)), [at for at in found if at is not None])


def _read_categories(path: AnyPath, names: Sequence[str]) -> list[str]:
    table = read_table(path, expected=("feature", "category"))
    feature, category = table.find("feature", "name"), table.find("category")
    listed = table.text(feature or 0).to_list()
    kinds = table.text(1 if category is None else category).to_list()
    if len(set(zip(listed, kinds, strict=True))) > len(set(listed)):
        row = next(at for at, name in enumerate(listed) if kinds[at] != kinds[listed.index(name)])
        raise table.error(f"{listed[row]!r} is in two categories", "Keep one", row)
    found = match_names(names, listed)
    if all(at is None for at in found):
        remedy = f"Give two columns, feature and category, with names such as {names[0]!r}"
        raise table.error("it names none of the table's features", remedy)
    return ["other" if at is None else kinds[at] or "other" for at in found]
