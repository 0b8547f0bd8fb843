"""`genefate essentiality`."""

from dataclasses import replace

import numpy as np
import polars as pl

from genefate.genome.genome import Genome
from genefate.learn.recipe import Recipe, load_recipe
from genefate.report.essentiality import essentiality_page
from genefate.report.page import write_report
from genefate.run.errors import AnyPath, InputError
from genefate.run.results import Draft, Results, results_folder
from genefate.studies.answers import Scores
from genefate.studies.essentiality.analyses import feature_analyses, genome_analyses
from genefate.studies.essentiality.feature_sets import compare_sets, follows_campos
from genefate.studies.essentiality.labels import Known, read_known
from genefate.studies.essentiality.phenotypes import read_phenotypes
from genefate.studies.essentiality.question import ESSENTIALITY, EVERY_FEATURE, WITH_EVERY_FEATURE
from genefate.studies.essentiality.validation import read_screen, top_picks, validate
from genefate.studies.starters.run import run_starter
from genefate.studies.starters.starter import choose_starter, starter_wanted
from genefate.studies.study import Study, prepare_study, run_study
from genefate.studies.transfer.run import borrow, open_source, run_from_source


def predict_essentiality(
    manifest: AnyPath,
    *,
    output: AnyPath,
    labels: AnyPath | None = None,
    phenotypes: AnyPath | None = None,
    validation: AnyPath | None = None,
    recipe: AnyPath | None = None,
    starter: bool | None = None,
    from_manifest: AnyPath | None = None,
    from_labels: AnyPath | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Results:
    """Score every gene of a genome by how likely its knockout is lethal.

    Give `labels`, a table of `gene, label`, or else `phenotypes`, a FlyBase table or one of
    `gene, phenotype`. With `from_manifest` and `from_labels`, another species' labels are used
    too, or alone. `validation` is an independent screen to check the ranking against, and
    `recipe` is `campos2020` or a TOML file.

    With no labels the shipped starter model answers, and with under 150 it is adapted to them.
    `starter` forces that on or off.
    """
    own = [path for path in (labels, phenotypes) if path is not None]
    wanted = starter_wanted(starter, {"from": from_manifest or from_labels, "recipe": recipe})
    if len(own) > 1 or not (own or from_manifest or from_labels or wanted is not False):
        remedy = "Give either --labels or --phenotypes, or borrow with --from and --from-labels"
        raise InputError("one file of known genes is needed", remedy)
    protocol = load_recipe(recipe)
    options = {
        "manifest": manifest,
        "labels": labels,
        "phenotypes": phenotypes,
        "validation": validation,
        "recipe": recipe,
        "starter": starter,
        "from_manifest": from_manifest,
        "from_labels": from_labels,
    }
    with results_folder(output, command="essentiality", options=options, seed=seed) as draft:
        genome = Genome.open(manifest)
        known = (
            (read_known if phenotypes is None else read_phenotypes)(genome, *own) if own else None
        )
        screen = None if validation is None else read_screen(genome, validation)
        source = open_source(ESSENTIALITY, from_manifest, from_labels, jobs)
        own_labels = None if known is None else known.labels
        if chosen := choose_starter(ESSENTIALITY, genome, own_labels, wanted, jobs):
            scores = run_starter(draft, chosen, own_labels, seed)
        elif known is not None:
            scores = _learn(draft, genome, known, source, protocol, seed, jobs)
        elif source is not None:
            scores = run_from_source(draft, genome, source, recipe=protocol, seed=seed, jobs=jobs)
        conditional = np.zeros(0, int) if known is None else known.conditional
        _write(draft, genome_analyses(genome, scores, conditional))
        if screen is not None:
            draft.summary["validation"], curves = validate(screen, scores)
            _write(draft, {"validation": curves})
        draft.add_inputs([validation, recipe])
        write_report(draft, essentiality_page(draft))
    return draft


def _learn(
    draft: Draft,
    genome: Genome,
    known: Known,
    source: Study | None,
    recipe: Recipe,
    seed: int,
    jobs: int | None,
) -> Scores:
    if follows_campos(recipe):
        study = prepare_study(WITH_EVERY_FEATURE, genome, known.labels, jobs)
        study = replace(study, provenance={"study": EVERY_FEATURE})
    else:
        study = prepare_study(ESSENTIALITY, genome, known.labels, jobs)
    if source is not None:
        study = borrow(draft, study, source, seed=seed, jobs=jobs)
    training, scores = run_study(draft, study, recipe=recipe, seed=seed, jobs=jobs)
    analyses = {"top_picks": top_picks(scores, known.conditional)}
    if known.records is not None:
        analyses["phenotype_classes"] = known.records
    if follows_campos(recipe) and recipe.compare:
        analyses |= compare_sets(study, training, recipe, seed=seed, jobs=jobs)
    ranked = analyses.get("consensus_features", training.importance)["feature"]
    _write(draft, analyses | feature_analyses(study.task, ranked, jobs))
    return scores


def _write(draft: Draft, analyses: dict[str, pl.DataFrame]) -> None:
    for name, table in analyses.items():
        if table.height:
            draft.write_table(f"analyses/{name}", table)
