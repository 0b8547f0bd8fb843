"""A redundancy study from its files of known answers to its written results."""

from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from genefate.genome.genome import Genome
from genefate.learn.recipe import Recipe
from genefate.run.errors import AnyPath, InputError
from genefate.run.results import Draft
from genefate.studies.base_rates import base_rate_table
from genefate.studies.labels import Labels, read_labels
from genefate.studies.question import Question
from genefate.studies.redundancy import chen, cusack
from genefate.studies.redundancy.definitions import load_definition
from genefate.studies.redundancy.degree import fitness_labels, with_degrees
from genefate.studies.redundancy.fitness import interactions
from genefate.studies.redundancy.higher_order import with_higher_order
from genefate.studies.redundancy.partners import with_partner_ranks
from genefate.studies.redundancy.phenotypes import Trios, read_trios
from genefate.studies.redundancy.planning import WITHOUT_SEQUENCE
from genefate.studies.redundancy.question import REDUNDANCY
from genefate.studies.redundancy.trends import redundant_share, write_trends
from genefate.studies.starters.run import run_starter
from genefate.studies.starters.starter import choose_starter
from genefate.studies.study import Study, prepare_study, run_study
from genefate.studies.transfer.run import borrow, run_from_source

_NOTABLE_SHARE = 0.05


@dataclass(frozen=True)
class KnownAnswers:
    """The options that say which pairs are known, as `predict_redundancy` describes them."""

    labels: AnyPath | None = None
    phenotypes: AnyPath | None = None
    definition: AnyPath | None = None
    higher_order: AnyPath | None = None
    single_mutants: AnyPath | None = None
    fitness: AnyPath | None = None
    fitness_sets: AnyPath | None = None
    trait: str | None = None

    def __post_init__(self) -> None:
        if self.labels and self.phenotypes:
            raise InputError("two files of known pairs are given", "Give --labels or --phenotypes")
        needs = {
            "--definition": (self.definition, self.phenotypes, "--phenotypes"),
            "--higher-order": (self.higher_order, self.phenotypes, "--phenotypes"),
            "--single-mutants": (
                self.single_mutants,
                self.labels or self.phenotypes,
                "--labels or --phenotypes",
            ),
            "--fitness-sets": (self.fitness_sets, self.fitness, "--fitness"),
            "--trait": (self.trait, self.fitness, "--fitness"),
        }
        for option, (given, needed, name) in needs.items():
            if given and not needed:
                raise InputError(f"{option} goes with {name}", "Give that too, or leave it out")

    def __bool__(self) -> bool:
        return bool(self.labels or self.phenotypes or self.fitness)


def question_for(recipe: Recipe) -> Question:
    return cusack.CUSACK if recipe.name == cusack.RECIPE else REDUNDANCY


def run_redundancy(
    draft: Draft,
    genome: Genome,
    known: KnownAnswers,
    source: Study | None,
    recipe: Recipe,
    *,
    starter: bool | None,
    seed: int,
    jobs: int | None,
) -> None:
    _list_genes_without_sequence(draft, genome)
    if not known and source is not None:
        scores = run_from_source(draft, genome, source, recipe=recipe, seed=seed, jobs=jobs)
        write_trends(draft, genome, scores, jobs)
        return
    is_cusack = recipe.name == cusack.RECIPE
    trios = read_trios(genome, known.phenotypes) if known.phenotypes else None
    measured = None
    if known.fitness:
        measured = interactions(genome, known.fitness, known.fitness_sets, known.trait or "fitness")
    if is_cusack:
        if trios is not None and known.definition is None:
            known = replace(known, definition=cusack.DEFINITION)
        recipe = cusack.with_combinations(recipe)
    labels = _labels(genome, known, trios, measured, jobs) if known else None
    if chosen := choose_starter(REDUNDANCY, genome, labels, starter, jobs):
        run_starter(draft, chosen, labels, seed)
        draft.add_inputs([known.higher_order, known.single_mutants])
        return
    assert labels is not None
    study = prepare_study(question_for(recipe), genome, labels, jobs)
    if is_cusack:
        study = replace(study, provenance={"study": cusack.STUDY})
    if recipe.name == chen.RECIPE:
        study = chen.with_attributes(study)
    study, draft.summary["partners"] = with_partner_ranks(study, seed=seed, jobs=jobs)
    if measured is not None:
        study = with_degrees(draft, study, measured, Path(str(known.fitness)), seed=seed, jobs=jobs)
    if source is not None:
        study = borrow(draft, study, source, seed=seed, jobs=jobs)
    training, scores = run_study(draft, study, recipe=recipe, seed=seed, jobs=jobs)
    analyses = {"base_rates": base_rate_table(study.labels.values.mean())}
    if is_cusack:
        analyses |= cusack.error_analyses(study, training, jobs)
        if trios is not None:
            analyses["definitions"] = cusack.across_definitions(
                study, trios, recipe, seed=seed, jobs=jobs
            )
    for name, table in analyses.items():
        draft.write_table(f"analyses/{name}", table)
    write_trends(draft, genome, scores, jobs)
    draft.summary["redundant_share"] = redundant_share(study, scores, seed)
    draft.add_inputs(
        [
            known.definition,
            known.higher_order,
            known.single_mutants,
            known.fitness,
            known.fitness_sets,
        ]
    )


def _labels(
    genome: Genome,
    known: KnownAnswers,
    trios: Trios | None,
    measured: pl.DataFrame | None,
    jobs: int | None,
) -> Labels:
    if trios is not None:
        definition = load_definition(known.definition)
        labels = trios.labels(genome, definition)
        if known.higher_order:
            labels = with_higher_order(genome, labels, trios, definition, known.higher_order)
    elif known.labels:
        labels = read_labels(genome, REDUNDANCY, known.labels)
    else:
        assert measured is not None
        labels = fitness_labels(measured, Path(str(known.fitness)))
    if known.single_mutants:
        tested = labels.genes if trios is None else trios.genes(genome)
        labels = chen.with_closest_paralogs(genome, labels, tested, known.single_mutants, jobs)
    return labels


def _list_genes_without_sequence(draft: Draft, genome: Genome) -> None:
    """So that finding no paralog for them is not taken for having none."""
    if not any(genome.proteins):
        return
    lacking = [
        gene for gene, protein in zip(genome.genes, genome.proteins, strict=True) if not protein
    ]
    draft.write_table(
        WITHOUT_SEQUENCE, pl.DataFrame({"gene": sorted(lacking)}, {"gene": pl.String})
    )
    if len(lacking) > _NOTABLE_SHARE * len(genome.genes):
        genome.note(f"{len(lacking):,} genes have no sequence, so their paralogs may be missed.")
