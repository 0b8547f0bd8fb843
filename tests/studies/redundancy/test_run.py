import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

import genefate
from genefate.demo.genome import chance_of_redundancy, simulate_genes
from genefate.genome.genome import Genome
from genefate.learn.training import cross_validate
from genefate.studies.labels import read_labels
from genefate.studies.redundancy.question import REDUNDANCY
from genefate.studies.study import prepare_study

ARABIDOPSIS = Path(__file__).parents[3] / "benchmarks/genomes/arabidopsis.toml"


@pytest.fixture(scope="module")
def known(example_redundancy):
    return example_redundancy.predictions.drop_nulls("label").select("gene_a", "gene_b", "label")


def test_unlabelled_pairs_are_ranked_by_the_planted_truth(example_redundancy):
    genes = {gene.name: gene for gene in simulate_genes(0)}
    rows = example_redundancy.predictions.filter(pl.col("label").is_null())
    truth = [
        chance_of_redundancy(genes[a], genes[b])
        for a, b in rows.select("gene_a", "gene_b").iter_rows()
    ]
    assert spearmanr(rows["score"], truth).statistic > 0.7
    assert abs(rows["score"].mean() - np.mean(truth)) < 0.08


def test_every_pair_of_a_family_is_scored_once_best_first(example_redundancy, example):
    sizes = pl.read_csv(example / "families.tsv", separator="\t")["family"].unique_counts()
    rows = example_redundancy.predictions
    assert rows.height == rows.n_unique(["gene_a", "gene_b"]) == (sizes * (sizes - 1) // 2).sum()
    assert rows["score"].is_sorted(descending=True)


def test_the_printed_accuracy_is_that_of_the_heldout_scores(example_redundancy):
    heldout = example_redundancy.table("heldout")
    by_fold = [
        roc_auc_score(fold["label"], fold["score"])
        for fold in heldout.partition_by("repeat", "fold")
    ]
    assert example_redundancy.summary["metrics"]["auroc"] == pytest.approx(np.mean(by_fold))
    means = heldout.group_by("gene_a", "gene_b").agg(mean=pl.col("score").mean())
    both = example_redundancy.predictions.join(means, on=["gene_a", "gene_b"])
    np.testing.assert_allclose(both["score"], both["mean"], atol=1e-5)


def test_no_fold_splits_a_family(example_redundancy, example):
    families = pl.read_csv(example / "families.tsv", separator="\t")
    rows = example_redundancy.table("heldout").join(families, left_on="gene_a", right_on="gene")
    assert rows.group_by("repeat", "family").agg(pl.col("fold").n_unique())["fold"].max() == 1


def test_jobs_and_the_layout_of_the_labels_change_nothing(
    example_redundancy, example, known, command, tmp_path
):
    swapped = known.reverse().select(
        gene_a=pl.col("gene_b").str.to_lowercase(), gene_b="gene_a", label="label"
    )
    swapped.write_csv(tmp_path / "labels.csv")
    run = command(
        "redundancy",
        example / "genome.toml",
        "--labels",
        tmp_path / "labels.csv",
        "-o",
        tmp_path / "out",
        "--jobs",
        1,
    )
    assert "AUROC" in run.stdout
    for name in ["predictions.tsv", "heldout.tsv", "importance.tsv", "model.genefate"]:
        assert (tmp_path / "out" / name).read_bytes() == (
            example_redundancy.folder / name
        ).read_bytes()


def test_the_saved_model_gives_the_same_scores(example_redundancy, example, tmp_path):
    again = genefate.predict(
        example_redundancy.folder / "model.genefate",
        example / "genome.toml",
        output=tmp_path / "out",
    )
    unlabelled = example_redundancy.predictions.filter(pl.col("label").is_null())
    both = unlabelled.join(again.predictions, on=["gene_a", "gene_b"])
    assert both["score"].equals(both["score_right"]) and both["call"].equals(both["call_right"])


def test_a_table_that_covers_only_the_redundant_pairs_is_left_out(example, known, tmp_path):
    folder = shutil.copytree(example, tmp_path / "genome")
    known.write_csv(folder / "labels.csv")
    known.filter(label=1).with_columns(ks=pl.int_range(pl.len())).write_csv(folder / "ks.csv")
    with (folder / "genome.toml").open("a") as manifest:
        manifest.write('[[pair_tables]]\nfile = "ks.csv"\ncolumns = ["ks"]\n')
    genome = Genome.open(folder / "genome.toml")
    study = prepare_study(
        REDUNDANCY, genome, read_labels(genome, REDUNDANCY, folder / "labels.csv"), 1
    )
    assert "ks" not in {feature.source for feature in study.task.features.features}
    assert any("from ks are left out" in note for note in genome.notes)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: rows.filter(label=1), "of one class"),
        (lambda rows: rows.sample(12, seed=0), "12 labelled rows are too few"),
        (
            lambda rows: pl.concat(
                [rows, rows.head(1).with_columns(label=1 - pl.col("label"))], how="vertical_relaxed"
            ),
            "another label on line 2",
        ),
        (
            lambda rows: rows.with_columns(pl.col("^gene.*$").str.replace("SIM", "AT")),
            "none of its ids match",
        ),
        (lambda rows: rows.with_columns(pl.col("gene_b").shuffle(0)), "that are not paralogs"),
    ],
)
def test_bad_labels_get_one_message_and_no_folder(
    example, known, command, tmp_path, spoil, message
):
    spoil(known).write_csv(tmp_path / "labels.csv")
    run = command(
        "redundancy",
        example / "genome.toml",
        "--labels",
        tmp_path / "labels.csv",
        "-o",
        tmp_path / "out",
    )
    assert (run.exit_code, run.stderr.count("\n")) == (2, 1)
    assert "labels.csv" in run.stderr and message in run.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["labels.csv"]


def test_query_gives_any_pairs_score_and_reasons(example_redundancy):
    row = example_redundancy.predictions.row(-1, named=True)
    paralogs = genefate.query(row["gene_b"].lower() + ".1", example_redundancy.folder).tables[
        "Paralogs"
    ]
    assert paralogs.filter(paralog=row["gene_a"]).select("score", "reasons").rows() == [
        (row["score"], row["reasons"])
    ]


def test_query_answers_for_lone_and_mistyped_genes(example_redundancy, command):
    paired = {*example_redundancy.predictions["gene_a"], *example_redundancy.predictions["gene_b"]}
    lone = next(gene for gene in example_redundancy.table("genes")["gene"] if gene not in paired)
    assert "has no paralog" in command("query", lone, example_redundancy.folder).stdout
    assert (
        "Did you mean SIM1G00120"
        in command("query", "SIM1G0012O", example_redundancy.folder).stdout
    )


@pytest.mark.parametrize(
    ("arguments", "heavy"), [(["--help"], "numpy polars"), (["query", "DEM1"], "")]
)
def test_help_and_query_load_no_heavy_library(example_redundancy, arguments, heavy):
    arguments = [*arguments, str(example_redundancy.folder)]
    call = f"main({arguments}, standalone_mode=False)"
    script = f"import sys; from genefate.cli.main import main; {call}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"scipy", "sklearn", "numba", "matplotlib", "lightgbm", *heavy.split()} & set(loaded)


def test_real_trios_reach_the_baseline(shared):
    genome = Genome.open(ARABIDOPSIS)
    labels = read_labels(
        genome, REDUNDANCY, shared / "benchmarks/tasks/redundancy_arabidopsis_trios.tsv"
    )
    study = prepare_study(REDUNDANCY, genome, labels, None)
    assert (len(study.task), study.task.labels.sum()) == (169, 88)
    assert len(study.candidates) > 100_000
    assert cross_validate(study.task).metrics["auroc"] >= 0.71
