"""`genefate simulate`."""

from genefate.coevolution.dataset import load_species_tree
from genefate.coevolution.simulate import simulate_families
from genefate.formats.newick import format_newick
from genefate.report.page import write_report
from genefate.report.simulate import simulate_page
from genefate.run.errors import AnyPath, InputError
from genefate.run.results import Results, results_folder

_MOST_FAMILIES = 1_000_000


def simulate(
    species_tree: AnyPath,
    *,
    coupling: float,
    output: AnyPath,
    groups: int = 100,
    group_size: int = 2,
    height: float = 500,
    seed: int = 0,
    jobs: int | None = None,
) -> Results:
    """Simulate `groups` sets of gene families that co-evolve, as in Chan and others (2013).

    An event in one family also hits each other one of its group with chance `coupling`. The
    paper's rates are per million years, so the species tree is scaled to `height` of them.

    The results hold `species.nwk` and the table `gene_trees`, ready for `find_coevolution`, and
    the table `truth`: each family's group, rates and real numbers of events.
    """
    if not 0 <= coupling <= 1:
        raise InputError(f"the coupling is {coupling}", "Give a number from 0 to 1")
    if not 0 < height <= 10_000:
        raise InputError(f"the height is {height}", "Give up to 10,000 million years, and above 0")
    if min(groups, group_size) < 1 or groups * group_size > _MOST_FAMILIES:
        problem = f"{groups:,} groups of {group_size:,} families were asked for"
        raise InputError(problem, f"Ask for 1 to {_MOST_FAMILIES:,} families")
    options = {"coupling": coupling, "groups": groups, "group_size": group_size, "height": height}
    with results_folder(output, command="simulate", options=options, seed=seed) as draft:
        tree = load_species_tree(draft, species_tree).scaled(height)
        families = simulate_families(tree, [(group_size, coupling)] * groups, seed=seed, jobs=jobs)
        draft.path("species.nwk").write_text(format_newick(tree.as_tree()) + "\n", "utf-8")
        draft.write_table("gene_trees", families.select("family", "newick"))
        draft.write_table("truth", families.drop("newick"))
        draft.summary["notes"] = list(tree.notes)
        draft.summary["metrics"] = {"species": len(tree.species), "families": families.height}
        write_report(draft, simulate_page(draft))
    return draft
