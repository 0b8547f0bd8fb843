"""Weighted events from another tool, in place of reconciling."""

from functools import reduce

import numpy as np
import polars as pl

from genefate.coevolution.coins import event_chances
from genefate.coevolution.events import TYPES, Events
from genefate.coevolution.families import Families
from genefate.coevolution.species_tree import SpeciesTree
from genefate.formats.gene_trees import FAMILY_COLUMNS
from genefate.formats.table import Table, first_true
from genefate.formats.tabular import read_table
from genefate.run.errors import AnyPath

_MOST_IN_ROW = 10_000
_TYPE_NUMBERS = {name.lower(): at for at, names in enumerate(TYPES.items()) for name in names}


def read_events(path: AnyPath, species_tree: SpeciesTree) -> Families:
    """A row is one event and its weight. A weight above 1 is whole events and a fraction of one."""
    table = read_table(path, expected=["family", "branch", "type", "weight", "expected"])
    families = table.text(table.require(*FAMILY_COLUMNS))
    if (row := first_true(families == "")) is not None:
        raise table.error("the family is missing", "Name it in every row", row)
    kinds = table.text(table.require("type", "event"))
    types = kinds.str.to_lowercase().replace_strict(_TYPE_NUMBERS, default=-1).to_numpy()
    if (row := first_true(types < 0)) is not None:
        remedy = f"Choose from {', '.join(f'{key} ({name})' for key, name in TYPES.items())}"
        raise table.error(f"{kinds[row]!r} is not a type of event", remedy, row)
    weights = table.numbers([table.require("weight", "expected", "frequency")], np.float64)[:, 0]
    if (row := first_true(~((weights >= 0) & (weights <= _MOST_IN_ROW)))) is not None:
        problem = f"the weight is missing, or not from 0 to {_MOST_IN_ROW:,}"
        raise table.error(problem, "Give the event's probability", row)
    bins = len(TYPES) * _branches(table, species_tree) + types
    rows = pl.DataFrame({"family": families, "bin": bins, "weight": weights})
    names, parts = [], []
    for (name,), own in rows.group_by("family", maintain_order=True):
        weights = own["weight"].to_numpy()
        whole = np.repeat(own["bin"].to_numpy(), weights.astype(int))
        coins = np.append(weights % 1, np.ones(len(whole)))
        names.append(str(name))
        parts.append(event_chances(np.append(own["bin"].to_numpy(), whole), coins))
    events = Events.join(names, species_tree.names, parts)
    return Families(species_tree, events, pl.DataFrame({"family": names}))


def _branches(table: Table, species_tree: SpeciesTree) -> np.ndarray:
    written = table.text("branch")
    known = species_tree.labels | {name: at for at, name in enumerate(species_tree.names)}
    known = {name.casefold(): at for name, at in known.items()} | known
    numbers = {}
    for name in written.unique(maintain_order=True):
        parts = [name] if name in known else [part.strip() for part in name.split("|")]
        nodes = [known.get(part, known.get(part.casefold(), -1)) if part else -1 for part in parts]
        if min(nodes) < 0:
            raise table.error(
                f"the species tree has no branch {name!r}",
                "Give a species, an inner node's label, or two species joined by | for the "
                "branch above their common ancestor",
                first_true(written == name),
            )
        numbers[name] = reduce(species_tree.common_ancestor, nodes)
    return written.replace_strict(numbers).to_numpy()
