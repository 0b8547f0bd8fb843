import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import given
from hypothesis import strategies as st

from genefate.homology.alignment import align, compare
from genefate.homology.residues import ALPHABET, pack_proteins
from tests.homology.simulated import mutated, random_protein

NEEDLE = PairwiseAligner(
    mode="global",
    substitution_matrix=substitution_matrices.load("BLOSUM62"),
    open_gap_score=-10,
    extend_gap_score=-0.5,
    end_gap_score=0,
)
FIRST, SECOND = np.array([0]), np.array([1])
proteins = st.text(ALPHABET, min_size=1, max_size=90)


def path_score(codes, first, second):
    """What the aligned columns earn, less the gaps between them."""
    letters = [ALPHABET[code] for code in codes]
    score = sum(
        NEEDLE.substitution_matrix[letters[x], letters[y]]
        for x, y in zip(first, second, strict=True)
    )
    gaps = np.abs(np.r_[np.diff(first), np.diff(second)]) - 1
    return score - np.sum(9.5 + gaps[gaps > 0] / 2)


@given(proteins, proteins, proteins)
def test_score_is_optimal_in_either_order(left, middle, right):
    pair = [left + middle + right, left + right[::-1] + right]
    packed = pack_proteins(pair)
    there, back = align(packed, FIRST, SECOND), align(packed, SECOND, FIRST)
    assert there.score[0] == back.score[0] == max(NEEDLE.score(*pair), 0)
    assert there.identity[0] == back.identity[0]


@pytest.mark.parametrize("length", [300, 3500])
def test_path_earns_the_score_even_past_sixteen_bits(length):
    random = np.random.default_rng(0)
    one = random_protein(random, length) + "W" * length
    other = mutated(random, one[:100] + one[140:200] + "PPPPP" + one[200:], 0.1)
    packed = pack_proteins([one, other])
    found = align(packed, FIRST, SECOND)
    assert found.score[0] == NEEDLE.score(one, other)
    assert path_score(packed.codes, found.first.codes, found.second.codes) == found.score[0]


def test_identity_counts_gaps_and_unknown_proteins_have_none():
    protein = random_protein(np.random.default_rng(0))
    packed = pack_proteins([protein, protein.lower(), protein[:100], "", "A" * 13_000])
    found = compare(packed, np.array([0, 0, 0, 4]), np.array([1, 2, 3, 4]), jobs=1)
    np.testing.assert_allclose(found["identity"], [1, 0.5, np.nan, np.nan])
    np.testing.assert_allclose(found["similarity"], [1, 0.5**0.5, np.nan, np.nan], atol=0.02)
