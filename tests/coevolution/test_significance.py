import itertools
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genefate.coevolution.background_null import BackgroundNull, upper_tail
from genefate.coevolution.coins import event_chances
from genefate.coevolution.cost_table import Costs
from genefate.coevolution.events import Events
from genefate.coevolution.families import reconcile_families
from genefate.coevolution.groups import group_p_values
from genefate.coevolution.matrices import paper_matrix, row_products
from genefate.coevolution.modules import find_modules
from genefate.coevolution.paper_null import approximate_tail, exact_tails, score_moments
from genefate.coevolution.scan import PARTNERS, scan_pairs
from genefate.coevolution.simulate import simulate_families
from genefate.demo.trees import random_species_tree
from genefate.formats.gene_trees import TreeText
from genefate.stats.corrections import benjamini_hochberg

TREE = random_species_tree(30, np.random.default_rng(1)).scaled(500)


def simulated_null(groups):
    rows = simulate_families(TREE, groups, seed=0, jobs=1).select("family", "newick").rows()
    trees = [TreeText(family, text, Path(), None) for family, text in rows]
    return BackgroundNull(reconcile_families(TREE, trees, costs=Costs(), jobs=1), 1)


@given(st.lists(st.lists(st.floats(0, 1), max_size=3), min_size=3, max_size=3))
def test_scores_equal_the_mean_over_every_toss_of_the_coins(weights):
    parts = [event_chances(np.zeros(len(own), int), np.array(own)) for own in weights]
    events = Events.join("abc", ["x"], parts)
    pair = everyone = 0
    for tosses in itertools.product(*(itertools.product((0, 1), repeat=len(w)) for w in weights)):
        coins = zip(itertools.chain(*weights), itertools.chain(*tosses), strict=True)
        chance = np.prod([weight if up else 1 - weight for weight, up in coins])
        counts = list(map(sum, tosses))
        pair, everyone = pair + chance * min(counts[:2]), everyone + chance * min(counts)
    product = row_products(paper_matrix(events), np.array([0]), np.array([1]))
    assert [*product, *events.shared_totals([0, 1])] == pytest.approx([pair] * 3, abs=1e-6)
    assert events.shared_totals([0, 1, 2])[1] == pytest.approx(everyone, abs=1e-6)


def test_the_recursion_equals_listing_every_placement():
    lengths = np.array([1, 2.5, 0.5])
    tails, shares = exact_tails(lengths, 4), lengths / lengths.sum()
    for n1, n2 in itertools.product(range(5), range(4)):
        expected = np.zeros(5)
        for bins in itertools.product(range(3), repeat=n1 + n2):
            common = sum(min(bins[:n1].count(b), bins[n1:].count(b)) for b in range(3))
            expected[: common + 1] += shares[list(bins)].prod()
        assert tails[:, n1, n2] == pytest.approx(expected)


def test_the_approximation_is_close_to_the_recursion():
    lengths, counts = TREE.lengths[:-1], np.array([3, 10, 30])
    tails, (mean, variance) = exact_tails(np.repeat(lengths, 3), 30), score_moments(lengths, counts)
    for at, count in enumerate(counts):
        exact = tails[1:, count, 30]
        assert mean[at, -1] == pytest.approx(exact.sum())
        rough = approximate_tail(np.arange(1, 31), mean[at, -1], variance[at, -1])
        assert rough[exact > 0.01] == pytest.approx(exact[exact > 0.01], rel=0.1)
        assert np.abs(np.log(rough[exact > 1e-6] / exact[exact > 1e-6])).max() < np.log(5)


def test_one_shared_event_is_no_rarer_than_its_bin():
    chance = np.array([0.001, 0.01, 0.06, 0.1])
    p = upper_tail(np.ones(4), chance, chance * (1 - chance))
    assert (p > 0.5 * chance).all() and (p < 1.3 * chance).all()


def test_independent_families_give_few_small_p_values():
    null = simulated_null([(1, 0)] * 300)
    p = null.p_values(slice(0, 300), slice(0, 300))[np.triu_indices(300, 1)]
    assert 0.02 < (p < 0.05).mean() < 0.06 and (p < 0.001).mean() < 0.001
    assert benjamini_hochberg(p).min() > 0.05
    groups = [group_p_values(list(range(at, at + 4)), null)[0] for at in range(0, 300, 4)]
    assert np.mean(np.less(groups, 0.05)) < 0.1


def test_coupled_families_are_found_and_a_stranger_among_them_is_named():
    null = simulated_null([(4, 0.8)] + [(2, 0.7)] * 50)
    everyone = slice(0, 104)
    p = null.p_values(everyone, everyone)
    assert (p.diagonal(1)[4::2] < 0.05).mean() > 0.85
    whole, members = group_p_values([0, 1, 2, 3, 10], null)
    assert whole < 1e-4 and members[:4].max() < 0.01 < members[4]
    assert group_p_values([4, 5], null)[0] == pytest.approx(p[4, 5], rel=1e-3)


@pytest.mark.parametrize("keep", [30, 10_000])
def test_a_scan_keeps_the_best_pairs_and_its_q_values_count_them_all(keep):
    random = np.random.default_rng(0)
    scores = np.triu(random.random((70, 70), np.float32), 1)
    p = np.triu(random.random((70, 70)) ** 2, 1)
    scores, p = scores + scores.T + np.eye(70), p + p.T
    scan = scan_pairs(70, lambda *t: scores[t], lambda *t: p[t], keep=keep, tile_size=32, jobs=2)
    a, b = np.triu_indices(70, 1)
    q = benjamini_hochberg(p[a, b])
    wanted = (np.argsort(np.argsort(-scores[a, b])) < keep) | (
        np.argsort(np.argsort(p[a, b])) < keep
    )
    tenth = np.sort(scores)[:, -PARTNERS - 1]
    wanted |= scores[a, b] >= np.minimum(tenth[a], tenth[b])
    order = np.flatnonzero(wanted)[np.argsort(-scores[a, b][wanted], kind="stable")]
    assert scan.pairs.select("a", "b").rows() == list(zip(a[order], b[order], strict=True))
    assert scan.pairs["q"].to_numpy() == pytest.approx(q[order], rel=1e-9 if keep > 30 else 0.003)
    assert (scan.pair_count, scan.below_5_percent) == (len(a), (p[a, b] < 0.05).sum())
    assert scan.discoveries == (q < 0.05).sum() > 30


def test_a_family_between_two_modules_does_not_chain_them():
    edges = [*itertools.combinations(range(4), 2), *itertools.combinations(range(4, 7), 2)]
    pairs = pl.DataFrame([*edges, (3, 7), (4, 7), (3, 4)], ["a", "b"], orient="row")
    assert find_modules(pairs.with_columns(p=1e-9, q=1e-6)) == [[0, 1, 2, 3], [4, 5, 6]]
