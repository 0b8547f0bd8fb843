import gzip

import polars as pl
import pytest

from genefate import InputError
from genefate.formats.gene_trees import read_gene_trees, species_tree_file
from genefate.formats.newick import read_newick

ONE, TWO = "((a.1:1,b.1:1):1,c.1:2);", "(a.2,b.2);"
BOTH = {"F1": ["a.1", "b.1", "c.1"], "F2": ["a.2", "b.2"]}


def leaves(path, **options):
    return {tree.family: tree.parse().leaf_names for tree in read_gene_trees(path, **options)}


@pytest.mark.parametrize(
    "text",
    [
        f"family\tnewick\nF1\t{ONE}\nF2\t{TWO}\n",
        f'My trees\r\n\r\nTree,Family\r\n"{ONE}",F1\r\n"{TWO}",F2\r\n',
        f'Family;Newick\nF1;"{ONE}"\nF2;"{TWO}"\n',
        f"family,newick\nF1,{ONE}\nF2,{TWO}\n",
        f"COG\tphylogeny\nF1\t{ONE}\nF2\t{TWO}\n",
        f"F1\t{ONE}\n\nF2\t{TWO}",
        f'"F1","{ONE}"\n"F2","{TWO}"\n',
        f"# trees\nF1: {ONE}\nF2: {TWO}\n",
        f"#NEXUS\nbegin trees;\n translate 1 a.1, 2 'b.1';\n tree F1 [&lnP=-1] = [&R] ((1,2),c.1);"
        f"\n TREE * 'F2' = {TWO}\nend;",
    ],
)
def test_named_trees_in_one_file(write, text):
    assert leaves(write("trees.txt", text)) == BOTH


def test_a_spreadsheet(tmp_path):
    pl.DataFrame({"family": ["F1", "F2"], "newick": [ONE, TWO]}).write_excel(tmp_path / "t.xlsx")
    assert leaves(tmp_path / "t.xlsx") == BOTH


@pytest.mark.parametrize(
    "text", [f"{ONE}\n{TWO}\n", ONE + TWO, f"{ONE}\n{TWO}".replace(",", ",\n")]
)
def test_unnamed_trees_are_numbered(write, text):
    assert leaves(write("trees.nwk", text)) == {"tree1": BOTH["F1"], "tree2": BOTH["F2"]}


def test_a_cut_line_does_not_swallow_the_next(write):
    trees = read_gene_trees(write("trees.nwk", f"{ONE}\n((a.1,b\n{TWO}\n"))
    assert [(tree.line, tree.text) for tree in trees] == [(1, ONE), (2, "((a.1,b"), (3, TWO)]


def test_a_first_row_without_a_tree_is_kept_to_be_reported(write):
    trees = read_gene_trees(write("trees.tsv", f"family\tnewick\nF1\tfailed\nF2\t{TWO}\n"))
    assert [tree.family for tree in trees] == ["F1", "F2"]


def test_a_folder_with_other_files(write):
    write("trees/F1.treefile", ONE)
    write("trees/F1.contree", ONE)
    write("trees/F1.log", "IQ-TREE (version 2)")
    write("trees/F2.txt.gz", gzip.compress(TWO.encode()))
    write("trees/figure.png", b"\x89PNG\0\0")
    species = write("trees/species.nwk", "((a,b),c);")
    assert leaves(species.parent, species_tree=species) == BOTH


@pytest.mark.parametrize("version", [2, 3])
def test_orthofinder_results(write, tmp_path, version):
    run = "OrthoFinder/Results_Jan01"
    species = write(f"{run}/Species_Tree/SpeciesTree_rooted.txt", "((a,b),c);")
    write(f"{run}/Gene_Trees/F1_tree.txt", "(x,y);")
    if version == 2:
        write(f"{run}/Resolved_Gene_Trees/F1_tree.txt", ONE)
        write(f"{run}/Resolved_Gene_Trees/F2_tree.txt", TWO)
    else:
        write(f"{run}/Resolved_Gene_Trees/Resolved_Gene_Trees.txt", f"F1: {ONE}\nF2: {TWO}\n")
    for folder in (tmp_path / run, tmp_path / "OrthoFinder"):
        assert leaves(folder) == BOTH and species_tree_file(folder) == species


def test_a_nexus_species_tree(write):
    text = "#NEXUS\nBEGIN TREES;\n\tUTREE 1 = ((a: 1, b: 1) [&95%={0.5, 2}]: 1, c: 2);\nEND;\n"
    assert read_newick(write("FigTree.tre", text)).lengths[:4] == [1, 1, 1, 2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no gene trees"), (">a\nMKV\n", "no gene trees"), (f"F\t{ONE}\nF\t{TWO}", "line 2")],
)
def test_unusable_files(write, text, cause):
    with pytest.raises(InputError, match=cause):
        read_gene_trees(write("trees.txt", text))
