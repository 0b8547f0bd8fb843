import polars as pl
import pytest

import genefate
from genefate.features.conservation import other_species
from genefate.features.evidence import PairMeasures
from genefate.genome.genome import Genome


@pytest.fixture(scope="module")
def results(manifest):
    return genefate.find_homology(manifest, output=manifest.parent / "out", jobs=1)


def by_pair(results):
    rows = results.table("pairs").iter_rows(named=True)
    return {(row["gene_a"], row["gene_b"]): row for row in rows}


def test_every_planted_pair_has_its_mode_and_there_are_no_others(results):
    assert {pair: row["mode"] for pair, row in by_pair(results).items()} == {
        **{(f"g{n}", f"w{n}"): "wgd" for n in range(40)},
        ("g50", "tandem"): "tandem",
        ("g60", "proximal"): "proximal",
        ("g70", "moved"): "transposed",
        ("g80", "g99"): "dispersed",
    }
    families = results.table("families").filter(pl.col("family_size") > 1)
    assert families["family"].n_unique() == 44 and families.height == 88


def test_the_block_has_its_place_and_age(results):
    [block] = results.table("blocks").filter(species="own").iter_rows(named=True)
    assert (block["chromosome_a"], block["start_a"], block["end_a"]) == ("chr1", 1, 39_600)
    assert block["chromosome_b"] == "chr2" and block["is_reversed"] and block["pairs"] == 40
    assert block["ks"] == pytest.approx(0.6, rel=0.1)


def test_own_rates_use_the_closest_true_outgroup(results):
    pairs = by_pair(results)
    moved = pairs["g70", "moved"]
    assert moved["outgroup"] == "near" and moved["ka_b"] > moved["ka_a"]
    assert moved["ka_a"] + moved["ka_b"] == pytest.approx(moved["ka"], abs=1e-4)
    old = results.table("pairs").filter(mode="wgd").drop_nulls("outgroup")
    assert set(old["outgroup"]) == {"far"} and old.height > 30
    assert old["ks_a"].median() == pytest.approx(0.3, rel=0.25)
    assert pairs["g80", "g99"]["outgroup"] is None


def test_orthologs_presence_and_the_latest_duplication(results):
    orthologs = set(results.table("orthologs").select("gene", "species", "ortholog").rows())
    assert {("g1", "near", "g1"), ("g1", "far", "g1"), ("w1", "far", "g1")} <= orthologs
    assert {("g50", "near", "g50"), ("tandem", "near", "g50")} <= orthologs
    assert not {("g1", "near", "w1"), ("g80", "far", "g99")} & orthologs
    genes = results.table("genes").rows_by_key("gene", named=True, unique=True)
    assert (genes["g90"]["present in near"], genes["g90"]["present in far"]) == (1, 0)
    assert genes["g90"]["retention rate"] == pytest.approx(2 / 3, abs=1e-4)
    assert [genes[name]["latest duplication"] for name in ("tandem", "w1", "g80", "g90")] == [
        "after the split from near",
        "before the split from near",
        "before the split from far",
        None,
    ]
    assert results.table("genes")["median dN/dS to far"].median() == pytest.approx(0.15, rel=0.2)


def test_the_command_gives_the_same_files_on_two_cores(
    results, manifest, command, tmp_path, monkeypatch
):
    monkeypatch.setenv("GENEFATE_CACHE", str(tmp_path / "cache"))
    run = command("homology", manifest, "-o", tmp_path / "out", "--jobs", 2)
    assert run.exit_code == 0 and "wgd: 40" in run.stdout
    for name in results.summary["files"]:
        assert (tmp_path / "out" / name).read_bytes() == (results.folder / name).read_bytes()
    assert all(
        title in results.report.read_text() for title in ("Dot plot", "Ks by mode", "Family sizes")
    )


def test_the_studies_get_the_same_numbers(results, manifest):
    evidence = list(other_species(Genome.open(manifest), 1))
    by_name = {
        one.feature.name: one.values for one in evidence if not isinstance(one, PairMeasures)
    }
    for name in ("present in far", "retention rate", "maximum dN/dS to near"):
        assert by_name[name] == pytest.approx(
            results.table("genes")[name].to_numpy(), abs=1e-4, nan_ok=True
        )
    assert "own Ka (faster copy)" in [feature.name for feature in evidence[-1].features]


@pytest.mark.parametrize(
    ("files", "note"),
    [
        ({"proteins": ">a\nMKLEFWHH\n>b\nMPPDEYIR\n"}, "no two genes"),
        ({"hits": "a\tb\t1e-30\nb\ta\t1e-20\n"}, "Add the annotation"),
        ({"families": "gene\tfamily\na\tx\nb\tx\nc\ty\n"}, "Add coding_sequences"),
        (
            {"annotation": "gene,chr,start,end\na,1,1,9\nb,1,20,29\n", "families": "a\tx\nb\tx\n"},
            "transposed",
        ),
    ],
)
def test_thin_manifests_run_and_say_what_is_missing(open_genome, command, tmp_path, files, note):
    run = command("homology", open_genome(**files).manifest.path, "-o", tmp_path / "out")
    assert run.exit_code == 0 and note in run.stdout


@pytest.mark.parametrize(
    ("more", "files", "message"),
    [
        ("", {"hits": "x\ty\t1e-30\n"}, "none of its ids match a gene"),
        ("", {"hits": "a\tb\t0.5\n"}, "no hit between two genes has an E-value of 1e-05"),
        ("", {"hits": "a\ta\t0.0\n"}, "no row joins two different genes"),
        ("", {"families": "x\tf\ny\tf\n"}, "none of its ids match a gene"),
        ("", {"annotation": "gene,chr,start,end\nx,1,1,9\ny,1,20,29\n"}, "match no gene"),
        ("[homology]\nevalue = -5", {}, "line 3: evalue is -5"),
        ("[homology]\nmethod = 1", {}, "Choose from search"),
        ('[homology]\noutgroup = "rice"', {}, "[[species]]"),
        ('[homology]\nevent_borders = "1"', {}, "a list of Ks values"),
        ('[[species]]\nname = "rice"\ngenes = "proteins.txt"', {}, "rice has none"),
    ],
)
def test_bad_input_gets_one_message_and_no_folder(
    open_genome, command, tmp_path, more, files, message
):
    genome = open_genome(more, proteins=">a\nMKLEFWHH\n>b\nMPPDEYIR\n", **files)
    run = command("homology", genome.manifest.path, "-o", tmp_path / "out")
    assert run.exit_code == 2 and message in run.stderr
    assert not (tmp_path / "out").exists()
