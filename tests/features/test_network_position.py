from itertools import combinations

import numpy as np
import pytest
from scipy import sparse

from genefate.features.embedding import leading_axes
from genefate.features.network_position import centralities, spectral_embedding


def network(seed, chances):
    upper = np.triu(np.random.default_rng(seed).random(chances.shape) < chances, 1)
    return sparse.csr_array((upper | upper.T).astype(np.float32))


@pytest.mark.parametrize("seed", range(4))
def test_centralities_equal_their_definitions(seed):
    links = network(seed, np.full((14, 14), 0.25))
    dense, found = links.toarray().astype(float), centralities(links)
    distances = sparse.csgraph.shortest_path(dense, unweighted=True)
    # The walks between two genes that are as long as their distance are the shortest paths.
    walks = np.array([np.linalg.matrix_power(dense, length) for length in range(14)])
    paths = sum(walk * (distances == length) for length, walk in enumerate(walks))
    betweenness = np.zeros(14)
    for a, b in combinations(range(14), 2):
        between = (distances[a] + distances[b] == distances[a, b]) & ~np.isin(range(14), (a, b))
        betweenness += between * paths[a] * paths[b] / max(paths[a, b], 1)
    np.testing.assert_allclose(10 ** found["betweenness (log10)"] - 1, betweenness, atol=1e-6)
    degrees = dense.sum(axis=1)
    np.testing.assert_allclose(found["clustering"] * degrees * (degrees - 1), np.diag(walks[3]))
    rank = np.linalg.solve(np.eye(14) - 0.85 * dense / np.maximum(degrees, 1), 0.15 * (degrees > 0))
    np.testing.assert_allclose(found["PageRank"], rank, rtol=1e-3)
    for k in range(1, 5):
        core = np.ones(14, bool)
        for _ in range(14):
            core &= dense @ core >= k
        assert ((found["core number"] >= k) == core).all()


def test_the_embedding_keeps_communities_together_and_outsiders_unknown():
    community = np.arange(91) // 30
    chances = np.where(community[:, None] == community, 0.4, 0.01) * (np.arange(91) < 90)
    points = spectral_embedding(network(0, chances), 3)
    assert np.isnan(points[90]).all()
    same = community[:90, None] == community[:90]
    likeness = points[:90] @ points[:90].T
    assert likeness[same].min() > likeness[~same].max()


def test_leading_axes_are_those_of_the_exact_decomposition():
    matrix = np.random.default_rng(0).normal(size=(80, 40)) * 0.8 ** np.arange(40)
    left, strengths, _ = np.linalg.svd(matrix, full_matrices=False)
    np.testing.assert_allclose(
        abs(leading_axes(matrix, 4)[0]), abs(left * strengths)[:, :4], atol=1e-4
    )
