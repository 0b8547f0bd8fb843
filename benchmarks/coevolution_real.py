"""Rank all pairs of the real families, and count known pathway and neighbour pairs at the top.

python -m benchmarks.coevolution_real
"""

import zlib
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from benchmarks.measure import SHARED
from genefate.coevolution.background_null import BackgroundNull
from genefate.coevolution.cost_table import Costs
from genefate.coevolution.events import Events
from genefate.coevolution.families import Families, reconcile_families
from genefate.coevolution.groups import group_p_values
from genefate.coevolution.matrices import paper_matrix
from genefate.coevolution.paper_null import BranchLengthNull
from genefate.coevolution.ranking import Ranking
from genefate.coevolution.species_tree import dated_species_tree
from genefate.formats.gene_trees import read_gene_trees
from genefate.formats.newick import read_newick
from genefate.run.parallel import blocks, parallel_map

DATA = SHARED / "data/coevolution"


def some_families(families: Families, members: list[int]) -> Families:
    """As if only these had been given."""
    events = families.events
    parts = [events.between(member, member + 1) for member in members]
    joined = Events.join([events.families[member] for member in members], events.branches, parts)
    return replace(families, events=joined, presence=families.presence[members])


def alone(families: Families, pairs: list[list[int]]) -> np.ndarray:
    """Each pair's p-value in a run of just those two families."""

    def tested(pair: list[int]) -> float:
        return (
            BackgroundNull(some_families(families, pair)).p_values(slice(0, 1), slice(1, 2)).item()
        )

    return np.array(list(parallel_map(tested, pairs, jobs=1, step="Pairs")))


def all_pairs(tile: Callable[[slice, slice], np.ndarray], count: int) -> np.ndarray:
    """The upper triangle, filled."""
    matrix, parts = np.zeros((count, count), np.float32), blocks(count, 1024)
    for at, rows in enumerate(parts):
        for columns in parts[at:]:
            matrix[rows, columns] = tile(rows, columns)
    return matrix


def known_pairs(names: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs that share no gene, pairs in one pathway, and neighbours."""
    number = {name: at for at, name in enumerate(names)}
    usable = np.triu(np.ones((len(names), len(names)), bool), 1)
    pathway, neighbours = np.zeros_like(usable), np.zeros_like(usable)
    for _, rows in pl.read_csv(DATA / "pathways.tsv", separator="\t").group_by("pathway"):
        members = [number[family] for family in rows["family"]]
        pathway[np.ix_(members, members)] = True
    for a, b, _, shared_genes in pl.read_csv(DATA / "neighbours.tsv", separator="\t").rows():
        cell = tuple(sorted((number[a], number[b])))
        neighbours[cell], usable[cell] = True, shared_genes == 0
    return usable, pathway, neighbours


def figures(scores: np.ndarray, truths: list[np.ndarray], top: int) -> str:
    ordered = np.sort(scores)
    cells = []
    for truth in truths:
        true = np.sort(scores[truth])
        ranks = np.searchsorted(ordered, true) + np.searchsorted(ordered, true, "right")
        auroc = (ranks.mean() - len(true)) / 2 / (len(scores) - len(true))
        hits = []
        for size in (top, 10 * top):
            # Pairs tied at the edge count by their share of the places left.
            edge = ordered[-size]
            share = (size - (ordered > edge).sum()) / (ordered == edge).sum()
            hits.append(f"{(true > edge).sum() + share * (true == edge).sum():.0f}")
        cells.append(f"{auroc:.3f}, {', '.join(hits)}")
    return " | ".join(cells)


def main() -> None:
    tree = dated_species_tree(read_newick(DATA / "species.nwk"))
    trees = read_gene_trees(DATA / "gene_trees.midpoint.tsv.gz")
    families = reconcile_families(tree, trees, costs=Costs(), jobs=1)
    names, count = list(families.events.families), len(trees)
    null = BackgroundNull(families, 1)
    p = all_pairs(null.p_values, count)
    present = families.presence.astype(np.float32)
    both, matrix = present @ present.T, paper_matrix(families.events)
    rankings = {
        "score": all_pairs(Ranking(null, families.presence, 1).scores, count),
        "p-value": -p,
        "shared_events": all_pairs(lambda a, b: (matrix[a] @ matrix[b].T).toarray(), count),
        "Jaccard": both / (np.add.outer(present.sum(1), present.sum(1)) - both),
    }
    usable, *truths = known_pairs(names)
    tuned = np.array([zlib.crc32(name.encode()) % 2 == 0 for name in names])
    parts = {
        "all families": (usable, 1000),
        "the half that the defaults were chosen on": (usable & np.outer(tuned, tuned), 250),
        "the other half": (usable & np.outer(~tuned, ~tuned), 250),
    }
    for part, (pairs, top) in parts.items():
        print(f"\n{part}: AUROC, top {top}, top {10 * top}; pathway | neighbours")
        for name, scores in rankings.items():
            print(f"{name:14} {figures(scores[pairs], [truth[pairs] for truth in truths], top)}")
        best = np.argpartition(-rankings["score"][pairs], top)[:top]
        below = p[pairs] < 0.05
        print(f"p < 0.05: {below.mean():.3f} of pairs, {below[best].mean():.3f} of the top {top}")

    print("\nShare with p < 0.05")
    paper = all_pairs(BranchLengthNull(families).p_values, count)
    print(f"--null branch-length: {(paper[usable] < 0.05).mean():.3f}")
    costs = families.table["cost"].to_numpy()
    fewer, tested = np.minimum.outer(costs, costs)[usable], p[usable]
    for low, high in ((0, 5), (5, 15), (15, 50), (50, 1000)):
        share = (tested[(fewer >= low) & (fewer < high)] < 0.05).mean()
        print(f"the smaller family has {low} to {high - 1} events: {share:.3f}")
    random = np.random.default_rng(0)

    def drawn(size: int) -> list[int]:
        return random.choice(count, size, replace=False).tolist()

    alone_p = alone(families, [drawn(2) for _ in range(2000)])
    print(f"2,000 random pairs, each run alone: {(alone_p < 0.05).mean():.3f}")
    for size in (3, 10):
        group_p = np.array([group_p_values(drawn(size), null)[0] for _ in range(1000)])
        print(f"1,000 random groups of {size}: {(group_p < 0.05).mean():.3f}")


if __name__ == "__main__":
    main()
