"""`genefate redundancy`."""

from dataclasses import asdict

from genefate.genome.genome import Genome
from genefate.learn.recipe import load_recipe
from genefate.report.page import write_report
from genefate.report.redundancy import redundancy_page
from genefate.run.errors import AnyPath, InputError
from genefate.run.results import Results, results_folder
from genefate.studies.redundancy.chen import in_context
from genefate.studies.redundancy.run import KnownAnswers, question_for, run_redundancy
from genefate.studies.starters.starter import starter_wanted
from genefate.studies.transfer.run import open_source


def predict_redundancy(
    manifest: AnyPath,
    *,
    output: AnyPath,
    labels: AnyPath | None = None,
    phenotypes: AnyPath | None = None,
    definition: AnyPath | None = None,
    higher_order: AnyPath | None = None,
    single_mutants: AnyPath | None = None,
    fitness: AnyPath | None = None,
    fitness_sets: AnyPath | None = None,
    trait: str | None = None,
    context: str | None = None,
    from_manifest: AnyPath | None = None,
    from_labels: AnyPath | None = None,
    recipe: AnyPath | None = None,
    starter: bool | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Results:
    """Score every pair of paralogs in a genome by how likely they are to back each other up.

    Known pairs come from `labels` (`gene_a, gene_b, label`) or `phenotypes` (`gene_a, gene_b,
    single_a, single_b, double`, under a `definition`: RD1 to RD9, or a TOML file). `higher_order`
    mutants add pairs, and so do `single_mutants`: genes with a phenotype of their own. `fitness`
    has the `trait` of single and double mutant individuals, whose genes may be in `fitness_sets`;
    it adds redundancy as a degree, and gives the labels if nothing else does. `context` keeps only
    the expression sets or samples with that word in their name. `from_manifest` and `from_labels`
    borrow from another species.

    With no labels the shipped starter model answers, and with under 150 it is adapted to them.
    `starter` forces that on or off.
    """
    known = KnownAnswers(
        labels, phenotypes, definition, higher_order, single_mutants, fitness, fitness_sets, trait
    )
    rivals = {"from": from_manifest or from_labels, "recipe": recipe, "fitness": fitness}
    wanted = starter_wanted(starter, rivals | {"definition": definition})
    if not known and from_manifest is None and wanted is False:
        remedy = "Give --labels, --phenotypes or --fitness, or borrow another species' with --from"
        raise InputError("there are no known pairs to learn from", remedy)
    options = {
        "manifest": manifest,
        **asdict(known),
        "context": context,
        "from_manifest": from_manifest,
        "from_labels": from_labels,
        "recipe": recipe,
        "starter": starter,
    }
    with results_folder(output, command="redundancy", options=options, seed=seed) as draft:
        protocol, genome = load_recipe(recipe), Genome.open(manifest)
        genome = in_context(genome, context) if context else genome
        source = open_source(question_for(protocol), from_manifest, from_labels, jobs)
        run_redundancy(draft, genome, known, source, protocol, starter=wanted, seed=seed, jobs=jobs)
        write_report(draft, redundancy_page(draft))
    return draft
