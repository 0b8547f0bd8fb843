"""`genefate redundancy`."""

from genefate.genome.genome import Genome
from genefate.report.page import write_report
from genefate.report.redundancy import redundancy_page
from genefate.run.errors import AnyPath, InputError
from genefate.run.results import Results, results_folder
from genefate.studies.base_rates import base_rate_table
from genefate.studies.labels import read_labels
from genefate.studies.redundancy.definitions import load_definition
from genefate.studies.redundancy.phenotypes import read_phenotypes
from genefate.studies.redundancy.question import REDUNDANCY
from genefate.studies.study import prepare_study, run_study


def predict_redundancy(
    manifest: AnyPath,
    *,
    output: AnyPath,
    labels: AnyPath | None = None,
    phenotypes: AnyPath | None = None,
    definition: AnyPath | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Results:
    """Score every pair of paralogs in a genome by how likely they are to back each other up.

    Give `labels`, a table of `gene_a, gene_b, label`, or else `phenotypes`, a table of
    `gene_a, gene_b, single_a, single_b, double`. `definition` turns phenotypes into labels: RD1
    to RD9, or a TOML file of your own.
    """
    if (labels is None) == (phenotypes is None):
        raise InputError(
            "one file of known pairs is needed", "Give either --labels or --phenotypes"
        )
    if labels is not None and definition is not None:
        raise InputError("a definition applies to phenotypes only", "Leave it out with --labels")
    options = {
        "manifest": manifest,
        "labels": labels,
        "phenotypes": phenotypes,
        "definition": definition,
    }
    with results_folder(output, command="redundancy", options=options, seed=seed) as draft:
        genome = Genome.open(manifest)
        if phenotypes is not None:
            known = read_phenotypes(genome, phenotypes, load_definition(definition))
        elif labels is not None:
            known = read_labels(genome, REDUNDANCY, labels)
        study = prepare_study(REDUNDANCY, genome, known, jobs)
        run_study(draft, study, seed=seed, jobs=jobs)
        draft.write_table("analyses/base_rates", base_rate_table(study.labels.values.mean()))
        write_report(draft, redundancy_page(draft))
    return draft
