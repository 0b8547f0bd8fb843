from itertools import combinations

import numpy as np
import polars as pl
import pytest
from scipy import sparse

from genefate import InputError, compute_features
from genefate.features.evidence import Flag, Measure, Sets
from genefate.features.evolution import pair_standing
from genefate.features.genes import COMMON_EVIDENCE, gather
from genefate.features.pairs import PairFeatures
from genefate.features.table import Feature
from genefate.genome.genome import Genome


def described(evidence, pair):
    features = PairFeatures(evidence)
    return dict(
        zip((f.name for f in features.features), features.values(np.array([pair]))[0], strict=True)
    )


# The worked examples in the methods of Cusack and others 2021, and a third gene that is unknown.
CUSACK = [
    Measure(Feature("pI"), np.array([10, 9, np.nan])),
    Flag(Feature("DNA binding"), np.array([1, 0, np.nan])),
    Sets(Feature("terms"), sparse.csr_array(np.array([[1, 1, 0], [0, 1, 1], [0, 0, 0]]))),
]


def test_the_papers_examples():
    assert described(CUSACK, (0, 1)) == pytest.approx(
        {
            "difference in pI": 1,
            "pI (pair mean)": 9.5,
            "pI (higher gene)": 10,
            "pI (lower gene)": 9,
            "pI (pair total)": 19,
            "relative difference in pI": 1 / 9.5,
            "genes with DNA binding": 1,
            "terms in common": 1,
            "terms of either gene": 3,
            "share of terms in common": 1 / 3,
        }
    )


def test_unknown_is_never_zero():
    assert np.isnan(list(described(CUSACK, (0, 2)).values())).all()


def test_every_feature_is_the_same_in_either_order(example):
    genome = Genome.open(example / "genome.toml")
    features = PairFeatures(gather(genome, COMMON_EVIDENCE, 1))
    pairs = np.random.default_rng(0).integers(len(genome.genes), size=(500, 2))
    np.testing.assert_array_equal(features.values(pairs), features.values(pairs[:, ::-1]))
    six = {"function", "evolution", "protein", "expression", "epigenetic", "network"}
    assert {feature.category for feature in features.features} >= six


@pytest.mark.parametrize("seed", range(5))
def test_standing_among_paralogs_agrees_with_counting(seed):
    random = np.random.default_rng(seed)
    pairs = [pair for pair in combinations(range(12), 2) if random.random() < 0.3]
    closeness = random.integers(1, 9, len(pairs)) / 8 * 0.93
    table, _ = pair_standing(pl.DataFrame(pairs, ["a", "b"], orient="row"), closeness, 12)
    for pair, own, row in zip(pairs, closeness, table.iter_rows(named=True), strict=True):
        others = [
            [c for p, c in zip(pairs, closeness, strict=True) if gene in p and p != pair]
            for gene in pair
        ]
        closer = [sum(c > own for c in side) for side in others]
        assert (row["closer paralogs (lower gene)"], row["closer paralogs (higher gene)"]) == (
            min(closer),
            max(closer),
        )
        assert row["closeness of a third copy"] == pytest.approx(max([0, *others[0], *others[1]]))


def test_the_command_writes_what_python_returns(example, command, tmp_path):
    manifest, pairs = example / "genome.toml", example / "mutants.tsv"
    assert command("features", manifest, "--pairs", pairs, "-o", tmp_path / "f.tsv").exit_code == 0
    expected = compute_features(manifest, pairs=pairs).collect()
    assert pl.read_csv(tmp_path / "f.tsv", separator="\t", schema=expected.schema).equals(expected)
    assert expected.select("gene_a", "gene_b").equals(
        pl.read_csv(pairs, separator="\t", columns=[0, 1])
    )


def test_a_listed_pair_with_an_unknown_gene_is_named(example, write):
    with pytest.raises(InputError, match="line 2: 'XYZ' matches no"):
        compute_features(
            example / "genome.toml", pairs=write("p.tsv", "gene_a\tgene_b\nDEM1\tXYZ\n")
        )
