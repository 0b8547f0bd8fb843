"""Accuracy, time and memory of `genefate essentiality` and `genefate descriptors`.

Run `python -m benchmarks.essentiality PART`; `--help` lists the parts.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl

import genefate
from benchmarks.measure import GENEFATE, GENOMES, SHARED, measure
from genefate.formats.fasta import read_fasta
from genefate.genome.genome import Genome
from genefate.studies.essentiality.phenotypes import read_phenotypes

FLY = SHARED / "data" / "fly"
PROTEOME = SHARED / "data" / "yeast" / "cerevisiae_protein.fa.gz"
FLYBASE = ["allele_phenotypic_data_fb_2017_05.tsv.gz", "genotype_phenotype_data_fb_2024_03.tsv.gz"]
PROTR_FAMILIES = "AAC DC TC MoreauBroto Moran Geary CTDC CTDT CTDD CTriad SOCN QSO PAAC APAAC"
PROTR_SAMPLE = 25


def recovered(genome: Genome, table: str) -> Counter:
    """How many of the paper's genes of each class get each class here."""
    records = read_phenotypes(genome, FLY / table).records
    ours = dict(zip(genome.ids.resolve(records["gene"]).tolist(), records["class"], strict=True))
    theirs = pl.read_csv(FLY / "campos_labels.csv.gz").rows()
    return Counter((label, ours.get(genome.ids.find(gene), "none")) for gene, label in theirs)


def labels(folder: Path, options: argparse.Namespace) -> None:
    genome = Genome.open(GENOMES / "fly.toml")
    for table in FLYBASE:
        print(table, dict(sorted(recovered(genome, table).items())))


def study(folder: Path, options: argparse.Namespace) -> None:
    """One cold run on the benchmark's folds."""
    [task] = (SHARED / "benchmarks" / "tasks").glob(f"essential_{options.part}.*")
    arguments = [GENOMES / f"{options.part}.toml", "--labels", task, "--jobs", options.jobs]
    recipe = ["--recipe", options.recipe] if options.recipe else []
    print(measure(GENEFATE, "essentiality", *arguments, *recipe, "-o", folder / "out"))
    results = genefate.Results.open(folder / "out")
    metrics = results.summary["metrics"]
    for name in ("auroc", "average_precision"):
        print(f"{name} {metrics[name]:.3f}", np.round(metrics[f"{name}_interval"], 3))
    print(f"well studied alone: AUROC {metrics['well_studied_alone']['auroc']:.3f}")
    print(*results.summary["genome"]["notes"], sep="\n")
    if "analyses/feature_sets" in results.tables:
        print(*results.table("analyses/feature_sets").rows(), sep="\n")


def descriptors(folder: Path, options: argparse.Namespace) -> None:
    ours = measure(
        GENEFATE, "descriptors", PROTEOME, "-o", folder / "d.tsv", "--jobs", options.jobs
    )
    print("genefate, with the file written:", ours)
    if options.rscript:
        # protr takes an hour for all, so it gets proteins at even steps of length.
        proteins = sorted(read_fasta(PROTEOME).sequences, key=len)
        steps = (np.arange(PROTR_SAMPLE) + 0.5) * len(proteins) / PROTR_SAMPLE
        (folder / "sample.txt").write_text("".join(f"{proteins[int(at)]}\n" for at in steps))
        calls = ", ".join(f"extract{family}(x)" for family in PROTR_FAMILIES.split())
        start = measure(options.rscript, "-e", "library(protr)")
        loop = f"library(protr); for (x in readLines('{folder}/sample.txt')) c({calls})"
        each = (measure(options.rscript, "-e", loop).cpu_seconds - start.cpu_seconds) / PROTR_SAMPLE
        ratio = each * len(proteins) / ours.cpu_seconds
        print(f"protr: {each:.2f} s of CPU a protein, {ratio:.0f} times as long")


def cells(folder: Path, options: argparse.Namespace) -> None:
    """100,000 cells by 15,000 genes with a tenth of the values above 0, in each format."""
    import h5py

    cell_count, gene_count, per_cell, step = 100_000, 15_000, 1_500, 2_000
    genes, random = [f"g{at}" for at in range(gene_count)], np.random.default_rng(0)
    (folder / "genes.tsv").write_text("\n".join(genes))
    with h5py.File(folder / "cells.h5ad", "w") as h5ad, (folder / "matrix.mtx").open("wb") as mtx:
        mtx.write(b"%%MatrixMarket matrix coordinate integer general\n")
        mtx.write(f"{gene_count} {cell_count} {cell_count * per_cell}\n".encode())
        for name, words in {"var": genes, "obs": [f"c{at}" for at in range(cell_count)]}.items():
            h5ad.create_group(name).attrs["_index"] = "_index"
            h5ad[f"{name}/_index"] = words
        h5ad["X/indptr"] = np.arange(cell_count + 1) * per_cell
        h5ad["X"].attrs["encoding-type"] = "csr_matrix"
        indices, data = (
            h5ad.create_dataset(f"X/{name}", (cell_count * per_cell,), kind)
            for name, kind in (("indices", "i4"), ("data", "f4"))
        )
        for first in range(0, cell_count, step):
            rows = (
                np.arange(0, gene_count, 10) + random.integers(10, size=(step, per_cell))
            ).ravel()
            counts = random.geometric(0.5, len(rows))
            span = slice(first * per_cell, (first + step) * per_cell)
            indices[span], data[span] = rows, counts
            columns = np.arange(first, first + step).repeat(per_cell)
            pl.DataFrame([rows + 1, columns + 1, counts]).write_csv(
                mtx, separator=" ", include_header=False
            )
    with h5py.File(folder / "cells.h5ad") as h5ad, (folder / "cells.tsv").open("wb") as text:
        text.write("\t".join(["cell", *genes]).encode() + b"\n")
        for cell in range(cell_count):
            span, row = (
                slice(cell * per_cell, (cell + 1) * per_cell),
                bytearray(b"\t0" * gene_count),
            )
            digits = np.frombuffer(row, np.uint8)[1::2]
            digits[h5ad["X/indices"][span]] = ord("0") + np.minimum(h5ad["X/data"][span], 9)
            text.write(f"c{cell}".encode() + row + b"\n")
    known = pl.DataFrame({"gene": genes[:1000], "label": np.arange(1000) % 2})
    known.write_csv(folder / "labels.csv")
    for file in ("cells.h5ad", "matrix.mtx", "cells.tsv"):
        (folder / "genome.toml").write_text(f'genes = "genes.tsv"\nsingle_cells = "{file}"\n')
        arguments = [
            folder / "genome.toml",
            "--labels",
            folder / "labels.csv",
            "--jobs",
            options.jobs,
        ]
        print(file, measure(GENEFATE, "essentiality", *arguments, "-o", folder / "out"))


PARTS = {"labels": labels, "fly": study, "yeast": study, "descriptors": descriptors, "cells": cells}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--recipe", help="for fly and yeast")
    parser.add_argument("--rscript", help="an Rscript that has protr, to time it too")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        PARTS[given.part](Path(scratch), given)
