"""The roles that a file can have in a manifest. Each file in `sources/` declares its own."""

import functools
import importlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import UnionType
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from genefate.genome import sources

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

Loaded = TypeVar("Loaded")

# An option takes a value of a type, or one of a tuple of words.
Accepted = type | UnionType | tuple[str, ...]

TABLE_OPTIONS: Mapping[str, Accepted] = {"sheet": str | int, "header": bool, "where": dict}
GENE_TABLE_OPTIONS: Mapping[str, Accepted] = {**TABLE_OPTIONS, "gene": str | int}
PAIR_TABLE_OPTIONS: Mapping[str, Accepted] = {**TABLE_OPTIONS, "genes": list}


@dataclass(frozen=True, eq=False)
class Source:
    """One file of a manifest. `name` is unique there, and is what reports call it."""

    role: str
    name: str
    path: Path
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Role(Generic[Loaded]):
    """A key of the manifest. `read` passes the ids that it finds through `Genome.match`."""

    key: str
    holds: str  # the file to give, as in "a BLAST or DIAMOND table"
    unlocks: str  # what it adds, as in "paralogs without a search"
    read: Callable[["Genome", Source], Loaded]
    options: Mapping[str, Accepted] = field(default_factory=dict)
    many: bool = False


@functools.cache
def all_roles() -> dict[str, Role[Any]]:
    found = pkgutil.iter_modules(sources.__path__, f"{sources.__name__}.")
    values = (v for module in found for v in vars(importlib.import_module(module.name)).values())
    return {value.key: value for value in values if isinstance(value, Role)}
