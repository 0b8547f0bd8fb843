import io
import math

import pytest
from Bio import Phylo
from hypothesis import given
from hypothesis import strategies as st

from genefate import InputError
from genefate.formats.newick import Tree, format_newick, parse_newick, read_newick, split_trees


def test_nodes_come_children_first():
    tree = parse_newick("((a:1,b_c:2e-1)95:3,d);")
    assert tree.names == ["a", "b_c", "95", "d", ""]
    assert tree.children == [(), (), (0, 1), (), (2, 3)]
    assert tree.parents == [2, 2, 4, 4, -1]
    assert tree.lengths[:3] == [1, 0.2, 3] and math.isnan(tree.lengths[3])


@pytest.mark.parametrize(
    ("text", "leaves"),
    [
        ("a;", ["a"]),
        ("(a)", ["a"]),
        (" ( (a , b) 0.9/100 : 1 ,\n\tHomo sapiens:2 ) ;\n", ["a", "b", "Homo sapiens"]),
        ("('a,(b):;[c]':1,'it''s',\"x y\");", ["a,(b):;[c]", "it's", "x y"]),
        ("[&R] (a[&&NHX:S=x,y]:1,b:[it's]2[90]);", ["a", "b"]),
        ("(5'-nt,3'-nt);", ["5'-nt", "3'-nt"]),
    ],
)
def test_dialects(text, leaves):
    assert parse_newick(text).leaf_names == leaves


def test_rooting_marks():
    marks = [parse_newick(f"{mark}(a,b,c);").rooted for mark in ("[&R]", "[&u] ", "")]
    assert marks == [True, False, None]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("((a,b),c;", "never closed"),
        ("(a,b));", "never opened"),
        ("(a,b)(c,d);", "comma is missing"),
        ("(a(b,c));", "comma is missing"),
        ("(a,,b);", "no name"),
        ("(a:x,b);", "not a branch length"),
        ("(a,'b);", "quotation mark"),
        ("(a,b);(c,d);", "follows its semicolon"),
        ("", "empty"),
    ],
)
def test_malformed_text_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_newick(text)


def test_trees_are_split_with_their_lines():
    text = "# note\n(a,b);\n\n(c,\n'd;');(e,f);\n(g,h)\n(i,j)\n"
    assert split_trees(text) == [
        (2, "(a,b);"),
        (4, "(c,\n'd;');"),
        (5, "(e,f);"),
        (6, "(g,h)"),
        (7, "(i,j)"),
    ]


def test_a_file_must_hold_one_tree(write):
    assert read_newick(write("one.nwk", "\ufeff(a,b);\r\n")).leaf_names == ["a", "b"]
    with pytest.raises(InputError, match="holds 2"):
        read_newick(write("two.nwk", "(a,b);\n(c,d);"))


def test_a_deep_ladder_needs_no_recursion():
    text = "(" * 20_000 + "a" + ",b)" * 20_000 + ";"
    assert format_newick(parse_newick(text)) == text


@given(st.lists(st.text("ab_ '(),:;[]", min_size=1), min_size=2, max_size=6))
def test_any_names_survive_writing(names):
    children = [*([()] * len(names)), tuple(range(len(names)))]
    tree = Tree([*names, ""], [1.5] * len(children), children)
    assert parse_newick(format_newick(tree)) == tree


def test_agrees_with_biopython(shared):
    text = (shared / "data/coevolution/species.nwk").read_text()
    theirs = list(Phylo.read(io.StringIO(text), "newick").find_clades(order="postorder"))
    tree = parse_newick(text)
    assert tree.names == [clade.name or "" for clade in theirs]
    assert tree.lengths == [clade.branch_length for clade in theirs]
