"""Modules: sets of families in which most pairs co-evolve."""

from collections import Counter, defaultdict

import polars as pl

_DISCOVERY_Q = 0.05
_LINK_P = 0.01


def find_modules(pairs: pl.DataFrame) -> list[list[int]]:
    """Modules of two or more, largest first, from `a, b, p, q` in order of score.

    Each discovered pair in turn joins its two modules, if more than half of the pairs between
    them reach p < 0.01. So a family that resembles two modules does not chain them together.
    """
    discovered = pairs.filter(pl.col("q") < _DISCOVERY_Q).select("a", "b").rows()
    module_of = {family: family for pair in discovered for family in pair}
    members = {family: [family] for family in module_of}
    links: defaultdict[int, Counter[int]] = defaultdict(Counter)
    linked = pairs.filter((pl.col("p") < _LINK_P) | (pl.col("q") < _DISCOVERY_Q))
    for a, b in linked.select("a", "b").iter_rows():
        if a in members and b in members:
            links[a][b] = links[b][a] = 1
    for a, b in discovered:
        small, large = sorted((module_of[a], module_of[b]), key=lambda module: len(members[module]))
        if small == large or 2 * links[small][large] <= len(members[small]) * len(members[large]):
            continue
        for other, count in links.pop(small).items():
            del links[other][small]
            if other != large:
                links[large][other] = links[other][large] = links[large][other] + count
        module_of.update(dict.fromkeys(members[small], large))
        members[large] += members.pop(small)
    modules = [sorted(module) for module in members.values() if len(module) > 1]
    return sorted(modules, key=lambda module: (-len(module), module))
