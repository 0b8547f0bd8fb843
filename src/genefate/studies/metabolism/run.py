"""The study of metabolism in a genome that has labels."""

import numpy as np
import polars as pl

from genefate.genome.genome import Genome
from genefate.genome.sources.pathways import PATHWAYS
from genefate.learn.recipe import Recipe
from genefate.run.results import Draft
from genefate.studies.answers import Scores
from genefate.studies.labels import Labels
from genefate.studies.metabolism import analyses
from genefate.studies.metabolism.classes import Known, corrected
from genefate.studies.metabolism.eight_models import Curated, eight_models
from genefate.studies.metabolism.study import KINSHIP, plain_study, with_class_features
from genefate.studies.question import Candidates
from genefate.studies.study import Study, run_study
from genefate.studies.transfer.run import borrow, loan_for, write_loan

PAPER = "moore2020"


def run_metabolism(
    draft: Draft,
    genome: Genome,
    known: Known,
    *,
    curated: Known | None,
    test: Labels | None,
    source: Study | None,
    recipe: Recipe,
    seed: int,
    jobs: int | None,
) -> None:
    final = known if curated is None else corrected(genome, known, curated)
    listed = [known.labels, final.labels, *([] if test is None else [test])]
    scored = np.concatenate([*(labels.genes[:, 0] for labels in listed), final.dual])

    def prepared(classes: Known) -> Study:
        return with_class_features(plain_study(genome, classes, jobs, scored), classes.dual, jobs)

    study = prepared(final)
    if recipe.name == PAPER:
        loan = None
        if source is not None:
            loan = loan_for(study, source, kinship=0, recipe=recipe, seed=seed, jobs=jobs)
            write_loan(draft, source, loan)
        better = None if curated is None else Curated(study, curated.labels.genes[:, 0])
        plain = study if curated is None else prepared(known)
        draft.write_table("analyses/models", eight_models(plain, better, loan, recipe, seed, jobs))
    elif source is not None:
        study = borrow(draft, study, source, kinship=KINSHIP, seed=seed, jobs=jobs)
    training, scores = run_study(draft, study, recipe=recipe, seed=seed, jobs=jobs)
    draft.write_table("analyses/misannotations", analyses.misannotations(study, training))
    draft.write_table("analyses/features_by_class", analyses.features_by_outcome(study, training))
    write_pathway_scores(draft, genome, study.candidates, scores)
    if curated is not None:
        draft.write_table("analyses/corrections", _corrections(study, known, curated))
    if test is not None:
        draft.summary["separate_test"] = analyses.separate_test(study, test, scores, jobs)


def write_pathway_scores(
    draft: Draft, genome: Genome, candidates: Candidates, scores: Scores
) -> None:
    if genome.sources(PATHWAYS):
        draft.write_table(
            "analyses/pathways", analyses.scores_by_pathway(genome, candidates, scores)
        )


def _corrections(study: Study, known: Known, curated: Known) -> pl.DataFrame:
    """Each curated gene's class before and after."""
    before, after = known.by_gene(), curated.by_gene()
    rows = sorted(
        (study.genome.genes[gene], before.get(gene), kind) for gene, kind in after.items()
    )
    return pl.DataFrame(
        rows, dict.fromkeys(["gene", "annotated", "curated"], pl.String), orient="row"
    )
