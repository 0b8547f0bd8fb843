import shutil

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

import genefate
from genefate import InputError
from tests.studies.plants import QUICK, write_plant


@pytest.fixture(scope="module")
def plants(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plants")
    truth = write_plant(folder / "a", "Alpha", 0) | write_plant(folder / "b", "Beta", 1, scale=1000)
    return folder, truth


@pytest.fixture(scope="module")
def results(plants):
    return run(plants[0] / "a", "out", jobs=1)


def run(folder, output, **options):
    options = {"recipe": folder / "quick.toml", "jobs": 1} | options
    return genefate.predict_metabolism(folder / "genome.toml", output=folder / output, **options)


def true_auroc(predictions, truth):
    return roc_auc_score([truth[gene] for gene in predictions["gene"]], predictions["score"])


def relabelled(folder, name, change):
    table = pl.read_csv(folder / "labels.tsv", separator="\t")
    labels = change((table["label"] == "SM").to_numpy()).astype(int)
    table.with_columns(label=labels).write_csv(folder / name, separator="\t")
    return folder / name


def test_pathways_give_labels_and_unlabelled_enzymes_are_scored(plants, results):
    truth, predictions = plants[1], results.predictions
    labelled = predictions.drop_nulls("label")
    assert labelled.height == 300
    assert labelled["label"].to_list() == [truth[gene] for gene in labelled["gene"]]
    unlabelled = predictions.filter(pl.col("label").is_null())
    assert unlabelled.height >= 90
    assert true_auroc(unlabelled, truth) > 0.9
    pathways = results.table("analyses/pathways")
    assert pathways["class"].to_list() == ["specialised"] * 5 + ["general"] * 5


def test_nothing_from_the_pathways_is_a_feature(plants, results):
    folder = plants[0] / "a"
    text = (folder / "genome.toml").read_text().replace("pathways =", "enzymes =")
    (folder / "bare.toml").write_text(text)
    options = {"labels": folder / "labels.tsv", "recipe": folder / "quick.toml", "jobs": 2}
    bare = genefate.predict_metabolism(folder / "bare.toml", output=folder / "bare", **options)
    assert bare.table("heldout").equals(results.table("heldout"))


def test_shuffled_labels_score_chance_with_the_features_made_from_them(plants):
    folder, aurocs = plants[0] / "a", []
    for seed in range(3):
        labels = relabelled(folder, "shuffled.tsv", np.random.default_rng(seed).permutation)
        aurocs.append(run(folder, "shuffled", labels=labels).summary["metrics"]["auroc"])
    assert np.mean(aurocs) == pytest.approx(0.5, abs=0.07)


def test_flipped_labels_lead_the_misannotations(plants):
    folder, truth = plants[0] / "a", plants[1]
    labels = relabelled(folder, "flipped.tsv", lambda own: own ^ (np.arange(len(own)) % 15 == 0))
    top = run(folder, "flipped", labels=labels).table("analyses/misannotations").head(10)
    assert sum(truth[gene] != label for gene, label in top.select("gene", "label").rows()) >= 8
    assert top["reasons"].str.contains("For|Against").all()


def test_saved_model_gives_the_same_scores_and_refuses_another_species(plants, results):
    folder = plants[0]
    again = genefate.predict(results.folder, folder / "a/genome.toml", output=folder / "again")
    both = results.predictions.filter(pl.col("label").is_null()).join(again.predictions, "gene")
    assert both.height >= 90
    np.testing.assert_allclose(both["score"], both["score_right"], atol=1e-4)
    with pytest.raises(InputError, match="300 of those 300 are not in this genome"):
        genefate.predict(results.folder, folder / "b/genome.toml", output=folder / "refused")


def test_curated_genes_overrule_and_test_genes_are_not_learned(plants):
    folder, truth = plants[0] / "a", plants[1]
    other = 1 - truth["Alpha0000x"]
    (folder / "curated.tsv").write_text(
        f"gene,label\nAlpha0000x,{other}\nAlpha0002x,dual\nAlpha0399x,SM\n"
    )
    rows = "".join(f"Alpha{at:04d}x,{truth[f'Alpha{at:04d}x']}\n" for at in range(299, 360))
    (folder / "test.tsv").write_text(f"gene,label\n{rows}")
    results = run(folder, "curated", curated=folder / "curated.tsv", test=folder / "test.tsv")
    labels = dict(results.predictions.select("gene", "label").rows())
    assert [labels[f"Alpha{at:04d}x"] for at in (0, 2, 399, 310)] == [other, None, 1, None]
    tested = results.predictions.filter(
        pl.col("gene").is_between(pl.lit("Alpha0299x"), pl.lit("Alpha0359x"))
    )
    assert results.summary["separate_test"]["auroc"] == pytest.approx(
        true_auroc(tested, truth), abs=1e-3
    )
    with pytest.raises(InputError, match="in the curated list too"):
        run(folder, "refused", curated=folder / "curated.tsv", test=folder / "curated.tsv")


def test_source_alone_scores_a_genome_in_other_units_and_its_model_travels(plants, tmp_path):
    folder, truth = plants
    source = shutil.copytree(folder / "a", tmp_path / "source") / "genome.toml"
    results = run(folder / "b", "lent", from_manifest=source)
    assert "metrics" not in results.summary
    assert results.predictions["label"].null_count() == results.predictions.height
    assert true_auroc(results.predictions, truth) > 0.9
    shared = results.table("analyses/shared_features")["feature"]
    assert "median level in all sets" in shared
    assert not shared.str.contains("organs").any()
    shutil.rmtree(source.parent)
    again = genefate.predict(results.folder, folder / "b/genome.toml", output=tmp_path / "again")
    assert again.predictions.equals(results.predictions)
    write_plant(tmp_path / "poor", "Poor", 2, ["families"])
    with pytest.raises(InputError, match="of its importance"):
        genefate.predict(results.folder, tmp_path / "poor/genome.toml", output=tmp_path / "no")


def test_borrowing_with_labels_through_the_command(plants, command):
    a, b = plants[0] / "a", plants[0] / "b"
    (b / "once.toml").write_text("folds = 2\nrepeats = 1\nbootstraps = 50\n")
    arguments = ["--labels", "pathways", "--from", a / "genome.toml", "--recipe", b / "once.toml"]
    done = command("metabolism", b / "genome.toml", *arguments, "--jobs", 1, "-o", b / "borrowed")
    assert done.exit_code == 0
    assert "Borrowed from 300 labelled enzymes of Alpha" in done.stdout
    results = genefate.Results.open(b / "borrowed")
    members = results.table("analyses/members").filter(pl.col("member").str.starts_with("borrowed"))
    assert members.height == 3
    assert members["weight"].sum() > 0.2
    assert "The two species compared" in results.report.read_text()
    with pytest.raises(InputError, match="needs the files and labels of Alpha"):
        genefate.predict(results.folder, b / "genome.toml", output=b / "refused")


def test_eight_models_filter_training_rows_only(plants):
    a, b = plants[0] / "a", plants[0] / "b"
    labels = relabelled(b, "noisy.tsv", lambda own: own ^ (np.arange(len(own)) % 5 == 0))
    (b / "curated.tsv").write_text("gene,label\nBeta0000x,SM\nBeta0390x,GM\n")
    (b / "protocol.toml").write_text(f'name = "moore2020"\n{QUICK}')
    options = {"labels": labels, "curated": b / "curated.tsv", "recipe": b / "protocol.toml"}
    table = run(b, "eight", from_manifest=a / "genome.toml", **options).table("analyses/models")
    assert table["model"].to_list() == list(range(1, 9))
    five, six = table.row(4, named=True), table.row(5, named=True)
    assert five["dropped_from_training"] == six["dropped_from_training"] > 40
    assert five["f1_on_kept_test_genes"] > five["f1_on_all_test_genes"] + 0.15
    assert six["f1_on_kept_test_genes"] == pytest.approx(six["f1_on_all_test_genes"], abs=0.1)


def test_species_with_nothing_in_common_are_refused(tmp_path):
    write_plant(tmp_path / "a", "Alpha", 0, ["expression"])
    write_plant(tmp_path / "b", "Beta", 1, ["domains"])
    source = {"from_manifest": tmp_path / "a/genome.toml", "from_labels": tmp_path / "a/labels.tsv"}
    with pytest.raises(InputError, match=r"no features in common.*domains.*expression"):
        run(tmp_path / "b", "out", **source)
    assert not (tmp_path / "b/out").exists()


def test_species_with_nothing_useful_in_common_are_refused(tmp_path):
    write_plant(tmp_path / "a", "Alpha", 0, ["annotation", "expression"])
    write_plant(tmp_path / "b", "Beta", 1, ["annotation"])
    source = {"from_manifest": tmp_path / "a/genome.toml", "from_labels": tmp_path / "a/labels.tsv"}
    with pytest.raises(InputError, match=r"no useful features in common.*no better than chance"):
        run(tmp_path / "b", "out", **source)


def test_a_genome_cannot_borrow_from_a_copy_of_itself(plants, tmp_path):
    copy = shutil.copytree(plants[0] / "a", tmp_path / "copy") / "genome.toml"
    with pytest.raises(InputError, match="the genome that is being studied"):
        run(plants[0] / "a", "refused", labels="pathways", from_manifest=copy)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("pathways.tsv", "Alpha", "Other", "none of its ids match a gene"),
        ("classes.tsv", "PWY", "MAP", "put none of the 10 pathways under specialised"),
        ("genome.toml", "pathway_classes", "#", "add pathway_classes"),
    ],
)
def test_unusable_pathways_name_the_cause(tmp_path, command, file, old, new, message):
    write_plant(tmp_path, "Alpha", 0)
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    manifest = tmp_path / "genome.toml"
    done = command("metabolism", manifest, "--labels", "pathways", "-o", tmp_path / "out")
    assert done.exit_code == 2
    assert message in done.stderr
