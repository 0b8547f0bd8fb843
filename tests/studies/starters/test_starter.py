import numpy as np
import polars as pl
import pytest

import genefate
from genefate import InputError
from genefate.formats.fasta import read_fasta
from genefate.genome.genome import Genome
from genefate.homology.residues import as_letters
from genefate.stats.metrics import auroc
from genefate.studies.starters.references import _sketches, is_species
from genefate.studies.starters.shipped import read_shipped
from genefate.studies.starters.sketch import sketch_proteins
from genefate.studies.starters.starter import open_starter
from genefate.studies.starters.subjects import DESIGNS

YEAST, FLY = "Saccharomyces cerevisiae", "Drosophila melanogaster"


@pytest.fixture(scope="module")
def unlabelled(fungus, tmp_path_factory):
    output = tmp_path_factory.mktemp("starter") / "out"
    return genefate.predict_essentiality(fungus / "proteins.fa", output=output, jobs=1)


@pytest.mark.parametrize("study", DESIGNS)
def test_the_code_still_makes_the_features_of_the_shipped_models(study, fungus):
    """If this fails, run benchmarks.starters_build."""
    starter = open_starter(DESIGNS[study].question, Genome.open(fungus / "genome.toml"), None, 1)
    assert starter.kinds == DESIGNS[study].kinds
    assert len(starter.twins) == len(starter.card()["tests"]) == 2
    for twin in starter.twins:
        assert set(twin.weights) == {feature.name for feature in starter.subject.features}
        assert len(twin.relatives) in (0, len(_sketches()[1].get(twin.species, ())))


def test_a_sketch_cannot_be_read_back():
    sketch = sketch_proteins(["MKVLAQDWHT" * 50, "LRIMSENYHA" * 50])
    first, second = as_letters(sketch)
    assert first == second and len(first) == 400


def test_a_run_claims_only_the_accuracy_of_the_twins_on_its_evidence(unlabelled):
    card, page = unlabelled.summary["starter"], unlabelled.report.read_text()
    assert "metrics" not in unlabelled.summary and "heldout" not in unlabelled.tables
    assert [test["evidence"] for test in card["tests"]] == [["proteins"]] * 2
    assert card["far"] is False and "Campos" in page and "would also use expression" in page
    answer = " ".join(genefate.query("Fg0001x", unlabelled).paragraphs)
    for test in card["tests"]:
        claim = f"alone and tested on {test['tested_on']}, AUROC {test['auroc']:.2f}"
        assert claim in page and claim in answer


def test_scores_do_not_depend_on_jobs(unlabelled, fungus, tmp_path):
    other = genefate.predict_essentiality(fungus / "proteins.fa", output=tmp_path / "out", jobs=2)
    assert other.predictions.height == 700 and other.predictions.equals(unlabelled.predictions)


@pytest.mark.parametrize("study", ["redundancy", "metabolism"])
def test_the_commands_run_without_labels(study, fungus, command, tmp_path):
    result = command(study, fungus / "genome.toml", "-o", tmp_path / "out", "--jobs", 1)
    assert result.exit_code == 0 and "measured no accuracy" in result.stdout
    assert ("model-labelled" in result.stdout) == (study == "redundancy")
    assert ("is far from" in result.stdout) == (study == "metabolism")
    assert "starter model" in command("query", "Fg0001x", tmp_path / "out").stdout


def test_lacking_evidence_is_named_and_nothing_is_guessed(fungus, example, write, tmp_path):
    out = tmp_path / "out"
    with pytest.raises(InputError, match=r"protein domains.*interproscan.*Pfam-A"):
        genefate.predict_metabolism(fungus / "proteins.fa", output=out)
    with pytest.raises(InputError, match="whole proteome"):
        genefate.predict_essentiality(write("few.fa", ">a\nMKVLEF\n>b\nMWWEE\n"), output=out)
    with pytest.raises(InputError, match="like those of a yeast"):
        genefate.predict_essentiality(example / "proteins.fa", output=out, jobs=1)
    with pytest.raises(InputError, match="does not go with --recipe"):
        genefate.predict_redundancy(example / "proteins.fa", output=out, starter=True, recipe="x")
    assert not out.exists()


def test_a_training_species_is_known_by_its_ids_or_its_proteins(fungus, write):
    ids = read_shipped("species")["ids"][FLY][:40]
    assert is_species(Genome.open(write("a.fa", "".join(f">{n}\nMKEFW\n" for n in ids))), FLY)
    assert not is_species(Genome.open(fungus / "proteins.fa"), YEAST)


def test_renamed_yeast_is_still_scored_by_the_fly_twin_alone(shared, write):
    proteins = read_fasta(shared / "data/yeast/cerevisiae_protein.fa.gz").sequences[:600]
    path = write("x.fa", "".join(f">g{at}x\n{protein}\n" for at, protein in enumerate(proteins)))
    card = open_starter(DESIGNS["essentiality"].question, Genome.open(path), None, 1).card()
    assert card["used"] == [FLY] and [test["tested_on"] for test in card["tests"]] == [YEAST]
    assert not is_species(Genome.open(shared / "data/yeast/glabrata_protein.fa.gz"), YEAST)


def test_a_few_labels_move_the_starter_and_never_their_own_score(unlabelled, fungus, tmp_path):
    fasta = read_fasta(fungus / "proteins.fa")
    basic = np.array(
        [sum(map(one.count, "KR")) - sum(map(one.count, "DE")) for one in fasta.sequences]
    )
    truth = pl.DataFrame({"gene": fasta.ids, "known": basic > np.median(basic)})

    def run(labels):
        labels.select("gene", label="known").write_csv(path := tmp_path / "few.tsv", separator="\t")
        return genefate.predict_essentiality(
            fungus / "proteins.fa", labels=path, output=tmp_path / "out", jobs=1
        )

    def on_the_rest(predictions):
        rest = truth[200:600].join(predictions, "gene")
        return auroc(rest["known"].to_numpy(), rest["score"].to_numpy())

    results = run(few := truth[100:200])
    assert (
        results.summary["metrics"]["rows"] == results.summary["starter"]["adapted"]["rows"] == 100
    )
    assert on_the_rest(results.predictions) > on_the_rest(unlabelled.predictions) + 0.05
    before = results.table("heldout")
    first = pl.col("gene") == few["gene"][0]
    after = run(few.with_columns(known=pl.col("known") ^ first)).table("heldout")
    assert before.filter(first)["score"][0] == after.filter(first)["score"][0]
    assert (before["score"] != after["score"]).any()
    rare = run(few.with_columns(known=first))
    assert "metrics" not in rare.summary and "too few" in rare.report.read_text()


def test_labels_that_are_all_set_aside_are_refused(fungus, write, tmp_path):
    labels = write("pairs.tsv", "gene_a\tgene_b\tlabel\nFg0200x\tFg0201x\t1\n")
    with pytest.raises(InputError, match="1 that are not paralogs"):
        genefate.predict_redundancy(
            fungus / "proteins.fa", labels=labels, starter=True, output=tmp_path / "out", jobs=1
        )
