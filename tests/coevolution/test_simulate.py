import numpy as np
import pytest

from genefate.coevolution.simulate import simulate_families
from genefate.demo.trees import random_species_tree
from genefate.formats.newick import parse_newick

TREE = random_species_tree(12, np.random.default_rng(0)).scaled(500)


def test_fully_coupled_families_are_identical():
    families = simulate_families(TREE, [(3, 1.0)] * 20, seed=0)
    assert families.select("group", "newick").n_unique() == 20 == families["newick"].n_unique()


@pytest.mark.parametrize("group", [(1, 0.0), (2, 0.5), (4, 0.3)])
def test_coupling_leaves_each_family_its_own_rates(group):
    families = simulate_families(TREE, [group] * 400, seed=1)
    rates = families.select("duplication_rate", "transfer_rate", "loss_rate").to_numpy()
    growth = (rates @ [1, 1, -1])[:, None]
    # Every branch holds exp(growth * time) genes on average, whatever the coupling.
    top, bottom = 500 - TREE.ages[TREE.parents], 500 - TREE.ages
    exposure = ((np.exp(growth * bottom) - np.exp(growth * top)) / growth).sum(1)
    events = families.select("duplications", "transfers", "losses").sum().row(0)
    assert events == pytest.approx(exposure @ rates, rel=0.15)
    assert families["genes"].mean() == pytest.approx(12 * np.exp(500 * growth).mean(), rel=0.08)


def test_rates_follow_the_papers_scheme_and_trees_are_dated():
    families = simulate_families(TREE, [(1, 0.0)] * 100, seed=2)
    birth = families["duplication_rate"] + families["transfer_rate"]
    assert families["loss_rate"].is_between(0.001, 0.0018).all()
    assert (birth / families["loss_rate"]).is_between(0.5, 1.1).all()
    assert (families["duplication_rate"] / birth).is_between(0.7, 1).all()
    for tree in map(parse_newick, families["newick"]):
        ages = []
        for below in tree.children:
            each = [ages[child] + tree.lengths[child] for child in below] or [0]
            assert max(each) - min(each) < 1e-5 and max(each) <= 500.001
            ages.append(each[0])
