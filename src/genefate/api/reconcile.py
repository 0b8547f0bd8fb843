"""`genefate reconcile`."""

from urllib.parse import quote

from genefate.coevolution.cost_table import Costs
from genefate.coevolution.dataset import load_gene_trees, load_species_tree, write_families
from genefate.coevolution.families import Rooting, reconcile_families
from genefate.formats.recphyloxml import GeneClade, format_recphyloxml
from genefate.report.page import write_report
from genefate.report.reconcile import reconcile_page
from genefate.run.errors import AnyPath
from genefate.run.results import Results, results_folder


def reconcile(
    species_tree: AnyPath,
    gene_trees: AnyPath | None = None,
    *,
    output: AnyPath,
    costs: tuple[float, float, float] = (1, 1, 1),
    rooting: Rooting = "auto",
    species_map: AnyPath | None = None,
    recphyloxml: bool = False,
    jobs: int | None = None,
) -> Results:
    """Find each gene family's cheapest histories of duplication, transfer and loss.

    `gene_trees` is a folder of Newick files, a table of `family, newick`, or one tree a line;
    OrthoFinder's results folder can stand for both arguments. `costs` are those of a duplication,
    a transfer and a loss. `rooting` is `auto` (search the rootings of unrooted trees), `keep` or
    `search`. `species_map` is a table of `gene, species`, for leaves that do not name theirs.

    The results have the tables `families`, `events`, `arrivals` and `skipped`. With `recphyloxml`
    they also hold one history of each family.
    """
    options = {"costs": costs, "rooting": rooting, "recphyloxml": recphyloxml}
    with results_folder(output, command="reconcile", options=options) as draft:
        tree = load_species_tree(draft, species_tree)

        def write_history(family: str, root: GeneClade) -> None:
            text = format_recphyloxml(tree.names, tree.children, family, root)
            draft.path(f"recphyloxml/{quote(family, safe='')}.xml").write_text(text, "utf-8")

        families = reconcile_families(
            tree,
            load_gene_trees(draft, species_tree, gene_trees),
            costs=Costs(*costs),
            rooting=rooting,
            species_map=species_map,
            jobs=jobs,
            keep_history=write_history if recphyloxml else None,
        )
        draft.add_inputs([species_map])
        write_families(draft, families)
        write_report(draft, reconcile_page(draft))
    return draft
