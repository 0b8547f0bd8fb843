from itertools import combinations, pairwise

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.homology_accuracy import arabidopsis_scores
from genefate.homology.chains import best_chains
from genefate.homology.events import dated_blocks
from genefate.homology.synteny import GeneOrder, blocks_within


def order(chromosomes, genes_each):
    names = np.repeat([f"c{n}" for n in range(chromosomes)], genes_each)
    starts = np.tile(np.arange(genes_each) * 1000, chromosomes)
    return GeneOrder.of(pl.DataFrame({"chromosome": names, "start": starts, "end": starts + 500}))


def anchors(pairs, genes):
    hits = pl.DataFrame(sorted(pairs), ["a", "b"], orient="row")
    found = blocks_within(hits.with_columns(evalue=1e-50, similarity=0.5), genes)
    return {tuple(sorted(pair)) for pair in found.select("a", "b").rows()}


def scattered(seed, count, genes):
    pairs = np.random.default_rng(seed).choice(genes, (count, 2), replace=False)
    return set(map(tuple, np.sort(pairs).tolist()))


@given(st.sets(st.tuples(st.integers(0, 12), st.integers(0, 12)), min_size=1, max_size=8))
def test_the_best_chain_is_the_best_of_all_subsets(points):
    points = np.array(sorted(points))

    def score(chain):
        across, up = np.diff(points[list(chain)], axis=0).T
        is_chain = (across > 0).all() and abs(np.sign(up).sum()) == len(up)
        return np.sum(9 - across - abs(up)) * (is_chain and max(*across, *abs(up)) <= 4)

    subsets = (c for n in range(2, len(points) + 1) for c in combinations(range(len(points)), n))
    found = best_chains(points, 4, lambda across, up: 9 - across - up)
    assert (found[0][0] if found else 0) == max(map(score, subsets), default=0)


@pytest.mark.parametrize("seed", range(5))
def test_scattered_duplicates_make_no_block(seed):
    assert not anchors(scattered(seed, 1000, 5000), order(10, 500))


def test_blocks_run_either_way_and_stop_at_chromosome_ends():
    forward = {(10 + 2 * n, 1100 + n) for n in range(10)}
    backward = {(600 + n, 2300 - 3 * n) for n in range(10)}
    across_an_end = {(2996 + n, 4200 + n) for n in range(8)}
    assert anchors(forward | backward | across_an_end, order(10, 500)) >= forward | backward
    assert not anchors(across_an_end, order(10, 500))


def test_a_tandem_array_is_not_a_block():
    assert not anchors(set(combinations(range(100, 160), 2)), order(1, 500))


def test_many_short_blocks_are_believed_where_one_is_not():
    blocks = [{(60 * k + n, 4900 - 70 * k + 2 * n) for n in range(3)} for k in range(30)]
    planted = set().union(*blocks)
    used = {gene for pair in planted for gene in pair}
    noise = {pair for pair in scattered(0, 400, 5000) if used.isdisjoint(pair)}
    found = anchors(planted | noise, order(1, 5000))
    assert planted <= found and len(found - planted) <= 0.15 * len(found)
    assert not anchors(blocks[0] | noise, order(1, 5000))


def events(medians, borders=()):
    random = np.random.default_rng(0)
    ks = np.repeat(medians, 15) * random.lognormal(0, 0.3, 15 * len(medians))
    rows = pl.DataFrame({"block": np.arange(len(ks)) // 15, "a": range(len(ks)), "rough_ks": ks})
    rows = rows.with_columns(b=pl.col("a") + len(ks))
    return dated_blocks(rows.drop("rough_ks"), rows, borders)["event"].to_list()


def test_events_are_the_peaks_of_the_blocks():
    assert events([0.8] * 40) == [1] * 40
    assert events([0.3] * 20 + [0.9] * 10 + [2.2] * 10) == [1] * 20 + [2] * 10 + [3] * 10
    assert events([0.8] * 20 + [np.inf] * 5) == [1] * 20 + [2] * 5
    assert events([3] * 20 + [np.inf] * 5) == [1] * 25
    assert events([0.05] + [0.8] * 30) == [None] + [1] * 30
    assert events([0.5, 2, 4], borders=[1, 3]) == [1, 2, 3]


def test_arabidopsis_pairs_match_the_published_ones(shared):
    scores = arabidopsis_scores()
    assert scores["wgd F1"] >= 0.92 and scores["tandem recall"] >= 0.88


def test_order_follows_position_not_name():
    positions = pl.DataFrame({"chromosome": ["a", "a", None, "a"], "start": [900, 1000, None, 80]})
    slots = GeneOrder.of(positions.with_columns(end="start")).slots
    assert [b - a for a, b in pairwise(slots[[3, 0, 1]])] == [1, 1] and slots[2] == -1
