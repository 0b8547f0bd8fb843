"""Redraw the p-value histograms and power curve of Chan and others (2013), and check the tail.

python -m benchmarks.coevolution_simulated [--pairs 2000] [--figure FILE.svg]
"""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.coevolution_real import DATA, all_pairs, alone
from genefate.coevolution.background_null import BackgroundNull
from genefate.coevolution.cost_table import Costs
from genefate.coevolution.families import Families, reconcile_families
from genefate.coevolution.paper_null import BranchLengthNull
from genefate.coevolution.simulate import simulate_families
from genefate.coevolution.species_tree import SpeciesTree, dated_species_tree
from genefate.formats.gene_trees import TreeText
from genefate.formats.newick import Tree, read_newick
from genefate.stats.corrections import benjamini_hochberg

PUBLISHED = {0: 0.024, 0.2: 0.247, 0.5: 0.762, 0.7: 0.930}
COUPLINGS = [tenth / 10 for tenth in range(11)]
OTHER_COSTS = [(2, 3, 1), (1, 2, 1)]


def clade(first: str, second: str) -> SpeciesTree:
    """The part of the real tree below two species' common ancestor, 500 million years high."""
    whole = dated_species_tree(read_newick(DATA / "species.nwk"))
    top = whole.common_ancestor(whole.names.index(first), whole.names.index(second))
    nodes = [node for node in range(top + 1) if whole.common_ancestor(node, top) == top]
    children = [tuple(map(nodes.index, whole.children[node])) for node in nodes]
    tree = Tree([whole.names[node] for node in nodes], whole.lengths[nodes].tolist(), children)
    return dated_species_tree(tree).scaled(500)


def simulated(tree: SpeciesTree, groups: list[tuple[int, float]], seed: int) -> list[TreeText]:
    rows = simulate_families(tree, groups, seed=seed, jobs=1).select("family", "newick").rows()
    return [TreeText(family, text, Path(), None) for family, text in rows]


def paired_p_values(families: Families) -> dict[str, np.ndarray]:
    """The p-value of families 0 and 1, 2 and 3, and so on."""
    count = len(families.events.families)
    pairs = [[first, first + 1] for first in range(0, count, 2)]
    found = {"default, each pair alone": alone(families, pairs)}
    for name, null in {
        "default, all in one run": BackgroundNull(families, 1),
        "--null branch-length": BranchLengthNull(families),
    }.items():
        tiles = (slice(first, min(first + 100, count)) for first in range(0, count, 100))
        found[name] = np.concatenate([null.p_values(one, one).diagonal(1)[::2] for one in tiles])
    return found


def draw(results: dict[str, dict[float, np.ndarray]], path: Path) -> None:
    figure = Figure(figsize=(11, 6.5), layout="constrained")
    axes = figure.subplot_mosaic([list(map(str, PUBLISHED)), ["power"] * 4])
    for coupling in PUBLISHED:
        for name in list(results)[:3]:
            axes[str(coupling)].hist(results[name][coupling], 20, range=(0, 1), histtype="step")
        axes[str(coupling)].set(title=f"c = {coupling}", xlabel="p-value", ylabel="pairs")
    for name, by_coupling in results.items():
        power = [(p < 0.05).mean() for p in by_coupling.values()]
        axes["power"].plot(list(by_coupling), power, ".-", label=name)
    axes["power"].plot(list(PUBLISHED), list(PUBLISHED.values()), "kx", label="published")
    axes["power"].set(xlabel="coupling c", ylabel="share with p < 0.05")
    axes["power"].legend(fontsize=8, frameon=False)
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--figure", type=Path)
    options = parser.parse_args()
    tree = clade("882", "107806")  # 35 proteobacteria and 2 acidobacteria
    results: dict[str, dict[float, np.ndarray]] = {}
    for at, coupling in enumerate(COUPLINGS):
        trees = simulated(tree, [(2, coupling)] * options.pairs, options.seed * 100 + at)
        for costs in [(1, 1, 1), *(OTHER_COSTS if coupling in PUBLISHED else [])]:
            families = reconcile_families(tree, trees, costs=Costs(*costs), jobs=1)
            for name, p in paired_p_values(families).items():
                results.setdefault(f"{name}, costs {costs}", {})[coupling] = p
    print(f"Share of {options.pairs} pairs with p < 0.05 at c = {list(PUBLISHED)}")
    for name, by_coupling in results.items():
        print(f"{name:44}", *(f"{(by_coupling[c] < 0.05).mean():.3f}" for c in PUBLISHED))
    if options.figure:
        draw(results, options.figure)

    print("\nAll pairs of 2,000 independent families: share below p, over p; pairs with q < 0.05")
    for one in (clade("9606", "7955"), clade("3702", "9606"), tree, clade("9606", "882")):
        trees = simulated(one, [(1, 0)] * 2000, options.seed)
        null = BackgroundNull(reconcile_families(one, trees, costs=Costs(), jobs=1), 1)
        p = all_pairs(null.p_values, len(trees))[np.triu_indices(len(trees), 1)]
        ratios = (f"{level:g}: {(p < level).mean() / level:.2f}" for level in (0.05, 1e-3, 1e-5))
        print(f"{len(one.species):3} species", *ratios, (benjamini_hochberg(p) < 0.05).sum())


if __name__ == "__main__":
    main()
