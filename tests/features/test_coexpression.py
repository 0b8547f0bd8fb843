import numpy as np
import polars as pl
from scipy import stats

from genefate.features.coexpression import correlation_points, same_cluster
from genefate.features.neighbours import neighbour_matrix
from genefate.genome.genome import Genome


def test_points_give_pearson_spearman_and_shrunk_partial_correlation():
    random = np.random.default_rng(0)
    values = random.normal(size=(40, 2)) @ random.normal(size=(2, 9)) + random.normal(size=(40, 9))
    found = {name: own @ own.T for name, own in correlation_points(values).items()}
    correlations, apart, n = np.corrcoef(values), ~np.eye(40, dtype=bool), 9
    np.testing.assert_allclose(found["Pearson"], correlations, atol=1e-5)
    np.testing.assert_allclose(found["Spearman"], stats.spearmanr(values, axis=1)[0], atol=1e-5)
    # Schäfer and Strimmer's formulas, with the whole matrix.
    standard = stats.zscore(values, axis=1, ddof=1)
    products = standard[:, None] * standard[None]
    variances = n / (n - 1) ** 3 * np.sum((products - products.mean(2, keepdims=True)) ** 2, 2)
    shrinkage = variances[apart].sum() / np.sum(correlations[apart] ** 2)
    inverse = np.linalg.inv((1 - shrinkage) * correlations + shrinkage * np.eye(40))
    expected = -inverse / np.sqrt(np.outer(np.diag(inverse), np.diag(inverse)))
    np.testing.assert_allclose(found["partial"][apart], expected[apart], atol=1e-5)


def test_twins_share_every_cluster_and_opposites_none(write):
    values = np.random.default_rng(1).normal(size=(60, 8))
    values[1], values[2], values[3] = 2 * values[0], -values[0], 0
    rows = [f"g{at}x,{','.join(map(str, row))}" for at, row in enumerate(values)]
    write("e.csv", "\n".join(["gene,a,b,c,d,e,f,g,h", *rows]))
    genome = Genome.open(
        write("g.toml", 'expression = { file = "e.csv", values = "fold_changes" }')
    )
    parts = list(same_cluster(genome, 1))
    assert [len(part.features) for part in parts] == [4, 4, 4]
    for part in parts:
        twins, opposites, flat = part.values(np.zeros(3, int), np.array([1, 2, 3]))
        assert twins[:3].all()
        assert not opposites.any()
        assert np.isnan(flat).all()


def test_genomic_clusters_match_brute_force():
    random = np.random.default_rng(2)
    starts, chromosomes = random.permutation(60_000)[:150], random.integers(2, size=150)
    starts = starts * (1 + 6 * chromosomes)
    ends = starts + random.integers(100, 3000, 150)
    positions = pl.DataFrame({"chromosome": chromosomes.astype(str), "start": starts, "end": ends})
    found = neighbour_matrix(positions).toarray()
    for a, b in np.ndindex(150, 150):
        low, high = sorted([a, b], key=starts.__getitem__)
        between = (
            (chromosomes == chromosomes[a]) & (starts > starts[low]) & (starts <= starts[high])
        )
        is_near = between.sum() <= 10 and starts[high] - ends[low] <= 10_000
        assert found[a, b] == (a != b and chromosomes[a] == chromosomes[b] and is_near)
