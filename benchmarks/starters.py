"""Accuracy of the starter models with no labels and with 50, and the time from raw files.

python -m benchmarks.starters [PART...] [--jobs N] [--genefate INSTALLED_COMMAND]
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

import numpy as np

import genefate
from benchmarks.measure import GENEFATE, GENOMES, SHARED, measure
from genefate.genome.genome import Genome
from genefate.learn.fold_work import score_split
from genefate.learn.folds import Split
from genefate.learn.recipe import Recipe
from genefate.stats.metrics import auroc
from genefate.studies.labels import read_labels
from genefate.studies.metabolism.classes import known_classes
from genefate.studies.metabolism.study import plain_study, with_class_features
from genefate.studies.starters.run import adapted
from genefate.studies.starters.starter import open_starter
from genefate.studies.starters.subjects import DESIGNS
from genefate.studies.study import prepare_study

DRAWS, FEW, FEWEST_PER_CLASS = 20, 50, 5
YEAST = SHARED / "data" / "yeast"
PROTEINS = {"yeast": YEAST / "cerevisiae_protein.fa.gz", "fly": SHARED / "data/fly/protein.faa.gz"}
TASKS = [
    ("essentiality", "yeast", "essential_yeast"),
    ("redundancy", "yeast", "redundancy_yeast"),
    ("metabolism", "tomato", "metabolism_tomato"),
    ("essentiality", "fly", "essential_fly"),
]


def task(name):
    return SHARED / "benchmarks" / "tasks" / f"{name}.tsv"


def unlabelled(options):
    """As a user runs it. The model leaves out what it learned in the species that it is given."""
    for study, species, name in TASKS:
        for source in filter(None, [PROTEINS.get(species), GENOMES / f"{species}.toml"]):
            results = getattr(genefate, f"predict_{study}")(
                source, starter=True, output=options.scratch / name, jobs=options.jobs
            )
            genome, question = Genome.open(source), DESIGNS[study].question
            labels = read_labels(genome, question, task(name))
            known = question.ids(genome, labels.genes).with_columns(known=labels.values)
            both = known.join(results.predictions, question.id_columns, "left")
            scores = both["score"].fill_null(both["score"].median())
            print(
                f"{study} of {source.name} from {results.summary['starter']['used'][0]}: AUROC "
                f"{auroc(both['known'].to_numpy(), scores.to_numpy()):.3f} "
                f"on {both.height:,} rows, {both['score'].null_count():,} unscored",
                flush=True,
            )


def few(options):
    """Learn from random rows, redrawn until there are five of a class; test on other families."""
    for command, species, name in TASKS:
        genome, question = Genome.open(GENOMES / f"{species}.toml"), DESIGNS[command].question
        if command == "metabolism":
            study = plain_study(genome, known_classes(genome, task(name)), options.jobs)
            study = with_class_features(study, np.empty(0, int), options.jobs)
        else:
            labels = read_labels(genome, question, task(name))
            study = prepare_study(question, genome, labels, options.jobs)
        starter = open_starter(question, genome, study.labels, options.jobs)
        places = starter.subject.candidates.rows_of(study.labels.genes)
        labels, groups, figures = study.labels.values, study.task.groups, []
        random = np.random.default_rng(0)
        while len(figures) < DRAWS:
            rows = np.sort(random.choice(len(labels), FEW, replace=False))
            if (
                min(len({*groups[rows][labels[rows] == kind]}) for kind in (0, 1))
                < FEWEST_PER_CLASS
            ):
                continue
            rest = np.flatnonzero(~np.isin(groups, groups[rows]))
            effects, _ = adapted(starter, places[rows], labels[rows], np.zeros(FEW, int))
            scores = [
                score_split(study.task, [Recipe()], 0, Split(1, len(figures), rows, rest))[
                    0
                ].scores,
                starter.verdict.merit[places[rest]],
                effects.sum(axis=1)[places[rest]],
            ]
            figures.append([auroc(labels[rest], own) for own in scores])
        alone, plain, moved = np.array(figures).T
        gains = (
            f"over {what} {np.mean(moved - other):+.3f} (standard error "
            f"{np.std(moved - other, ddof=1) / DRAWS**0.5:.3f}, {(moved > other).sum()} wins)"
            for what, other in (("alone", alone), ("the starter", plain))
        )
        print(
            f"{name}: alone {alone.mean():.3f}, starter {plain.mean():.3f}, adapted "
            f"{moved.mean():.3f}; {'; '.join(gains)}",
            flush=True,
        )


def raw(options):
    """From copies of yeast's three raw files, in a folder of their own, with an empty cache."""
    downloads, cache = options.scratch / "downloads", options.scratch / "cache"
    downloads.mkdir()
    for file in YEAST.glob("cerevisiae*"):
        shutil.copy(file, downloads)
    os.chdir(options.scratch)
    jobs = ["--jobs", options.jobs] if options.jobs else []
    steps = [
        ["init", "downloads", "-o", "genome.toml"],
        *([study, "genome.toml", *jobs, "-o", study] for study in ("essentiality", "redundancy")),
    ]
    for step in steps:
        print(f"{step[0]}: {measure(options.genefate, *step, cache=cache)}", flush=True)
    print(f"ready answer: {measure(options.genefate, 'query', 'AT1G01610')}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (unlabelled, few, raw)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; all by default")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--genefate", type=lambda path: Path(path).absolute(), default=GENEFATE)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        for name in options.parts or parts:
            parts[name](options)
