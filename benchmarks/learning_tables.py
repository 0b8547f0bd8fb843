"""The default recipe on the seven benchmark tables, beside each table's best baseline learner.

python -m benchmarks.learning_tables [--jobs N]
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import genefate
from benchmarks.measure import GENEFATE, SHARED, measure

BASELINES = {
    "redundancy_arabidopsis_trios": 0.702,
    "redundancy_arabidopsis_closest": 0.646,
    "redundancy_yeast": 0.821,
    "metabolism_arabidopsis": 0.851,
    "metabolism_tomato": 0.854,
    "essential_fly": 0.811,
    "essential_yeast": 0.859,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=2)
    jobs = parser.parse_args().jobs
    aurocs = []
    for name, baseline in BASELINES.items():
        with tempfile.TemporaryDirectory() as scratch:
            table, output = (
                SHARED / "benchmarks" / "tables" / f"{name}.tsv.gz",
                Path(scratch, "out"),
            )
            cost = measure(GENEFATE, "train", table, "-o", output, "--jobs", jobs)
            metrics = genefate.Results.open(output).summary["metrics"]
        aurocs.append(metrics["auroc"])
        print(
            f"{name}: {metrics['rows']:,} rows, AUROC {metrics['auroc']:.3f} (against {baseline}), "
            f"AP {metrics['average_precision']:.3f}, calibration error "
            f"{metrics['calibration_error']:.3f}, {cost}",
            flush=True,
        )
    print(
        f"mean: {statistics.mean(aurocs):.3f} (baselines {statistics.mean(BASELINES.values()):.3f})"
    )


if __name__ == "__main__":
    main()
