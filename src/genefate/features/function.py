"""What genes are annotated to do: domains, GO terms and pathways."""

from collections.abc import Iterator

from genefate.features.evidence import Evidence, membership_evidence
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.memberships import Memberships
from genefate.genome.sources.go import GO
from genefate.genome.sources.pathways import PATHWAYS
from genefate.homology.domains import gene_domains


def domains(genome: Genome, jobs: int | None, flags: int = 15) -> Iterator[Evidence]:
    if (members := gene_domains(genome, jobs)) is not None:
        yield from membership_evidence(
            Feature("domains", "function", "domains"), members, flags=flags
        )


def go_terms(
    genome: Genome, jobs: int | None, flags: int = 15, without: tuple[str, ...] = ()
) -> Iterator[Evidence]:
    for source, aspects in genome.load(GO).items():
        for aspect in (aspect for aspect in aspects if aspect not in without):
            feature = Feature(f"GO {aspect} terms", "function", source.name)
            yield from membership_evidence(feature, aspects[aspect], flags=flags, attention=True)


def pathways(genome: Genome, jobs: int | None, flags: int = 5) -> Iterator[Evidence]:
    for source, rows in genome.load(PATHWAYS).items():
        names = dict(rows.select("pathway", "name").iter_rows())
        genes, terms = rows["gene"].to_numpy(), rows["pathway"].to_list()
        members = Memberships.from_rows(len(genome.genes), genes, terms, names)
        yield from membership_evidence(
            Feature("pathways", "function", source.name), members, flags=flags
        )
