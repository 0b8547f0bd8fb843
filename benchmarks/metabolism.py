"""Accuracy, time and memory of `genefate metabolism` and of transfer between species.

python -m benchmarks.metabolism [PART...] [--jobs N] [--keep DIR]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measure import GENEFATE, GENOMES, SHARED, measure
from genefate import Results
from genefate.genome.genome import Genome
from genefate.learn.fold_work import score_split
from genefate.learn.folds import Split
from genefate.learn.recipe import Recipe
from genefate.run.parallel import parallel_map
from genefate.stats.metrics import auroc, average_precision
from genefate.studies.metabolism.classes import known_classes
from genefate.studies.metabolism.study import KINSHIP, plain_study, with_class_features
from genefate.studies.transfer.run import loan_for, with_loan

DRAWS, FEW = 20, 100
CLUSTERING = """
import numpy as np
from genefate.stats.clustering import METHODS, cluster, unit_profiles
from genefate.features.coexpression import CUSACK_COUNTS
random = np.random.default_rng(0)
values = random.normal(size=(300, 50))[random.integers(300, size=30_000)]
points = unit_profiles(values + random.normal(size=values.shape))
for method in METHODS:
    assert (cluster(points, method, CUSACK_COUNTS) >= 0).all()
"""


def task(species):
    return SHARED / "benchmarks" / "tasks" / f"metabolism_{species}.tsv"


def run(options, name, species, *arguments):
    output = options.keep / name
    jobs = ["--jobs", options.jobs] if options.jobs else []
    manifest = GENOMES / f"{species}.toml"
    cost = measure(GENEFATE, "metabolism", manifest, *arguments, *jobs, "-o", output)
    print(f"{name}: {cost}", flush=True)
    return Results.open(output)


def source(species):
    return "--from", GENOMES / f"{species}.toml", "--from-labels", task(species)


def print_metrics(results):
    metrics = results.summary["metrics"]
    print(
        f"  AUROC {metrics['auroc']:.3f}, average precision {metrics['average_precision']:.3f}, "
        f"on {metrics['rows']:,} genes"
    )


def print_against_task(results, species):
    known = pl.read_csv(task(species), separator="\t", columns=["gene", "label"])
    name = pl.col("gene").str.to_uppercase()
    scores = results.predictions.select(name, "score")
    both = known.with_columns(name).join(scores, "gene")
    labels, scores = both["label"].to_numpy(), both["score"].to_numpy()
    print(
        f"  AUROC {auroc(labels, scores):.3f}, average precision "
        f"{average_precision(labels, scores):.3f}, on {both.height:,} of {known.height:,} genes"
    )


def arabidopsis(options):
    print_metrics(run(options, "arabidopsis", "arabidopsis", "--labels", task("arabidopsis")))


def tomato(options):
    print_metrics(run(options, "tomato", "tomato", "--labels", task("tomato")))


def own_folds(options):
    """The Arabidopsis task's folds part some close paralogs, which genefate's own keep together."""
    path = options.keep / "without folds.tsv"
    table = pl.read_csv(task("arabidopsis"), separator="\t", columns=["gene", "label", "group"])
    table.write_csv(path, separator="\t")
    print_metrics(run(options, "own folds", "arabidopsis", "--labels", path))


def transfer(options):
    for target, other in (("tomato", "arabidopsis"), ("arabidopsis", "tomato")):
        print_against_task(run(options, f"{target} from {other}", target, *source(other)), target)
    results = run(options, "tomato from AraCyc", "tomato", *source("arabidopsis")[:2])
    print_against_task(results, "tomato")


def borrowing(options):
    labels = ("--labels", task("tomato"))
    print_metrics(run(options, "tomato borrowing", "tomato", *labels, *source("arabidopsis")))


def few(options):
    """Train on random tomato genes, and test on the genes of all other families."""
    studies = []
    for species in ("tomato", "arabidopsis"):
        genome = Genome.open(GENOMES / f"{species}.toml")
        studies.append(plain_study(genome, known_classes(genome, task(species)), options.jobs))
    alone = with_class_features(studies[0], np.empty(0, int), options.jobs)
    loan = loan_for(alone, studies[1], kinship=KINSHIP, seed=0, jobs=options.jobs)
    tasks, labels, groups = (
        (alone.task, with_loan(alone, loan).task),
        alone.task.labels,
        alone.task.groups,
    )
    lent = loan.portable.scores(alone.rows, loan.portable.normalised.values(alone.rows))

    def draw(number):
        rows = np.sort(np.random.default_rng(number).choice(len(labels), FEW, replace=False))
        split = Split(1, number, rows, np.flatnonzero(~np.isin(groups, groups[rows])))
        scores = [score_split(one, [Recipe()], 0, split)[0].scores for one in tasks]
        return [auroc(labels[split.heldout], own) for own in [*scores, lent[split.heldout]]]

    own, both, other = np.array(
        list(parallel_map(draw, range(DRAWS), jobs=options.jobs, step=""))
    ).T
    gains = both - own
    print(
        f"{FEW} tomato labels: AUROC {own.mean():.3f} alone, {both.mean():.3f} borrowing, "
        f"{other.mean():.3f} from Arabidopsis only. Borrowing wins {(gains > 0).sum()} of {DRAWS}, "
        f"by {gains.mean():.3f} (standard error {gains.std(ddof=1) / DRAWS**0.5:.3f})"
    )


def flipped(options):
    table = pl.read_csv(task("tomato"), separator="\t")
    is_flipped = np.random.default_rng(0).permutation(table.height) < table.height // 10
    path = options.keep / "flipped.tsv"
    table.with_columns(label=table["label"].to_numpy() ^ is_flipped).write_csv(path, separator="\t")
    top = (
        run(options, "flipped", "tomato", "--labels", path)
        .table("analyses/misannotations")
        .head(100)
    )
    wrong = table.filter(is_flipped)["gene"].str.to_uppercase().to_list()
    precision = top["gene"].str.to_uppercase().is_in(wrong).mean()
    print(
        f"  {precision:.0%} of the top {top.height} were flipped; chance is {is_flipped.mean():.0%}"
    )


def models(options):
    """No curated list is public, so 100 of the task's labels stand in for one over TomatoCyc's."""
    path = options.keep / "curated.tsv"
    table = pl.read_csv(task("tomato"), separator="\t", columns=["gene", "label"])
    table.sample(100, seed=0).write_csv(path, separator="\t")
    arguments = ("--labels", "pathways", "--curated", path, "--recipe", "moore2020")
    results = run(options, "eight models", "tomato", *arguments, *source("arabidopsis"))
    print(results.table("analyses/models").write_csv(separator="\t"))


def clustering(options):
    print(f"30,000 genes by 50 samples, six methods: {measure(sys.executable, '-c', CLUSTERING)}")


PARTS = [arabidopsis, tomato, own_folds, transfer, borrowing, few, flipped, models, clustering]

if __name__ == "__main__":
    parts = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; all by default")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--keep", type=Path, help="a folder to keep the results in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.keep = options.keep or Path(scratch)
        options.keep.mkdir(parents=True, exist_ok=True)
        for name in options.parts or parts:
            parts[name](options)
