import polars as pl
import pytest

import genefate
from genefate.demo.trees import MODULE_SIZES, write_example_trees

SPECIES = "((a:1,b:1)ab:2,(c:2,d:2):1);"


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return write_example_trees(tmp_path_factory.mktemp("trees"), 0)


@pytest.fixture(scope="module")
def results(example):
    groups = example[0].with_name("groups.csv")
    groups.write_text(
        "Pathway,Family\nreal,G001_1\nReal,g001_2\nreal,G001_3\nreal,absent\n"
        "none,G010_1\nnone,G011_1\nnone,G012_1\n"
    )
    return genefate.find_coevolution(
        *example, output=groups.with_name("out"), groups=groups, jobs=1
    )


def test_the_planted_modules_are_found(results):
    modules = results.table("modules").group_by("module", maintain_order=True).agg("family")
    assert modules["family"].to_list() == [
        [f"G00{group}_{member + 1}" for member in range(size)]
        for group, size in enumerate(MODULE_SIZES, 1)
    ]
    pairs = results.table("pairs")
    assert pairs.columns == ["family_a", "family_b", "score", "shared_events", "p", "q"]
    assert pairs.height == 150 * 149 // 2 and pairs["score"].is_sorted(descending=True)
    assert (pairs["family_a"].str.head(4) == pairs["family_b"].str.head(4))[:25].all()
    assert "Module M1" in results.report.read_text()


def test_groups_are_tested_as_wholes(results):
    real, unrelated = results.table("groups").rows(named=True)
    assert real["families"] == 3 and real["p_every_member"] < 1e-4 < 0.05 < unrelated["p"]
    assert real["shared_events"] > real["shared_by_all"] > unrelated["shared_by_all"]
    assert "absent" in results.summary["notes"][0]


def test_query_gives_partners_and_the_events_behind_their_scores(results, command):
    partners, shared = genefate.query("g002_1", results).tables.values()
    assert sorted(partners["partner"][:4]) == ["G002_2", "G002_3", "G002_4", "G002_5"]
    best = shared.filter(pl.col("type") != "A", partner=partners["partner"][0])
    assert best["shared"].sum() == pytest.approx(partners["shared_events"][0], abs=0.01)
    assert "module M2" in command("query", "G002_1", results.folder).stdout
    assert "G002_1" in genefate.query("G002-1", results).paragraphs[0]


def test_results_do_not_depend_on_jobs(results, example, tmp_path, command):
    assert command("coevolution", *example, "-o", tmp_path / "out", "--jobs", 2).exit_code == 0
    for name in ("pairs.tsv", "modules.tsv", "events.tsv", "families.tsv"):
        assert (tmp_path / "out" / name).read_bytes() == (results.folder / name).read_bytes()


def test_the_papers_example_from_weighted_events(write, tmp_path):
    rows = ["x,ab,D,1", "x,B|a,D,0.5", "x,a|b,duplication,0.5", "y,ab,d,0.6", "y,ab,D,0.2"]
    events = write("events.csv", "\n".join(["family,branch,type,weight", *rows]))
    found = genefate.find_coevolution(
        write("s.nwk", SPECIES), events=events, null="branch-length", output=tmp_path / "out"
    )
    (pair,) = found.table("pairs").rows(named=True)
    # The one event of y falls in a bin that either of the two events of x falls in.
    shares = [length / 27 for length in (1, 1, 2, 2, 2, 1)] * 3
    assert pair["shared_events"] == 0.77
    assert pair["p"] == pair["q"] == pytest.approx(sum(w * (1 - (1 - w) ** 2) for w in shares))


@pytest.mark.parametrize(
    ("row", "cause"),
    [("x,e,D,1", "no branch 'e'"), ("x,a,S,1", "not a type"), ("x,a,D,-1", "weight is missing")],
)
def test_bad_events_are_named_with_their_line(write, tmp_path, command, row, cause):
    events = write("events.csv", f"family,branch,type,weight\ny,a,D,1\n{row}\n")
    run = command("coevolution", write("s.nwk", SPECIES), "--events", events, "-o", tmp_path / "o")
    assert run.exit_code == 2 and cause in run.stderr and "line 3" in run.stderr


@pytest.mark.parametrize("null", ["background", "branch-length"])
def test_families_without_events_and_names_that_look_like_markup(write, tmp_path, command, null):
    species = write("s.nwk", "((a,b),'<i>c');")
    trees = write("t.tsv", "<b>f\t(a,b);\n=g\t((a,b),'<i>c');\n")
    run = command("coevolution", species, trees, "-o", tmp_path / "out", "--null", null)
    found = genefate.Results.open(tmp_path / "out")
    assert run.exit_code == 0 and found.table("pairs").row(0)[3:] == (0, 1, 1)
    page = found.report.read_text()
    assert "lacks branch lengths" in page and "<b>f" not in page and "<i>c" not in page
    assert "No partner" in command("query", "=g", found.folder).stdout


def test_a_few_bad_families_are_listed_and_the_rest_run(write, tmp_path, command):
    text = "f1\t(a,b);\nf2\t((a,b),c;\nf3\t(a,(c,d));\nf4\t(a.1,yak.1);\nf/5\t(a,a);\n"
    trees, out = write("trees.tsv", text), tmp_path / "out"
    run = command("reconcile", write("s.nwk", SPECIES), trees, "-o", out, "--recphyloxml")
    assert run.exit_code == 0
    assert "line 2: in family f2, the tree is malformed" in run.stdout
    assert "in family f4, the species tree has no species for yak.1" in run.stdout
    assert genefate.Results.open(out).table("families")["family"].to_list() == ["f1", "f3", "f/5"]
    assert sorted(p.stem for p in (out / "recphyloxml").iterdir()) == ["f%2F5", "f1", "f3"]


def test_mostly_bad_families_are_an_error(write, tmp_path, command):
    trees = write("trees.nwk", "(a,b);\n(x,y);\n(x,z);\n")
    run = command("reconcile", write("s.nwk", SPECIES), trees, "-o", tmp_path / "out")
    assert run.exit_code == 2 and "2 of 3 families" in run.stderr and "--species-map" in run.stderr
    assert not (tmp_path / "out").exists()


def test_orthofinder_results_stand_for_both_trees(write, tmp_path, command):
    write("run/Species_Tree/SpeciesTree_rooted.txt", "((E.coli:1,E_coli_2:2)1:1,B_sub:1);")
    write(
        "run/Resolved_Gene_Trees/OG0000000_tree.txt", "((E_coli_p:1,E_coli_2_p:1)n1:1,B_sub_q)n0;"
    )
    assert command("reconcile", tmp_path / "run", "-o", tmp_path / "out").exit_code == 0
    families = genefate.Results.open(tmp_path / "out").table("families")
    assert families.row(0)[:5] == ("OG0000000", 0, 1, 3, 3)


def test_simulated_families_can_be_tested(example, tmp_path, command):
    out = tmp_path / "simulated"
    assert (
        command("simulate", example[0], "--coupling", 0.8, "--groups", 1, "-o", out).exit_code == 0
    )
    found = genefate.find_coevolution(out / "species.nwk", out / "gene_trees.tsv", output=out / "o")
    assert found.table("pairs")["p"].item() < 0.01
    assert command("simulate", example[0], "--coupling", 2, "-o", out).exit_code == 2
