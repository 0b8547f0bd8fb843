import numpy as np
import pytest
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score

from genefate.stats.clustering import (
    METHODS,
    UNCLUSTERED,
    cluster,
    topological_overlap,
    unit_profiles,
)


@pytest.mark.parametrize("most", [6000, 120])
@pytest.mark.parametrize("method", METHODS)
def test_planted_modules_are_found_whether_or_not_all_rows_are_clustered(method, most):
    random = np.random.default_rng(0)
    planted = random.integers(4, size=400)
    values = random.normal(size=(4, 30))[planted] + random.normal(0, 0.4, (400, 30))
    values[0], values[1, 2:] = 7, np.nan
    found = cluster(unit_profiles(values), method, [4, 1000], most=most)
    assert (found[:2] == UNCLUSTERED).all()
    assert adjusted_rand_score(planted[2:], found[2:, 0]) > 0.95
    assert len(set(found[2:, 1])) > 100


@pytest.mark.parametrize("linkage", ["complete", "average"])
def test_linkage_is_scipys_on_correlation_distance(linkage):
    values = np.random.default_rng(1).normal(size=(80, 12))
    expected = hierarchy.fcluster(hierarchy.linkage(values, linkage, "correlation"), 7, "maxclust")
    found = cluster(unit_profiles(values), f"{linkage} linkage", [7])[:, 0]
    assert adjusted_rand_score(expected, found) == 1


def test_topological_overlap_follows_its_definition():
    values = np.random.default_rng(2).normal(size=(12, 5))
    links = ((1 + np.corrcoef(values)) / 2) ** 12 * (1 - np.eye(12))
    overlap = topological_overlap(unit_profiles(values))
    for i, j in zip(*np.triu_indices(12, 1), strict=True):
        shared = sum(links[i, k] * links[k, j] for k in range(12)) + links[i, j]
        expected = shared / (min(links[i].sum(), links[j].sum()) + 1 - links[i, j])
        assert overlap[i, j] == pytest.approx(expected, abs=1e-5)
