from pathlib import Path

import pytest

from genefate import InputError
from genefate.coevolution.leaf_species import LeafSpecies
from genefate.coevolution.species_tree import dated_species_tree
from genefate.formats.gene_trees import TreeText
from genefate.formats.newick import parse_newick


def ages(newick):
    tree = dated_species_tree(parse_newick(newick))
    count = len(tree.species)
    return list(zip(tree.names[count:], tree.ages[count:].tolist(), strict=True)), tree.notes


def test_rounded_dates_are_dates_and_branches_are_named_in_text_order():
    found = ages("((9606:1,9598:1.001):1,10090:2);")
    assert found == ([("9598|9606", 1.001), ("10090|9598", 2.001)], ())


def test_of_equal_ages_the_first_to_close_is_younger():
    assert [name for name, _ in ages("((c:1,d:1):1,(a:1,b:1):1);")[0]] == ["c|d", "a|b", "a|c"]


def test_lengths_that_are_not_dates_give_mean_distances():
    found, notes = ages("((a:1,b:3):2,c:1);")
    assert found == [("a|b", 2), ("a|c", 3)] and "mean distance" in notes[0]
    assert ages("((a:9,b:9):0,c:0);")[0] == [("a|b", 9), ("a|c", 9)]


def test_without_lengths_the_order_of_the_text_does_not_matter():
    found, notes = ages("((c,d),((b,a),e));")
    assert found == [("a|b", 1), ("c|d", 1), ("a|e", 2), ("a|c", 3)]
    assert ages("((e,(a,b)),(d,c));") == (found, notes) and "lacks branch lengths" in notes[0]


def test_a_polytomy_is_resolved_by_name():
    found, notes = ages("(c:1,b:1,a:1);")
    assert found == [("a|b", 1), ("a|c", 1)] and "more than two" in notes[0]


@pytest.mark.parametrize(
    ("newick", "cause"),
    [("(a:1,b:2,(c:1,d:5):1);", "unrooted"), ("((a,b),a);", "repeats a"), ("a;", "1 species")],
)
def test_unusable_species_trees(newick, cause):
    with pytest.raises(InputError, match=cause):
        ages(newick)


def species_of(species, leaves, species_map=None):
    text = TreeText("f", "(" + ",".join(f"'{leaf}'" for leaf in leaves) + ");", Path(), 1)
    return [species[at] for at in LeafSpecies(species, [text], species_map).of(text.parse())[:-1]]


def test_species_names_may_hold_the_separator():
    species = ["E_coli", "E_coli_K12", "B.sub 168", "11", "117"]
    leaves = ["E_coli_K12_b1", "E_coli_K1", "B_sub_168_x", "e coli|7", "117.11", "11"]
    assert species_of(species, leaves) == [species[at] for at in (1, 0, 2, 0, 4, 3)]


def test_species_may_end_the_names():
    assert species_of(["HUMAN", "RAT"], ["P53_HUMAN", "RAT_HUMAN", "x@RAT"]) == ["HUMAN"] * 2 + [
        "RAT"
    ]


def test_a_gene_number_is_not_taken_for_a_missing_species():
    with pytest.raises(InputError, match=r"no species for 99\.117"):
        species_of(["11", "117"], ["11.a", "117.b", "99.117"])


@pytest.mark.parametrize("text", ["g1\tb\ng2\ta\n", "Species,Gene\nB,g1\n\na,g2\n", "b g1\na g2\n"])
def test_a_map_in_either_order(write, text):
    assert species_of(["a", "b"], ["g1", "g2", "a.3"], write("map.txt", text)) == ["b", "a", "a"]


def test_a_mapped_species_that_the_tree_lacks_is_named(write):
    with pytest.raises(InputError, match="lacks yak"):
        species_of(["a", "b"], ["g1", "g2"], write("map.tsv", "gene\tspecies\ng1\ta\ng2\tyak\n"))
