"""Accuracy and speed of `genefate redundancy`: python -m benchmarks.redundancy PART..."""

import argparse
import functools
import resource
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.measure import GENEFATE, GENOMES, SHARED, measure
from genefate.genome.genome import Genome
from genefate.learn.training import cross_validate, train
from genefate.studies.labels import read_labels
from genefate.studies.redundancy.partners import with_partner_ranks
from genefate.studies.redundancy.question import REDUNDANCY
from genefate.studies.scoring import score_candidates
from genefate.studies.study import prepare_study
from genefate.studies.transfer.run import loan_for, with_loan

TASKS = ["arabidopsis_trios", "arabidopsis_closest", "yeast"]
DATA = SHARED / "data" / "arabidopsis"
SHUFFLES = 20
# Each kind of evidence by what its features' names hold; the rest go by their category.
BY_NAME = {
    "standing in the family": (
        "third copy",
        "closer paralogs",
        "about as close",
        "family's expression",
    ),
    "embeddings": ("nearness in", "rarest common"),
    "expression asymmetry": ("dominance of",),
}


@functools.cache
def genome_of(species):
    return Genome.open(GENOMES / f"{species}.toml")


@functools.cache
def study_of(task):
    genome = genome_of(task.partition("_")[0])
    labels = read_labels(genome, REDUNDANCY, SHARED / f"benchmarks/tasks/redundancy_{task}.tsv")
    return prepare_study(REDUNDANCY, genome, labels, None)


def first_repeat(task):
    return replace(task, folds=task.folds[:1])


def figures(task):
    metrics = cross_validate(task).metrics
    low, high = metrics["auroc_interval"]
    return (
        f"{metrics['auroc']:.3f} ({low:.2f} to {high:.2f}), AP {metrics['average_precision']:.3f}"
    )


def accuracy():
    for name in TASKS:
        study = study_of(name)
        task, genome = study.task, study.genome
        networks = {source.name for source in genome.manifest.sources if source.role == "networks"}
        # Lethality is learned from GO and interactions too.
        studied = np.array(
            [
                f.source in {"go", *networks} or f.category == "lethality"
                for f in task.features.features
            ]
        )
        print(name, f"{int(task.labels.sum())} of {len(task)} pairs; all evidence", figures(task))
        print("  without GO and interactions", figures(task.with_columns(~studied)))
        print("  partner first", with_partner_ranks(study, seed=0, jobs=None)[1], flush=True)


def shuffles():
    for name in TASKS[:2]:
        task = first_repeat(study_of(name).task)
        draws = (np.random.default_rng(seed).permutation(task.labels) for seed in range(SHUFFLES))
        scores = [cross_validate(replace(task, labels=labels)).metrics["auroc"] for labels in draws]
        print(
            name,
            f"shuffled: mean {np.mean(scores):.3f}, deviation {np.std(scores):.3f}",
            flush=True,
        )


def evidence():
    """What AUROC each kind adds to all the others, on the first repeat (all three for trios)."""
    for name in TASKS:
        study = study_of(name)
        if name != TASKS[0]:
            study = replace(study, task=first_repeat(study.task))
        task, features = study.task, study.task.features.features
        kinds = {
            kind: [any(word in f.name for word in words) for f in features]
            for kind, words in BY_NAME.items()
        }
        kinds |= {
            kind: [f.category == kind for f in features]
            for kind in sorted({f.category for f in features})
        }
        whole = cross_validate(task).metrics["auroc"]
        print(name, f"{whole:.3f}")
        for kind, columns in kinds.items():
            without = cross_validate(task.with_columns(~np.array(columns))).metrics["auroc"]
            print(f"  {kind}: {whole - without:+.3f}", flush=True)
        source = study_of(TASKS[0] if name == "yeast" else "yeast")
        borrowing = with_loan(study, loan_for(study, source, kinship=0, seed=0, jobs=None))
        gain = cross_validate(borrowing.task).metrics["auroc"] - whole
        print(f"  the other species' labels: {gain:+.3f}", flush=True)


def run(folder, *options):
    manifest, trios = GENOMES / "arabidopsis.toml", DATA / "mutant_trios.tsv"
    return measure(GENEFATE, "redundancy", manifest, "--phenotypes", trios, *options, "-o", folder)


def speed():
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "out"
        print("real run from cold:", run(out))
        print("query:", measure(GENEFATE, "query", "AT1G01610", out))
        print("--help:", measure(GENEFATE, "--help"))
        cold = f"NUMBA_CACHE_DIR={scratch}"
        print(
            "demo, first run:", measure("env", cold, GENEFATE, "demo", "-o", Path(scratch) / "demo")
        )


def scoring():
    """Features, scores and reasons for 600,000 pairs: the genome's candidates, repeated."""
    study = study_of(TASKS[0])
    model = train(study.task).model
    pairs = replace(study.candidates, genes=np.resize(study.candidates.genes, (600_000, 2)))
    started = time.perf_counter()
    score_candidates(pairs, model, study.columns, None)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"600,000 pairs: {time.perf_counter() - started:.1f} s, {peak:.0f} MB")


def recipes():
    with tempfile.TemporaryDirectory() as scratch:
        singles = ("--single-mutants", DATA / "single_mutants.xlsx")
        print(
            "chen2010:", run(Path(scratch) / "chen", "--recipe", "chen2010", *singles), flush=True
        )
        print("cusack2021:", run(Path(scratch) / "cusack", "--recipe", "cusack2021"))


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (accuracy, shuffles, evidence, speed, scoring, recipes)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    for part in parser.parse_args().parts:
        parts[part]()
