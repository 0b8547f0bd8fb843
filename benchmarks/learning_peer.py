"""Time ML-Pipeline's linear SVM and random forest protocols, in it and in genefate.

    python -m benchmarks.learning_peer [--peer FOLDER --python PEER_PYTHON] [--jobs 2] [svm|forest]

FOLDER holds ML_classification.py, and PEER_PYTHON has the old libraries that it needs. Without
them only genefate is timed.
"""

import argparse
import re
import tempfile
from pathlib import Path

import polars as pl

import genefate
from benchmarks.measure import GENEFATE, SHARED, measure

DESIGN = ["scaling=range", "flag_unknown=false", "threshold=f1", "folds=10", "repeats=1"]


def protocols(forest_sets):
    """Each protocol as ML-Pipeline's options, and as genefate's."""
    return {
        "svm": (
            "-alg SVM -gs t -gs_reps 10 -n 100",
            "learner=linear_svm settings.cost=0.001,0.01,0.1,0.5,1,10,50,100 "
            "inner_folds=10 balanced_sets=100",
        ),
        "forest": (
            f"-alg RF -gs f -n_estimators 500 -max_depth 5 -n {forest_sets}",
            "learner=random_forest settings.trees=500 settings.depth=5 settings.leaf_rows=1 "
            f"inner_folds=2 balanced_sets={forest_sets}",
        ),
    }


def write_table(path):
    """The metabolism table without groups or folds, and complete, as ML-Pipeline needs it.

    ML-Pipeline cuts folds in file order, where relatives are neighbours. Shuffling the rows gives
    both tools the same design: random folds.
    """
    source = SHARED / "benchmarks" / "tables" / "metabolism_arabidopsis.tsv.gz"
    table = pl.read_csv(source, separator="\t", infer_schema_length=None)
    table = table.sample(fraction=1, shuffle=True, seed=0)
    features = pl.col("^x.*$")
    table.select("id", "Class", features.fill_null(features.median())).write_csv(
        path, separator="\t"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["svm", "forest"])
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--python", default="python")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--forest-sets", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch, "table.tsv")
        write_table(table)
        for name in options.names:
            theirs, ours = protocols(options.forest_sets)[name]
            output = Path(scratch, name)
            changes = [f"--set={change}" for change in [*DESIGN, *ours.split()]]
            cost = measure(GENEFATE, "train", table, "-o", output, "--jobs", options.jobs, *changes)
            auroc = genefate.Results.open(output).summary["metrics"]["auroc"]
            print(f"{name}, genefate: AUROC {auroc:.3f}, {cost}", flush=True)
            if options.peer:
                script = options.peer.resolve() / "ML_classification.py"
                command = [
                    options.python,
                    script,
                    "-df",
                    table,
                    "-cv_num",
                    10,
                    "-save",
                    f"{output}_peer",
                ]
                # It appends to a RESULTS.txt in the folder where it runs.
                peer = measure(
                    "env", "-C", scratch, *command, "-n_jobs", options.jobs, *theirs.split()
                )
                said = Path(f"{output}_peer_results.txt").read_text()
                auroc = float(re.search(r"AucROC\s+([\d.]+)", said)[1])
                print(f"{name}, ML-Pipeline: AUROC {auroc:.3f}, {peer}")
                ratios = peer.seconds / cost.seconds, peer.cpu_seconds / cost.cpu_seconds
                print(
                    "{}: {:.1f} times faster ({:.1f} by CPU time)".format(name, *ratios), flush=True
                )


if __name__ == "__main__":
    main()
