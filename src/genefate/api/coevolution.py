"""`genefate coevolution`."""

from genefate.coevolution.analysis import Null, check_options, write_coevolution
from genefate.coevolution.cost_table import Costs
from genefate.coevolution.dataset import load_gene_trees, load_species_tree, write_families
from genefate.coevolution.event_table import read_events
from genefate.coevolution.families import Rooting, reconcile_families
from genefate.coevolution.groups import read_groups
from genefate.report.coevolution import coevolution_page
from genefate.report.page import write_report
from genefate.run.errors import AnyPath, InputError
from genefate.run.results import Results, results_folder


def find_coevolution(
    species_tree: AnyPath,
    gene_trees: AnyPath | None = None,
    *,
    output: AnyPath,
    events: AnyPath | None = None,
    groups: AnyPath | None = None,
    null: Null = "background",
    keep: int = 100_000,
    costs: tuple[float, float, float] = (1, 1, 1),
    rooting: Rooting = "auto",
    species_map: AnyPath | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Results:
    """Score and test every pair of gene families for co-evolution, and group them into modules.

    The trees, `costs`, `rooting` and `species_map` are as in `reconcile`. In place of gene trees,
    `events` is a table of `family, branch, type, weight` from another tool. `groups` is a table of
    `family, group`: sets to test as wholes. `null="branch-length"` gives the p-values of Chan and
    others (2013). Nothing is random, so `seed` changes nothing.

    The table `pairs` holds the `keep` best scores, the `keep` smallest p-values and each family's
    ten best partners; its q-values account for all pairs. The others are `modules`, `groups` if
    asked for, and those of `reconcile`.
    """
    check_options(null, keep)
    if events is not None and gene_trees is not None:
        raise InputError("there are both gene trees and events", "Give one or the other")
    options = {"null": null, "keep": keep, "costs": costs, "rooting": rooting}
    with results_folder(output, command="coevolution", options=options, seed=seed) as draft:
        tree = load_species_tree(draft, species_tree)
        if events is not None:
            families = read_events(events, tree)
        else:
            families = reconcile_families(
                tree,
                load_gene_trees(draft, species_tree, gene_trees),
                costs=Costs(*costs),
                rooting=rooting,
                species_map=species_map,
                jobs=jobs,
            )
        sets, notes = read_groups(groups, families.events.families) if groups else ({}, [])
        draft.add_inputs([events, groups, species_map])
        write_families(draft, families)
        draft.summary["notes"] += notes
        write_coevolution(draft, families, sets, null=null, keep=keep, jobs=jobs)
        write_report(draft, coevolution_page(draft))
    return draft
