import json
import subprocess
import sys
import zipfile

import numpy as np
import polars as pl
import pytest

import genefate

QUICK = {"learner": "ridge", "repeats": 1, "bootstraps": 20}


@pytest.fixture(autouse=True)
def quick_reports(request, monkeypatch):
    """Drawing takes most of a small run, so only tests of the report draw."""
    if "report" not in request.node.name:
        monkeypatch.setattr("genefate.api.train.train_page", lambda results: None)
        monkeypatch.setattr("genefate.api.train.write_report", lambda results, page: None)


@pytest.fixture(scope="module")
def frame():
    """Ninety labelled rows, then ten to score."""
    random = np.random.default_rng(0)
    special = np.arange(100) % 3 == 0
    return pl.DataFrame(
        {
            "gene": [f"g{n}" for n in range(100)],
            "Class": [*np.where(special, "SM", "GM")[:90], *[None] * 10],
            "group": np.arange(100) // 2,
            "family size": random.normal(2 * special).round(3),
            "Ks, mean": random.normal(-1 * special).round(3),
            "tandem": random.integers(2, size=100),
        }
    )


@pytest.fixture
def save(write):
    return lambda table, name="table.tsv": write(name, table.write_csv(separator="\t"))


@pytest.fixture
def run(save, tmp_path):
    def train(table, changes=QUICK, **options):
        return genefate.train(save(table), output=tmp_path / "out", changes=changes, **options)

    return train


def with_classes(frame, *names):
    return frame.with_columns(Class=pl.Series(np.resize(names, 100)))


def test_labelled_rows_carry_held_out_scores_and_predict_repeats_the_rest(
    run, frame, save, tmp_path
):
    results = run(frame)
    predictions = results.predictions.sort("gene")
    known = predictions.join(results.table("heldout"), on="gene")
    assert known.height == 90
    np.testing.assert_allclose(known["score"], known["score_right"], atol=1e-6)
    assert dict(known.select("class", "label").unique().rows()) == {"SM": 1, "GM": 0}
    new = save(
        frame[90:].select("gene", "tandem", pl.col("Ks, mean").alias("KS, MEAN"), "family size")
    )
    scored = genefate.predict(results.folder, new, output=tmp_path / "new").predictions.sort("gene")
    assert scored.equals(predictions.filter(pl.col("label").is_null()).select(scored.columns))


def test_files_and_report_are_the_same_for_any_jobs(command, frame, save, tmp_path):
    table = save(frame.rename({"tandem": "<b>tandem</b>"}))
    options = ["--set", "repeats=1", "--set", "compare=linear_svm,xgboost,neural_network"]
    options += ["--set", "learning_curve=.5", "--set", "refits=2", "--set", "folds=3"]
    for jobs in (1, 3):
        done = command("train", table, "-o", tmp_path / f"o{jobs}", "--jobs", jobs, *options)
        assert "AUROC" in done.stdout
    names = genefate.Results.open(tmp_path / "o1").summary["files"]
    assert {"model.genefate", "analyses/comparison.tsv", "report.html"} <= set(names)
    for name in names:
        assert (tmp_path / "o1" / name).read_bytes() == (tmp_path / "o3" / name).read_bytes(), name
    assert "<b>tandem" not in (tmp_path / "o1" / "report.html").read_text()


def test_regression_and_its_report(run, frame):
    results = run(
        frame.drop("Class").with_columns(Y=10 * pl.col("family size") + pl.col("group") % 7),
        regression=True,
    )
    assert results.summary["metrics"]["r_squared"] > 0.7
    assert results.table("analyses/feature_tests").row(0)[:3] == ("family size", "all", "Spearman")
    assert "Predicted and known" in results.report.read_text()


@pytest.mark.parametrize(
    ("names", "positive"),
    [
        (["1.0", "1", "0"], "1.0"),
        (["Yes", "yes", "NO"], "Yes"),
        (["+", "+", "-"], "+"),
        (["essential", "essential", "non-essential"], "essential"),
        (["common", "common", "rare", "unknown"], "rare"),
    ],
)
def test_the_positive_class(names, positive, run, frame):
    assert run(with_classes(frame, *names)).summary["target"]["positive"] == positive


def test_a_third_class_is_scored_and_tested_but_not_trained_on(run, frame):
    results = run(with_classes(frame, "SM", "GM", "dual"), positive="sm", negative="GM")
    assert results.summary["metrics"]["rows"] == 67
    assert results.predictions.filter(pl.col("label").is_null())["class"].to_list() == ["dual"] * 33
    assert results.table("analyses/class_tests")["z: GM against SM"][0] < -3


def test_lists_of_test_rows_features_and_categories(run, frame, write):
    results = run(
        frame,
        test_rows=write("test.txt", "id\n" + "\r\n".join(f"g{n}" for n in range(12))),
        features=write("features.txt", "family size\n\nKs, mean\n"),
        categories=write("categories.csv", "feature,category\nfamily size,evolution\n"),
    )
    assert set(results.table("analyses/test")["gene"]) == {f"g{n}" for n in range(12)}
    assert results.table("heldout").height == 78
    found = results.table("importance").select("feature", "category").rows()
    assert found == [("family size", "evolution"), ("Ks, mean", "other")]
    with pytest.raises(genefate.InputError, match="line 2: the table has no feature 'Ka'"):
        run(frame, features=write("features.txt", "family size\nKa\n"))


def test_column_order_and_a_column_of_row_numbers_change_nothing(run, frame):
    expected = run(frame).predictions
    moved = frame.select(pl.int_range(100).alias(""), pl.exclude("gene"), "gene")
    assert run(moved).predictions.equals(expected)


def test_pairs_that_share_a_gene_share_a_fold(run, frame):
    hubs = pl.format("hub{}", pl.col("group") // 3).alias("gene_a")
    heldout = run(frame.select(hubs, pl.col("gene").alias("gene_b"), "Class", "family size")).table(
        "heldout"
    )
    assert heldout.select("gene_a", "fold").n_unique() == heldout["gene_a"].n_unique()


def test_odd_columns_and_leaks_are_listed(run, frame):
    special = pl.col("Class") == "SM"
    results = run(
        frame.with_columns(
            same=3,
            nothing=None,
            ratio=1 / pl.col("tandem"),
            copied=pl.col("Ks, mean") / 100 + special,
            covered=pl.when(special).then("Ks, mean"),
        )
    )
    assert dict(results.table("analyses/odd_columns").rows()) == {
        "same": "constant",
        "nothing": "empty",
        "ratio": "infinite",
        "copied": "likely leak",
        "covered": "likely leak",
    }
    assert "Likely leak: copied, covered" in results.summary["training_notes"][0]


def test_only_constant_features_give_chance(run, frame):
    results = run(frame.select("gene", "Class", same=1), changes={"repeats": 1})
    assert results.summary["metrics"]["auroc"] == pytest.approx(0.5, abs=0.05)


def cell(column, row, value):
    return (
        pl.when(pl.int_range(100) == row)
        .then(pl.lit(value))
        .otherwise(pl.col(column).cast(str))
        .alias(column)
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (cell("gene", 7, "g2"), "line 9: the id 'g2' is repeated from line 4"),
        (cell("gene", 7, None), "line 9: the row has no id"),
        (cell("tandem", 3, "maybe"), "line 5: in column 'tandem', 'maybe' is not a number"),
        (cell("Class", 3, "dual"), "holds 3 classes: GM (60), SM (29), dual (1)"),
        (pl.lit("SM").alias("Class"), "only one class, 'SM'"),
        (pl.col("group") % 3, "3 groups, fewer than the 5 folds"),
        (pl.lit(1).alias("fold_1"), "every row in one fold"),
        ((pl.col("group") / 2).alias("fold_1"), "line 4: fold_1 is 0.5, not a whole number"),
    ],
)
def test_a_bad_table_gets_one_message_and_no_folder(
    change, message, command, frame, save, tmp_path
):
    done = command("train", save(frame.with_columns(change)), "-o", tmp_path / "out")
    assert done.exit_code == 2
    assert message in done.stderr and "table.tsv" in done.stderr
    assert not (tmp_path / "out").exists()


def test_predict_names_missing_features_and_rows_seen_in_training(
    run, command, frame, save, tmp_path
):
    model = run(frame).folder / "model.genefate"
    done = command(
        "predict", model, save(frame.drop("tandem", "family size")), "-o", tmp_path / "new"
    )
    assert done.exit_code == 2 and "needs: family size, tandem" in done.stderr
    assert (
        "trained on 90 of these"
        in command("predict", model, save(frame), "-o", tmp_path / "new").stdout
    )


def test_damaged_and_newer_models_are_refused(run, command, frame, save, write, tmp_path):
    whole = (run(frame).folder / "model.genefate").read_bytes()
    newer = tmp_path / "newer"
    with zipfile.ZipFile(newer, "w") as archive:
        archive.writestr(
            "model.json", json.dumps({"format": "genefate model", "format_version": 2})
        )
    cases = {
        newer: "a newer genefate",
        write("cut", whole[:-200]): "damaged",
        write("changed", whole[:100] + bytes(20) + whole[120:]): "damaged",
        write("text", "id\tClass\n"): "not a genefate model",
    }
    for model, message in cases.items():
        done = command("predict", model, save(frame), "-o", tmp_path / "new")
        assert done.exit_code == 2 and message in done.stderr


def test_the_default_model_explains_rows_with_numpy_alone(run, frame):
    model = run(frame, changes={"repeats": 1, "folds": 2}).folder / "model.genefate"
    script = (
        "import sys, numpy; from genefate.learn.model import Model\n"
        "print(Model.load(sys.argv[1]).reasons(numpy.array([[4, 0, 0]]))[0])\n"
        "assert not {'sklearn', 'scipy', 'lightgbm', 'numba'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, model], capture_output=True, check=True)
    assert done.stdout.startswith(b"For: family size is high (4)")
