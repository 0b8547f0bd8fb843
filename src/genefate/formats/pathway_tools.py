"""The hierarchy of pathways: Pathway Tools' attribute-value files, or a table of ancestors."""

from pathlib import Path

from genefate.formats.table import MISSING
from genefate.formats.tabular import SPREADSHEET_SUFFIXES, read_table
from genefate.formats.text import open_text
from genefate.run.errors import InputError

_CHILD_HEADINGS = ["id", "pathway_id", "pathway", "pathways"]
_PARENT_HEADINGS = ["hierarchy", "ancestors", "parents", "parent", "types", "classes", "class"]


def is_attribute_file(path: Path) -> bool:
    if path.suffix.lower() in SPREADSHEET_SUFFIXES:
        return False
    with open_text(path) as file:
        lines = (line for line in file if line.strip() and not line.startswith("#"))
        return next(lines, "").startswith("UNIQUE-ID - ")


def read_parents(path: Path) -> dict[str, set[str]]:
    """The classes above each pathway or class. Ids are in capitals, without quoting bars."""
    links = _attribute_links(path) if is_attribute_file(path) else _table_links(path)
    parents: dict[str, set[str]] = {}
    for child, parent in links:
        if plain_id(parent).lower() not in MISSING:
            parents.setdefault(plain_id(child), set()).add(plain_id(parent))
    if not parents:
        remedy = "Give classes.dat or pathways.dat, or a table of pathway and class"
        raise InputError("no pathway has a class here", remedy, path=path)
    return parents


def plain_id(name: str) -> str:
    return name.strip().strip('|"').upper()


def _attribute_links(path: Path) -> list[tuple[str, str]]:
    links, record, last = [], None, 0
    with open_text(path) as file:
        for last, line in enumerate(file, 1):  # noqa: B007
            key, _, value = line.rstrip().partition(" - ")
            if key == "UNIQUE-ID":
                record = value
            elif key == "TYPES" and record is not None:
                links.append((record, value))
            elif key == "//":
                record = None
    if record is not None:
        remedy = "The file is truncated: download or copy it again"
        raise InputError(f"the record of {record} does not end", remedy, path=path, line=last)
    return links


def _table_links(path: Path) -> list[tuple[str, str]]:
    table = read_table(path, expected=[*_CHILD_HEADINGS, *_PARENT_HEADINGS])
    child, parent = table.find(*_CHILD_HEADINGS) or 0, table.find(*_PARENT_HEADINGS)
    if parent is None:
        parent = 1 - child if len(table.names) == 2 else table.require("class")
    listed = table.text(parent).str.replace_all(";", ",").str.split(",")
    rows = zip(table.text(child), listed.to_list(), strict=True)
    return [(name, one) for name, parents in rows for one in parents]
