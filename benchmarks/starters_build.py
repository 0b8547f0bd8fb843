"""Rebuild the starter models and the ready answers for Arabidopsis, inside the package.

python -m benchmarks.starters_build [PART...] [--jobs N]
"""

import argparse
import functools
import tempfile
from pathlib import Path

import polars as pl

import genefate
from benchmarks.measure import GENOMES, SHARED
from genefate.genome.genome import Genome
from genefate.studies.labels import read_labels
from genefate.studies.metabolism.classes import known_classes
from genefate.studies.starters.making import Teacher, write_starter
from genefate.studies.starters.ready import write_ready
from genefate.studies.starters.references import write_references
from genefate.studies.starters.shipped import DATA, READY, read_shipped
from genefate.studies.starters.subjects import DESIGNS

ARABIDOPSIS = SHARED / "data" / "arabidopsis"
MUTANTS = (
    "double mutants that a model labelled from TAIR's 2013 phenotype text, unchecked by any "
    "person, with the single mutants of Lloyd and Meinke 2012"
)
PROTEOMES = "Proteins: UniProt (fly), the PacBio assembly of S288c (yeast), and TAIR10."
OTHER = "The expression sets, and fly's interactions, are public data of unconfirmed origin."


@functools.cache
def genome(species):
    return Genome.open(GENOMES / f"{species}.toml")


def task(name):
    return SHARED / "benchmarks" / "tasks" / f"{name}.tsv"


def teacher(study, species, name, credit, **more):
    labels = read_labels(genome(species), DESIGNS[study].question, task(name))
    return Teacher(genome(species), labels, credit, labels, **more)


def starter(study, teachers, credit, jobs):
    write_starter(DESIGNS[study], teachers, credit, jobs)
    for test in read_shipped(study)["card"]["tests"]:
        low, high = test["auroc_interval"]
        print(
            f"{study}, {test['trained_on']} to {test['tested_on']}, {', '.join(test['evidence'])}: "
            f"AUROC {test['auroc']:.3f} ({low:.2f} to {high:.2f})",
            flush=True,
        )


def models(jobs):
    """The sketches and the models go together, as a model has a score for each sketched protein."""
    write_references([genome(name) for name in ("yeast", "fly", "arabidopsis", "tomato")])
    teachers = [
        teacher("essentiality", "fly", "essential_fly", "Campos and others 2020, from FlyBase"),
        teacher("essentiality", "yeast", "essential_yeast", "the list that comes with CLEARER"),
    ]
    credit = (
        f"{PROTEOMES} GO annotations: FlyBase and SGD. Yeast interactions: STRING 12.0. {OTHER}"
    )
    starter("essentiality", teachers, credit, jobs)

    lethal = "synthetic lethality in yeast screens, as in cancergenetics/paralog_seq_similarity"
    teachers = [
        teacher(
            "redundancy",
            "arabidopsis",
            "redundancy_arabidopsis_trios",
            MUTANTS,
            model_labelled=True,
        ),
        teacher("redundancy", "yeast", "redundancy_yeast", lethal),
    ]
    credit = f"{PROTEOMES} Networks: AtPIN, BioGRID, AtGenie and STRING 12.0. {OTHER}"
    starter("redundancy", teachers, credit, jobs)

    teachers = [
        Teacher(
            genome(species),
            known_classes(genome(species), None).labels,
            f"the pathways of {database} (Plant Metabolic Network), many assigned by computer",
            known_classes(genome(species), task(f"metabolism_{species}")).labels,
        )
        for species, database in (("arabidopsis", "AraCyc"), ("tomato", "TomatoCyc"))
    ]
    credit = (
        "Pathway classes: MetaCyc. Domains: Pfam. Gene positions: Ensembl Plants. The test on "
        "Arabidopsis uses the Shiu lab's labels. The test on tomato uses TomatoCyc's, which come "
        "largely from sequence likeness to known enzymes and so flatter it."
    )
    starter("metabolism", teachers, credit, jobs)


def ready(jobs):
    manifest = GENOMES / "arabidopsis.toml"
    with tempfile.TemporaryDirectory() as scratch:
        table = pl.read_excel(ARABIDOPSIS / "single_mutants.xlsx", infer_schema_length=0)
        table.filter(pl.col("Locus").str.contains(r"(?i)^at\dg\d{5}$")).select(
            gene="Locus", label=(pl.col("Phenotype Groupb") == "ESN").cast(pl.Int8)
        ).write_csv(lethal := Path(scratch, "lethal.tsv"), separator="\t")
        studies = {
            "redundancy": ({"labels": task("redundancy_arabidopsis_trios")}, MUTANTS),
            "essentiality": (
                {"labels": lethal},
                "the mutants of Lloyd and Meinke 2012, which all have a phenotype, so a score is "
                "the chance that a phenotype is lethal if there is one",
            ),
            "metabolism": ({}, "the pathways of AraCyc (Plant Metabolic Network)"),
        }
        for study, (options, credit) in studies.items():
            predict = getattr(genefate, f"predict_{study}")
            results = predict(manifest, **options, output=Path(scratch, study), jobs=jobs)
            write_ready(results, credit, READY / study)
            print(
                f"ready {study}: held-out AUROC {results.summary['metrics']['auroc']:.3f}",
                flush=True,
            )


def megabytes(paths):
    return sum(path.stat().st_size for path in paths if path.is_file()) / 1e6


if __name__ == "__main__":
    parts = {part.__name__: part for part in (models, ready)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; all by default")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    DATA.mkdir(exist_ok=True)
    for name in options.parts or parts:
        parts[name](options.jobs)
    print(
        f"Models: {megabytes(DATA.glob('*')):.1f} MB; "
        f"ready answers: {megabytes(READY.rglob('*')):.2f} MB"
    )
