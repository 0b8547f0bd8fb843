"""The run that all studies share: describe, guard against leaks, train, and score every row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from genefate.features.table import Feature, FeatureTable
from genefate.genome.check import source_matches
from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN
from genefate.genome.sources.expression import EXPRESSION, sample_sheet
from genefate.learn.output import write_training
from genefate.learn.recipe import Recipe
from genefate.learn.task import LabelFeatures, Task, check_enough
from genefate.learn.training import Training, cross_validate, train
from genefate.run.errors import InputError
from genefate.run.results import Draft
from genefate.studies.answers import Scores
from genefate.studies.coverage import check_coverage, withhold_leaking_sequences
from genefate.studies.groups import fold_groups
from genefate.studies.labels import Labels
from genefate.studies.question import Candidates, Question
from genefate.studies.scoring import score_candidates, with_heldout, write_scores


@dataclass(frozen=True)
class Study:
    """A question with its labelled rows, ready to learn from.

    The task holds the candidates' `rows` and their features' `columns`. `comparable` marks the
    candidates that may get a call. `derived` are features made from labels, over the candidates'
    rows, and `provenance` is what a saved model needs to make them again.
    """

    question: Question
    genome: Genome
    candidates: Candidates
    labels: Labels
    task: Task
    rows: np.ndarray
    columns: np.ndarray
    comparable: np.ndarray
    coverage: pl.DataFrame
    derived: tuple[LabelFeatures, ...] = ()
    provenance: Mapping[str, Any] = field(default_factory=dict)

    def with_derived(self, more: LabelFeatures, **provenance: Any) -> "Study":
        derived = (*self.derived, more)
        task = replace(self.task, label_features=OnRows(derived, self.rows))
        return replace(
            self, task=task, derived=derived, provenance={**self.provenance, **provenance}
        )

    def derived_values(self, rows: np.ndarray) -> np.ndarray:
        """For some of the candidates' rows, from all the labels."""
        return np.hstack([part.values(rows, self.rows, self.task.labels) for part in self.derived])


@dataclass(frozen=True)
class OnRows:
    """Features of candidates, for a task that holds only these `rows` of them."""

    parts: Sequence[LabelFeatures]
    rows: np.ndarray

    @property
    def features(self) -> list[Feature]:
        return [feature for part in self.parts for feature in part.features]

    def values(self, rows: np.ndarray, known: np.ndarray, labels: np.ndarray) -> np.ndarray:
        rows, known = self.rows[rows], self.rows[known]
        return np.hstack([part.values(rows, known, labels) for part in self.parts])


def prepare_study(question: Question, genome: Genome, labels: Labels, jobs: int | None) -> Study:
    _check_enough(labels, np.arange(len(labels)))
    withhold_leaking_sequences(question, genome, labels)
    candidates = question.candidates(genome, jobs)
    labels = labels.without(
        genome, candidates.rows_of(labels.genes) == UNKNOWN, question.not_candidate
    )
    comparable = np.ones(len(candidates), bool)
    table = _described(question, genome, candidates, labels)
    coverage = check_coverage(table, labels.values)
    # Families and much else come from the proteins, so those cannot just be left out.
    if "proteins" in coverage.table.filter(pl.col("left_out") > 0)["source"]:
        has_protein = np.array([bool(protein) for protein in genome.proteins])
        if not has_protein[labels.genes].all():
            genome.note(
                "Which genes have a protein sequence gives the label away, so learning and calls "
                f"are confined to the {question.rows} that have them."
            )
            labels = labels.without(
                genome, ~has_protein[labels.genes].all(axis=1), "without a protein"
            )
            comparable = has_protein[candidates.genes].all(axis=1)
            table = _described(question, genome, candidates, labels)
            coverage = check_coverage(table, labels.values)
    _note_leaks(question, genome, coverage.table)
    columns = np.flatnonzero(~coverage.leaks & np.isfinite(table.values).any(axis=0))
    if not len(columns):
        raise genome.manifest.error(
            f"no file says anything usable about the labelled {question.rows}",
            "Add proteins, expression or other evidence; `genefate check` lists the kinds",
        )
    groups = fold_groups(genome, labels, jobs)
    _check_enough(labels, groups)
    task = Task(table.columns(columns), labels.values, groups, labels.folds)
    rows = candidates.rows_of(labels.genes)
    comparable &= candidates.within(candidates.reach(rows))
    return Study(
        question, genome, candidates, labels, task, rows, columns, comparable, coverage.table
    )


def run_study(
    draft: Draft, study: Study, *, recipe: Recipe | None = None, seed: int, jobs: int | None
) -> tuple[Training, Scores]:
    """Train, score every candidate, and write all that the studies' results have in common."""
    question, genome = study.question, study.genome
    training = train(study.task, recipe=recipe, seed=seed, jobs=jobs)
    ids = question.ids(genome, study.labels.genes)
    made = {"derived_features": len(training.model.features) - len(study.columns)}
    write_training(draft, training, ids, {**origin(study), **made, **study.provenance})
    attention = study.candidates.features.attention[study.columns]
    if attention.any():
        alone = cross_validate(study.task.with_columns(attention), seed=seed, jobs=jobs).metrics
        draft.summary["metrics"]["well_studied_alone"] = {
            name: alone[name] for name in ("auroc", "auroc_interval", "average_precision")
        }
    derived = study.derived_values if study.derived else None
    scores = score_candidates(study.candidates, training.model, study.columns, jobs, derived)
    scores = with_heldout(scores, study.comparable, study.rows, study.labels.values, training)
    write_scores(draft, question, genome, study.candidates, scores, training.model.names)
    draft.write_table("analyses/set_aside", study.labels.set_aside.sort("line"))
    draft.write_table("analyses/coverage", study.coverage)
    draft.add_inputs([study.labels.path])
    describe_genome(draft, genome)
    return training, scores


def origin(study: Study) -> dict[str, Any]:
    """What every study's model records of where it comes from."""
    reach = study.candidates.reach(study.rows)
    return {"study": study.question.command, "genome": study.genome.name, "reach": reach}


def describe_genome(draft: Draft, genome: Genome) -> None:
    sheets = [sample_sheet(genome, source) for source in genome.sources(EXPRESSION)]
    draft.add_inputs([*genome.manifest.files, *sheets])
    draft.write_table("analyses/sources", source_matches(genome))
    draft.summary["genome"] = {
        "name": genome.name,
        "genes": len(genome.genes),
        "simulated": genome.manifest.simulated,
        "notes": genome.notes,
    }


def _described(
    question: Question, genome: Genome, candidates: Candidates, labels: Labels
) -> FeatureTable:
    _check_enough(labels, np.arange(len(labels)))
    ids = ["_".join(row) for row in question.ids(genome, labels.genes).iter_rows()]
    return FeatureTable(ids, candidates.features.values(labels.genes), candidates.features.features)


def _check_enough(labels: Labels, groups: np.ndarray) -> None:
    try:
        check_enough(labels.values, groups, regression=False)
    except InputError as error:
        raise labels.error(error) from error


def _note_leaks(question: Question, genome: Genome, coverage: pl.DataFrame) -> None:
    for source in coverage.filter(pl.col("left_out") > 0).iter_rows(named=True):
        genome.note(
            f"{source['left_out']:,} of the {source['features']:,} features from "
            f"{source['source']} are left out. They are known for "
            f"{source['positives_covered']:.0%} of the "
            f"{question.positive[0]} {question.rows} and {source['negatives_covered']:.0%} of the "
            "others, so being known would give the label away."
        )
