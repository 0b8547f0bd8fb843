import shutil

import numpy as np
import polars as pl
import pyopal
import pytest
from scipy.optimize import brentq

from genefate.homology import families
from genefate.homology.composition import UNGAPPED_LAMBDA, residue_shares, score_scales
from genefate.homology.paralogs import find_paralogs
from genefate.homology.residues import BLOSUM62, pack_proteins
from genefate.homology.search import ALIGNER, search_between, search_within
from genefate.run.errors import InputError
from tests.homology.simulated import fasta, mutated, random_protein


def pairs(hits):
    return set(hits.select("a", "b").rows())


@pytest.fixture(scope="module")
def proteome():
    """Thirty families of three."""
    random = np.random.default_rng(0)
    founders = [random_protein(random, length) for length in random.integers(120, 500, 30)]
    return [mutated(random, founder, share) for founder in founders for share in (0, 0.3, 0.5)]


def test_finds_what_aligning_every_pair_finds(proteome):
    database = pyopal.Database(proteome)
    strong = {
        (a, result.target_index)
        for a, protein in enumerate(proteome)
        for result in ALIGNER.align(protein, database, mode="score")
        if a < result.target_index and result.score > 150
    }
    hits = search_within(proteome, 1e-5, jobs=1)
    assert len(strong) > 80
    assert len(strong & pairs(hits)) >= 0.97 * len(strong)
    assert all(a // 3 == b // 3 for a, b in pairs(hits))
    assert hits.equals(search_within(proteome, 1e-5, jobs=2))


def test_between_species_pairs_only_across(proteome):
    hits = search_between(proteome[::3], proteome[1::3], 1e-5, best=5, jobs=1)
    assert pairs(hits) == {(n, n) for n in range(30)}


@pytest.mark.parametrize("residues", ["Q", "QN", "STP", "EKLQRA", "GSTNPAV"])
def test_biased_stretches_do_not_pair_unrelated_proteins(proteome, residues):
    random = np.random.default_rng(1)
    biased = [
        random_protein(random, 80) + "".join(random.choice(list(residues), 300)) for _ in range(6)
    ]
    relative = mutated(random, biased[0][:80], 0.05) + biased[0][80:]
    found = pairs(search_within([*biased, relative, *proteome], 1e-5, jobs=1))
    assert {pair for pair in found if pair[0] < 7} == {(0, 6)}


@pytest.mark.parametrize("proteins", [["", ""], ["M"], ["XXXXXXXXXXXXXXXXXXXX", "MUB", ""]])
def test_odd_proteins_give_no_hits(proteins):
    assert search_within(proteins, 1e-5, jobs=1).is_empty()


def test_scale_solves_karlin_and_altschuls_equation():
    random = np.random.default_rng(2)
    packed = pack_proteins([random_protein(random, 2000) + "EK" * 400 for _ in range(2)])
    p, q = (np.bincount(packed[n], minlength=21) / len(packed[n]) for n in range(2))
    exact = brentq(lambda x: p @ np.exp(x * BLOSUM62) @ q - 1, 0.01, 1) / UNGAPPED_LAMBDA
    assert exact < 0.9
    assert score_scales(residue_shares(packed), np.array([0]), np.array([1]))[0] == pytest.approx(
        exact, abs=0.02
    )


@pytest.mark.parametrize("sizes", [(1, 1, 1), (4, 1, 4), (2, 3, 6), (1, 5, 1)])
def test_a_shared_domain_does_not_chain_families_unless_asked(open_genome, sizes):
    random = np.random.default_rng(3)
    left, right = random_protein(random), random_protein(random)
    founders = dict(zip(("left", "fused", "right"), (left, left + right, right), strict=True))
    proteins = {
        f"{name}{n}": mutated(random, founder, 0.15)
        for (name, founder), size in zip(founders.items(), sizes, strict=True)
        for n in range(size)
    }
    family = find_paralogs(open_genome(proteins=fasta(proteins))).family
    assert family[0] != family[-1]
    assert len(set(family[: sizes[0]])) == len(set(family[-sizes[2] :])) == 1
    chained = open_genome('[homology]\nclustering = "single linkage"', proteins=fasta(proteins))
    assert not find_paralogs(chained).family.any()


def test_a_table_of_each_genes_best_few_hits_still_gives_whole_families():
    random = np.random.default_rng(4)
    rows = {
        tuple(sorted((gene, other)))
        for gene in range(60)
        for other in (gene // 30 * 30 + random.choice(30, 5, replace=False)).tolist()
        if other != gene
    }
    hits = pl.DataFrame(sorted(rows | {(0, 59)}), ["a", "b"], orient="row")
    family = families.markov_clusters(
        60, hits.with_columns(evalue=1e-50, similarity=pl.lit(None, float))
    )
    assert family.tolist() == [0] * 30 + [1] * 30


@pytest.mark.skipif(not shutil.which("diamond"), reason="DIAMOND is not installed")
def test_diamond_finds_the_same_families(open_genome, proteome):
    proteins = fasta({f"p{n}": protein for n, protein in enumerate(proteome)})
    found = find_paralogs(open_genome('[homology]\nsearch = "DIAMOND"', proteins=proteins), jobs=1)
    assert all(a // 3 == b // 3 for a, b in pairs(found.pairs))
    assert found.pairs["evalue"].count() > 80


def test_a_missing_diamond_is_named(open_genome, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="diamond, which is not on the PATH"):
        find_paralogs(open_genome('[homology]\nsearch = "diamond"', proteins=">a\nMKLEFW\n"))
