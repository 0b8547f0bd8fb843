"""A study that borrows from another species, with or without labels of its own."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from genefate.genome.genome import Genome
from genefate.learn.model import MODEL_FILE
from genefate.learn.recipe import Recipe
from genefate.learn.task import Task
from genefate.learn.training import Training
from genefate.run.errors import AnyPath, InputError, some
from genefate.run.results import Draft
from genefate.studies.answers import Scores
from genefate.studies.labels import read_labels
from genefate.studies.question import Candidates, Question
from genefate.studies.scoring import write_scores
from genefate.studies.study import Study, describe_genome, prepare_study
from genefate.studies.transfer.borrowed import Borrowed
from genefate.studies.transfer.portable import (
    DEFAULT_KINSHIP,
    Portable,
    portable_task,
    train_portable,
)
from genefate.studies.transfer.shared import plain_name, reference_rows, varied

BORROWED_FROM = "borrowed_from"

_ADD_EVIDENCE = (
    "Give both manifests the same kinds of evidence, such as proteins, domains or expression, "
    "and the same name to tables that measure the same thing"
)


@dataclass(frozen=True)
class Loan:
    """The source's rows by the shared features, its training on them, and that in the target."""

    task: Task
    training: Training
    portable: Portable


def open_source(
    question: Question, manifest: AnyPath | None, labels: AnyPath | None, jobs: int | None
) -> Study | None:
    """The species to borrow from, if one is given."""
    if manifest is None and labels is None:
        return None
    if manifest is None or labels is None:
        problem = "borrowing needs the other species' manifest and its labels"
        raise InputError(problem, "Give both --from and --from-labels")
    genome = Genome.open(manifest)
    return prepare_study(question, genome, read_labels(genome, question, labels), jobs)


def borrow(
    draft: Draft,
    study: Study,
    source: Study,
    *,
    kinship: float = DEFAULT_KINSHIP,
    seed: int,
    jobs: int | None,
) -> Study:
    """The study with the source's scores among its features, ready for `run_study`."""
    loan = loan_for(study, source, kinship=kinship, seed=seed, jobs=jobs)
    write_loan(draft, source, loan)
    return with_loan(study, loan)


def loan_for(
    study: Study,
    source: Study,
    *,
    kinship: float,
    recipe: Recipe | None = None,
    seed: int,
    jobs: int | None,
) -> Loan:
    _refuse_own_rows(study, source)
    target = (study.genome, study.candidates, study.columns)
    return take_loan(source, *target, kinship=kinship, recipe=recipe, seed=seed, jobs=jobs)


def with_loan(study: Study, loan: Loan) -> Study:
    places = {name: at for at, name in enumerate(loan.training.model.names)}
    leading = np.array([places[name] for name in loan.training.importance["feature"]])
    borrowed = Borrowed(loan.portable, loan.task, leading, np.sort(study.rows))
    return study.with_derived(borrowed, **{BORROWED_FROM: loan.training.model.provenance["genome"]})


def run_from_source(
    draft: Draft,
    genome: Genome,
    source: Study,
    *,
    kinship: float = DEFAULT_KINSHIP,
    recipe: Recipe | None = None,
    seed: int,
    jobs: int | None,
    candidates: Candidates | None = None,
) -> Scores:
    """Score a genome that has no labels. No accuracy is measured, so the summary has no metrics."""
    candidates = candidates or source.question.candidates(genome, jobs)
    columns = np.arange(len(candidates.features.features))
    loan = take_loan(
        source, genome, candidates, columns, kinship=kinship, recipe=recipe, seed=seed, jobs=jobs
    )
    training, portable = loan.training, loan.portable
    if not _has_signal(training) and not portable.opinions:
        raise genome.manifest.error(
            f"{genome.name} and {source.genome.name} have no useful features in common: the "
            f"{len(training.model.names):,} that they share "
            f"({some(map(plain_name, training.model.features), 3)}) "
            f"predict the labels of {source.genome.name} no better than chance",
            _ADD_EVIDENCE,
        )
    scores = portable.score_all(jobs)
    write_scores(draft, source.question, genome, candidates, scores, portable.names)
    training.model.save(draft.path(MODEL_FILE))
    draft.write_table("importance", training.importance)
    draft.write_table("analyses/category_importance", training.analyses["category_importance"])
    write_loan(draft, source, loan)
    describe_genome(draft, genome)
    return scores


def take_loan(
    source: Study,
    genome: Genome,
    candidates: Candidates,
    columns: np.ndarray,
    *,
    kinship: float,
    recipe: Recipe | None = None,
    seed: int,
    jobs: int | None,
) -> Loan:
    """Train in the source on what it shares with these `columns` of the target's candidates."""
    features, own = candidates.features.features, source.task.features
    sample = candidates.genes[:: len(candidates) // 5000 + 1]
    values = candidates.features.values(np.vstack([reference_rows(genome, candidates), sample]))
    names = {features[at].name for at in columns[varied(values)[columns]]}
    names &= set(own.columns(varied(own.values)).names)
    if not names:
        kinds = [
            some(dict.fromkeys(feature.source for feature in listed), 6) or "nothing"
            for listed in (features, own.features)
        ]
        raise genome.manifest.error(
            f"{genome.name} and {source.genome.name} have no features in common: those of the "
            f"first come from {kinds[0]}, and those of the second from {kinds[1]}",
            _ADD_EVIDENCE,
        )
    task = portable_task(source, names)
    training = train_portable(source, task, kinship=kinship, recipe=recipe, seed=seed, jobs=jobs)
    if not _has_signal(training):
        genome.note(
            f"{genome.name} and {source.genome.name} have no useful features in common: those "
            f"that they share predict the labels of {source.genome.name} no better than chance."
        )
    return Loan(task, training, Portable(training.model, genome, candidates, jobs, source.genome))


def write_loan(draft: Draft, source: Study, loan: Loan) -> None:
    plain = {feature.name: plain_name(feature) for feature in loan.task.features.features}
    shared = loan.training.importance.with_columns(
        pl.col("feature").replace_strict(plain),
        normalised=pl.col("feature") != pl.col("feature").replace_strict(plain),
    )
    draft.write_table("analyses/shared_features", shared)
    genes = loan.portable.candidates.genes[:, 0]
    draft.add_inputs([*source.genome.manifest.files, source.labels.path])
    draft.summary["transfer"] = {
        "source": source.genome.name,
        "simulated": source.genome.manifest.simulated,
        "source_features": len(source.columns),
        "shared_features": shared.height,
        "source_metrics": loan.training.metrics,
        "relatives": {
            opinion.name: int(np.count_nonzero(opinion.certainty[genes]))
            for opinion in loan.portable.opinions
        },
        "notes": source.genome.notes,
    }


def _has_signal(training: Training) -> bool:
    return training.metrics["auroc_interval"][0] > 0.5


def _refuse_own_rows(study: Study, source: Study) -> None:
    """A source that holds the target's own rows would hand held-out labels to the model."""
    names = sorted(set(study.task.features.names) & set(source.task.features.names))

    def rows(task: Task) -> set[tuple[str, bytes]]:
        places = {name: at for at, name in enumerate(task.features.names)}
        values = task.features.values[:, [places[name] for name in names]]
        return set(zip(task.features.ids, map(np.ndarray.tobytes, values), strict=True))

    here, there = (
        {file.path.resolve() for file in one.genome.manifest.sources} for one in (study, source)
    )
    if here == there or (
        names and len(rows(study.task) & rows(source.task)) > 0.05 * len(study.task)
    ):
        raise source.genome.manifest.error(
            "this is the genome that is being studied, so its labels would flatter the accuracy",
            "Join the two label files and give them as --labels, or borrow from another species",
        )
