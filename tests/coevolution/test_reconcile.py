import random
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest

from genefate import InputError
from genefate.coevolution.cost_table import Costs
from genefate.coevolution.families import reconcile_families
from genefate.coevolution.gene_tree import all_rootings, rooted_clades
from genefate.coevolution.history import likeliest_history
from genefate.coevolution.reconcile import Reconciler
from genefate.coevolution.species_tree import dated_species_tree
from genefate.demo.trees import random_species_tree
from genefate.formats.gene_trees import TreeText, read_gene_trees
from genefate.formats.newick import parse_newick, read_newick
from genefate.formats.recphyloxml import format_recphyloxml
from tests.coevolution.plain import brute_force, random_newick

COSTS = ["1 1 1", "2 3 1", "3 1 1", "0.1 0.3 0.2", "0 1 2", "2 0 1", "1 2 0", "1 99999 0.000001"]
FOUR = dated_species_tree(parse_newick("((a:1,b:1):2,(c:2,d:2):1);"))


def clades_of(newick, species_tree):
    tree = parse_newick(newick)
    species = [species_tree.names.index(n.split(".")[0]) if n else -1 for n in tree.names]
    return rooted_clades(tree, species, species_tree)


def random_case(seed):
    chance = random.Random(seed)
    species_tree = random_species_tree(chance.randint(2, 6), np.random.default_rng(seed))
    leaves = [f"{chance.choice(species_tree.species)}.{n}" for n in range(chance.randint(2, 6))]
    return species_tree, random_newick(leaves, chance)


def reconciled(*newicks, species_tree=FOUR, costs=(1, 1, 1), **options):
    trees = [TreeText(f"f{n}", text, Path("trees"), n) for n, text in enumerate(newicks)]
    return reconcile_families(species_tree, trees, costs=Costs(*costs), jobs=1, **options)


@pytest.mark.parametrize("unrooted", [False, True])
@pytest.mark.parametrize("costs", COSTS)
def test_agrees_with_listing_every_history(costs, unrooted):
    exact = [Fraction(cost) for cost in costs.split()]
    for seed in range(15):
        species_tree, newick = random_case(seed)
        cost, count, records = brute_force(species_tree, newick, exact, unrooted)
        clades = clades_of(newick, species_tree)
        reconciler = Reconciler(species_tree, Costs(*map(float, exact)))
        found = reconciler.reconcile(all_rootings(clades) if unrooted else clades)
        assert (found.cost, found.count) == (float(cost), count)
        coins = [(4 * x + "DTLA".index(kind), mean) for (_, x, kind), mean in records.items()]
        ours = zip(found.bins, found.weights.round(9), strict=True)
        assert np.array(sorted(ours)) == pytest.approx(np.array(sorted(coins)), abs=1e-8)


def test_equals_the_key_from_eccetera(shared):
    data = shared / "data/coevolution"
    key = pl.read_csv(data / "key/key.tsv", separator="\t", infer_schema_length=None)
    wanted = set(key["family"])
    trees = read_gene_trees(data / "gene_trees.midpoint.tsv.gz")
    species_tree = dated_species_tree(read_newick(data / "species.nwk"))
    trees = [tree for tree in trees if tree.family in wanted]
    found = reconcile_families(species_tree, trees, costs=Costs(), jobs=1)
    both = key.join(found.table, "family", suffix="_ours")
    assert both.height == 400 and (both["cost"] == both["cost_ours"]).all()
    assert both["reconciliations_ours"].to_numpy() == pytest.approx(both["reconciliations"], 1e-9)

    events = pl.read_csv(data / "key/events.tsv.gz", separator="\t", infer_schema_length=None)
    ours = found.events.expected().filter(pl.col("type") != "A")
    both = events.join(ours, ["family", "branch", "type"], "full", coalesce=True).fill_null(0)
    # The key's weights overflowed for the family with 3e179 histories; its total is checked below.
    overflowed = events.filter(pl.col("expected").is_infinite())["family"].unique().to_list()
    assert len(overflowed) <= 1
    both = both.filter(~pl.col("family").is_in(overflowed))
    assert (both["expected"] - both["expected_right"]).abs().max() < 1e-4
    assert found.events.totals()[:, :3].sum(1) == pytest.approx(found.table["cost"], abs=1e-3)


def test_a_ladder_of_5000_leaves_has_its_exact_count():
    two = dated_species_tree(parse_newick("(a:1,b:1);"))
    newick = "(" * 2499 + "(a,b)" + ",(a,b))" * 2499 + ";"
    found = reconciled(newick, species_tree=two, costs=(1, 0, 1))
    assert found.table.select("cost", "genes").row(0) == (0, 5000)
    # Transfers are free. The top is in a, b or their parent, and each rung has two ways round.
    assert float(Decimal(found.table["reconciliations"][0]) / 2**2499) == pytest.approx(3, 1e-12)
    assert found.events.totals()[0, :3] == pytest.approx([0, 4999 - 1 / 3, 0], abs=1e-3)


def test_an_unrooted_tree_is_the_same_however_it_is_written():
    found = reconciled("(a,c,(b,(d,a)));", "((a,c),b,(d,a));", "[&U](d,(a,(b,(c,a))));")
    assert found.table.drop("family").n_unique() == 1
    assert found.events.expected().drop("family").is_duplicated().all()
    assert "3 unrooted" in found.notes[0]


def test_a_root_is_kept_unless_a_search_is_asked_for():
    costs = [reconciled("(a,(b,(c,d)));", rooting=r).table["cost"][0] for r in ("auto", "search")]
    assert costs == [2, 0]


def test_polytomies_follow_the_species_tree_in_any_leaf_order():
    assert reconciled("[&R](d,a,c,b);").table["cost"][0] == 0
    parts = ["a.1", "a.2", "(b.1,c.1)", "(a.3,d.1)", "(b.2,d.2)", "c.2", "(c.3,d.3,a.4)"]
    orders = [f"({','.join(random.Random(n).sample(parts, 7))});" for n in range(12)]
    found = reconciled(*orders)
    assert found.table.drop("family").n_unique() == 1
    assert set(found.events.expected().group_by("branch", "type", "expected").len()["len"]) == {12}


def test_one_leaf_and_nodes_with_one_child():
    table = reconciled("a.1;", "((a.1));", "(((a.1,b.1)),(c.1));").table
    assert table.select("cost", "genes").rows() == [(0, 1), (0, 1), (1, 3)]


@pytest.mark.parametrize("costs", [(-1, 1, 1), (1, float("nan"), 1), (1, 0, 0), (1, 1e9, 1)])
def test_impossible_costs_are_refused(costs):
    with pytest.raises(InputError):
        Costs(*costs)


@pytest.mark.parametrize("seed", range(25))
def test_the_written_history_is_possible_and_cheapest(seed):
    species_tree, newick = random_case(seed)
    clades = clades_of(newick, species_tree)
    costs = (3, 1, 1) if seed % 2 else (2, 3, 1)
    found = Reconciler(species_tree, Costs(*costs)).reconcile(clades)
    history = likeliest_history(found, clades, species_tree)
    text = format_recphyloxml(species_tree.names, species_tree.children, "a<b", history)
    xml = ElementTree.fromstring(text)
    below = {
        clade.findtext("name"): sorted(child.findtext("name") for child in clade.findall("clade"))
        for clade in xml.find("spTree").iter("clade")
    }
    events = Counter()
    for clade in xml.find("recGeneTree").iter("clade"):
        event = clade.find("eventsRec")[-1]
        events[event.tag] += 1
        here, children = event.get("speciesLocation"), clade.findall("clade/eventsRec")
        places = sorted(child[-1].get("speciesLocation") for child in children)
        arrivals = [one.get("destinationSpecies") for one in clade.findall("clade/*/transferBack")]
        if event.tag == "branchingOut":
            assert (
                len(arrivals) == 1 and places == sorted([here, *arrivals]) and here not in arrivals
            )
        else:
            expected = {"speciation": below[here], "duplication": [here, here]}
            assert places == expected.get(event.tag, []) and not arrivals
    counts = [events[tag] for tag in ("duplication", "branchingOut", "loss")]
    assert np.dot(counts, costs) == found.cost
    genes = sorted(leaf.get("geneName") for leaf in xml.iter("leaf"))
    assert genes == sorted(parse_newick(newick).leaf_names)
