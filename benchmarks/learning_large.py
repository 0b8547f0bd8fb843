"""Time `genefate train` and `predict` on a simulated table, by default of Campos's size.

python -m benchmarks.learning_large [--rows 10000] [--features 15000] [--jobs N]
"""

import argparse
import tempfile
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl

import genefate
from benchmarks.measure import GENEFATE, measure
from genefate.run.files import write_tsv
from genefate.run.parallel import blocks


def write_table(path, rows, features):
    """One row in ten is positive, by 20 of the features. A tenth of the rows lack some values."""
    random = np.random.default_rng(0)

    def block_of_rows(block):
        numbers = np.arange(block.start, block.stop)
        values = random.standard_normal((len(numbers), features)).round(4)
        risk = values[:, :18].sum(1) / 3 + values[:, 18] * values[:, 19]
        labels = risk + random.standard_normal(len(numbers)) > 2.5
        values[numbers % 10 == 0, -features // 10 :] = np.nan
        design = pl.DataFrame({"id": numbers, "Class": labels.astype(int), "group": numbers // 3})
        return design.hstack(pl.DataFrame(values, orient="row"))

    write_tsv(path, map(block_of_rows, blocks(rows, 2000)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--features", type=int, default=15_000)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        table, output = Path(scratch, "table.tsv"), Path(scratch, "out")
        # In a process of its own, as a child's peak memory starts from its parent's.
        writer = get_context("spawn").Process(
            target=write_table, args=(table, options.rows, options.features)
        )
        writer.start()
        writer.join()
        cost = measure(GENEFATE, "train", table, "-o", output, "--jobs", options.jobs)
        auroc = genefate.Results.open(output).summary["metrics"]["auroc"]
        print(
            f"train, {options.rows:,} by {options.features:,}: AUROC {auroc:.3f}, {cost}",
            flush=True,
        )
        cost = measure(
            GENEFATE, "predict", output, table, "-o", f"{output}2", "--jobs", options.jobs
        )
        print(f"predict: {cost}")


if __name__ == "__main__":
    main()
