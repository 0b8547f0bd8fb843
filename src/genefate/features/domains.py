"""Protein domains, with those of a gene's relatives standing in where it has none on record."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from genefate.features.evolution import known_paralogs
from genefate.genome.genome import Genome
from genefate.genome.memberships import Memberships, indicator
from genefate.genome.sources.own_tables import PAIR_TABLES
from genefate.homology.domains import gene_domains


def likely_domains(genome: Genome, jobs: int | None) -> Memberships | None:
    """Domain tables are often of another release than the genes, and miss some of them."""
    if likely_domains not in genome.memo:
        domains = gene_domains(genome, jobs)
        if domains is not None:
            matrix = domains.matrix
            if (families := family_matrix(genome, jobs)) is not None:
                matrix = _filled(matrix, families, families)
            for links in duplicate_links(genome):
                matrix = _filled(matrix, links, sparse.eye_array(len(genome.genes), format="csr"))
            domains = replace(domains, matrix=matrix)
        genome.memo[likely_domains] = domains
    return genome.memo[likely_domains]


def family_matrix(genome: Genome, jobs: int | None) -> sparse.csr_array | None:
    """Genes by families."""
    if (paralogs := known_paralogs(genome, jobs)) is None:
        return None
    family = paralogs.family
    return indicator(np.arange(len(family)), family, (len(family), family.max() + 1))


def duplicate_links(genome: Genome) -> list[sparse.csr_array]:
    """Genes by genes, for each of the manifest's tables of duplicates."""
    links = []
    for source, table in genome.load(PAIR_TABLES).items():
        if source.options.get("category") == "evolution" and table.pairs is not None:
            a, b = np.divmod(table.pairs, 2**32)
            links.append(indicator(np.r_[a, b], np.r_[b, a], (len(genome.genes),) * 2))
    return links


def _filled(
    domains: sparse.csr_array, asking: sparse.csr_array, telling: sparse.csr_array
) -> sparse.csr_array:
    """A gene without domains takes those that half of its relatives with domains have."""
    has_domains = (np.diff(domains.indptr) > 0).astype(np.float32)
    relatives = asking @ (telling.T @ has_domains)
    weights = sparse.diags_array((1 - has_domains) / np.maximum(relatives, 1))
    taken = (weights @ asking @ (telling.T @ domains)) > 0.499
    return sparse.csr_array(domains + taken, dtype=np.float32)
