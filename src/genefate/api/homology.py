"""`genefate homology`."""

from genefate.genome.genome import Genome
from genefate.homology.overview import write_overview
from genefate.homology.tables import write_tables
from genefate.report.homology import homology_page
from genefate.report.page import write_report
from genefate.run.errors import AnyPath
from genefate.run.results import Results, results_folder


def find_homology(manifest: AnyPath, *, output: AnyPath, jobs: int | None = None) -> Results:
    """Find a genome's families, collinear blocks, duplication modes, Ka and Ks, and orthologs.

    What the manifest supplies is used, and the rest is computed. The tables are `families`,
    `pairs`, `blocks` and `genes`, with `orthologs`, `pseudogenes` and `domains` where the files
    allow.
    """
    with results_folder(output, command="homology", options={"manifest": manifest}) as draft:
        genome = Genome.open(manifest)
        draft.add_inputs(genome.manifest.files)
        write_tables(draft, genome, jobs)
        write_overview(draft, genome, jobs)
        write_report(draft, homology_page(draft))
    return draft
