"""Protein domains: found by another program, or the profiles to find them with."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from genefate.formats import domain_hits
from genefate.formats.table import Table
from genefate.formats.tabular import SPREADSHEET_SUFFIXES
from genefate.genome.ids import UNKNOWN
from genefate.genome.memberships import Memberships
from genefate.genome.roles import GENE_TABLE_OPTIONS, Role, Source
from genefate.genome.tables import column_position, gene_rows, listed_terms, source_table
from genefate.run.errors import InputError, some

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

_HEADINGS = ["domain", "domains", "pfam", "pfam_id", "hmm_acc", "interpro", "interpro_id"]
_ACCESSION = r"^(PF\d{5}|IPR\d{6})\b"


def _read(genome: "Genome", source: Source) -> Memberships:
    path = source.path
    if path.suffix.lower() in SPREADSHEET_SUFFIXES:
        return _from_table(genome, source)
    if domain_hits.is_hmm_file(path):
        raise InputError("this holds HMM profiles", "List it as hmms, not as domains", path=path)
    if domain_hits.is_interproscan(path):
        rows = domain_hits.read_interproscan(path)
    elif domain_hits.is_hmmer_table(path):
        rows = max(
            domain_hits.read_hmmer_table(path),
            key=lambda rows: (
                np.sum(genome.ids.resolve(rows["protein"]) != UNKNOWN),
                rows["protein"].n_unique(),
            ),
        )
    else:
        return _from_table(genome, source)
    genes = genome.match(source, rows["protein"])
    names = dict(rows.select("domain", "description").iter_rows())
    return Memberships.from_rows(len(genome.genes), genes, rows["domain"].to_list(), names)


def _from_table(genome: "Genome", source: Source) -> Memberships:
    table = source_table(source, _HEADINGS)
    gene_column, genes = gene_rows(genome, source, table)
    genes, terms = listed_terms(genes, table.text(_domain_column(source, table, gene_column)))
    if not terms:
        raise table.error("no row names a domain", "Check that it is the right file")
    return Memberships.from_rows(len(genome.genes), genes, [*map(domain_hits.unversioned, terms)])


def _domain_column(source: Source, table: Table, gene_column: int) -> int:
    if "domain" in source.options:
        return column_position(table, source.options["domain"])
    if (named := table.find(*_HEADINGS)) is not None:
        return named
    if len(table.names) <= 2:
        return 1 - gene_column
    for column in range(len(table.names)):
        if table.text(column).str.contains(_ACCESSION).any():
            return column
    remedy = "Name it in the manifest, as in domain = 2"
    raise table.error(f"no column of {some(table.names)} is known as the domain", remedy)


def _profile_file(_: "Genome", source: Source) -> Path:
    if not domain_hits.is_hmm_file(source.path):
        remedy = "Give profiles in HMMER 3's text format, such as Pfam-A.hmm"
        raise InputError("this is not an HMM file", remedy, path=source.path, line=1)
    return source.path


DOMAINS = Role(
    "domains",
    "InterProScan's TSV, HMMER's table, or a table of gene and domain",
    "domains, and those that a pair shares",
    _read,
    {**GENE_TABLE_OPTIONS, "domain": str | int},
)
HMMS = Role(
    "hmms", "HMM profiles, such as Pfam-A.hmm", "domains, found in the proteins", _profile_file
)
