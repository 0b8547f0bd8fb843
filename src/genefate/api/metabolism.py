"""`genefate metabolism`."""

from genefate.genome.genome import Genome
from genefate.learn.recipe import load_recipe
from genefate.report.metabolism import metabolism_page
from genefate.report.page import write_report
from genefate.run.errors import AnyPath, InputError
from genefate.run.results import Results, results_folder
from genefate.studies.metabolism.classes import has_pathway_classes, known_classes, read_classes
from genefate.studies.metabolism.question import METABOLISM, enzyme_candidates
from genefate.studies.metabolism.run import PAPER, run_metabolism, write_pathway_scores
from genefate.studies.metabolism.study import KINSHIP, plain_study
from genefate.studies.starters.run import run_starter
from genefate.studies.starters.starter import choose_starter, starter_wanted
from genefate.studies.transfer.run import run_from_source

PATHWAYS = "pathways"


def predict_metabolism(
    manifest: AnyPath,
    *,
    output: AnyPath,
    labels: AnyPath | None = None,
    curated: AnyPath | None = None,
    test: AnyPath | None = None,
    from_manifest: AnyPath | None = None,
    from_labels: AnyPath | None = None,
    recipe: AnyPath | None = None,
    starter: bool | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Results:
    """Score every enzyme of a genome by how likely it is to make specialised metabolites.

    `labels` is a table of `gene, label`, or `"pathways"` (the default) for those that the
    manifest's pathways give. `curated` is such a table that overrules them, and `test` one that
    is only scored. `from_manifest` is a species to borrow from, with `from_labels` or else its
    pathways; the genome's own labels are then used only if `labels` is given.

    With no labels the shipped starter model answers, and with under 150 it is adapted to them.
    `starter` forces that on or off.
    """
    if from_labels is not None and from_manifest is None:
        raise InputError("--from-labels needs the other species' manifest", "Give it with --from")
    is_source_only = from_manifest is not None and labels is None
    if is_source_only and (curated is not None or test is not None):
        remedy = "Add --labels FILE, or --labels pathways for the manifest's"
        raise InputError("--curated and --test need labels of the genome's own", remedy)
    rivals = {"from": from_manifest, "recipe": recipe, "curated": curated, "test": test}
    wanted = starter_wanted(starter, rivals)
    options = {
        "manifest": manifest,
        "labels": labels,
        "curated": curated,
        "test": test,
        "from_manifest": from_manifest,
        "from_labels": from_labels,
        "recipe": recipe,
        "starter": starter,
    }
    with results_folder(output, command="metabolism", options=options, seed=seed) as draft:
        protocol, genome = load_recipe(recipe), Genome.open(manifest)
        is_unlabelled = labels is None and (
            not has_pathway_classes(genome) if wanted is None else wanted
        )
        known = None if is_source_only or is_unlabelled else known_classes(genome, _file(labels))
        better = None if curated is None else read_classes(genome, curated)
        tested = None if test is None else read_classes(genome, test).labels
        if better and tested and set(better.by_gene()) & set(tested.genes[:, 0].tolist()):
            problem = "some of these genes are in the curated list too, so the model learns them"
            raise InputError(problem, "Keep each gene in one of the two files", path=test)
        source = None
        if from_manifest is not None:
            other = Genome.open(from_manifest)
            source = plain_study(other, known_classes(other, _file(from_labels)), jobs)
        own_labels = None if known is None else known.labels
        if chosen := choose_starter(METABOLISM, genome, own_labels, wanted, jobs):
            scores = run_starter(draft, chosen, own_labels, seed)
            write_pathway_scores(draft, genome, chosen.subject.candidates, scores)
        elif known is not None:
            run_metabolism(
                draft,
                genome,
                known,
                curated=better,
                test=tested,
                source=source,
                recipe=protocol,
                seed=seed,
                jobs=jobs,
            )
        elif source is not None:
            kinship = 0 if protocol.name == PAPER else KINSHIP
            candidates = enzyme_candidates(genome, jobs)
            scores = run_from_source(
                draft,
                genome,
                source,
                kinship=kinship,
                recipe=protocol,
                seed=seed,
                jobs=jobs,
                candidates=candidates,
            )
            write_pathway_scores(draft, genome, candidates, scores)
        draft.add_inputs([curated, test])
        write_report(draft, metabolism_page(draft))
    return draft


def _file(labels: AnyPath | None) -> AnyPath | None:
    return None if str(labels) == PATHWAYS else labels
