"""A score and a p-value for any set of families."""

import unicodedata
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from genefate.coevolution.background_null import BackgroundNull, upper_tail
from genefate.coevolution.events import Events
from genefate.coevolution.ranking import Ranking
from genefate.formats.gene_trees import FAMILY_COLUMNS
from genefate.formats.tabular import read_table
from genefate.run.errors import AnyPath, some
from genefate.run.parallel import blocks

_GROUP_COLUMNS = ("group", "set", "pathway", "module", "complex")


def read_groups(path: AnyPath, families: Sequence[str]) -> tuple[dict[str, list[int]], list[str]]:
    """The sets of a `family, group` table, or the one set of a list, and notes on what was lost."""
    table = read_table(path, expected=[*FAMILY_COLUMNS, *_GROUP_COLUMNS])
    numbers = {family.casefold(): at for at, family in enumerate(families)}
    numbers |= {family: at for at, family in enumerate(families)}
    columns = [table.text(at).to_list() for at in range(len(table.names))]
    found = [[numbers.get(name, numbers.get(name.casefold())) for name in one] for one in columns]
    named = table.find(*FAMILY_COLUMNS[:4])
    if named is None:
        named = min(range(len(found)), key=lambda at: found[at].count(None))
    grouped = table.find(*_GROUP_COLUMNS)
    if grouped is None and len(columns) > 1:
        grouped = int(named == 0)
    labels = ["group"] * len(table) if grouped is None else columns[grouped]
    spelling: dict[str, str] = {}
    keys = (unicodedata.normalize("NFKC", label).casefold().rstrip(".") for label in labels)
    labels = [spelling.setdefault(key, label) for key, label in zip(keys, labels, strict=True)]
    groups: dict[str, set[int]] = {label: set() for label in labels if label}
    for label, number in zip(labels, found[named], strict=True):
        if label and number is not None:
            groups[label].add(number)
    usable = {label: sorted(members) for label, members in groups.items() if len(members) > 1}
    if not usable:
        remedy = f"Give the columns family and group, with families such as {some(families[:2])}"
        raise table.error("no group has two of the families", remedy)
    rows = zip(columns[named], found[named], strict=True)
    notes = []
    if lost := sorted({name for name, number in rows if name and number is None}):
        notes.append(f"{len(lost):,} of the groups' families had no tree or events: {some(lost)}.")
    if small := [label for label in groups if label not in usable]:
        notes.append(f"{len(small):,} group(s) have fewer than two families: {some(small)}.")
    return usable, notes


def describe_groups(
    groups: Mapping[str, list[int]], events: Events, ranking: Ranking, block_size: int
) -> pl.DataFrame:
    """Each set's size, its pairs' mean score and shared events, and the events that all share."""
    rows = []
    for name, members in groups.items():
        index, total = np.array(members), 0.0
        for block in blocks(len(index), block_size):
            total += float(ranking.scores(index, index[block])[index[:, None] < index[block]].sum())
        score = 2 * total / (len(index) * (len(index) - 1))
        figures = score, *events.shared_totals(members)
        rows.append((name, len(index), *(round(figure, 6) for figure in figures)))
    schema = {"group": str, "families": int}
    schema |= dict.fromkeys(["score", "shared_events", "shared_by_all"], float)
    return pl.DataFrame(rows, schema, orient="row")


def group_p_values(members: Sequence[int], null: BackgroundNull) -> tuple[float, np.ndarray]:
    """The p-value of the set as a whole, and of each member against the rest.

    The members' figures count every pair twice, so half their sum is the whole: for two families
    it is the test of a pair.
    """
    observed = null.weighted[members]
    everyone = observed.sum(0).astype(float)
    each = np.zeros((3, len(members)))
    for at, member in enumerate(members):
        own = observed[[at]].toarray()[0]
        _, mean, variance = (part[0] for part in null.expectation(slice(member, member + 1)))
        rest = np.maximum(everyone - own, 0)
        each[:, at] = own @ rest, mean @ rest, variance @ rest**2
    return float(upper_tail(*each.sum(1, keepdims=True) / 2)[0]), upper_tail(*each)
