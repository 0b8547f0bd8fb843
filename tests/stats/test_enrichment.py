import numpy as np
import pytest
from scipy import sparse, stats

from genefate.stats.enrichment import enrichment


def test_each_term_equals_fishers_test_among_annotated_background_rows():
    random = np.random.default_rng(0)
    dense = random.random((300, 12)) < 0.15
    chosen, background = random.random(300) < 0.2, random.random(300) < 0.8
    dense[chosen, 0] |= random.random(chosen.sum()) < 0.7
    table = enrichment(sparse.csr_array(dense * 1.0), list("abcdefghijkl"), chosen, background)
    assert table["term"][0] == "a" and table["q"][0] < 1e-6 < table["q"][1]
    inside, outside = chosen & dense.any(1), ~chosen & background & dense.any(1)
    for term, p in table.select("term", "p").iter_rows():
        has = dense[:, "abcdefghijkl".index(term)]
        cells = [[(rows & has).sum(), (rows & ~has).sum()] for rows in (inside, outside)]
        assert p == pytest.approx(stats.fisher_exact(cells, alternative="greater").pvalue, 1e-5)


def test_nothing_chosen_gives_an_empty_table():
    table = enrichment(sparse.csr_array(np.ones((5, 1))), ["a"], np.zeros(5, bool))
    assert table.is_empty() and "q" in table.columns
