"""Which role a file can have, from its contents and, where those do not tell, its name."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from genefate.formats import intervals, pmn
from genefate.formats.blast import is_hit_table
from genefate.formats.cell_matrices import is_h5ad, is_matrix_market
from genefate.formats.collinearity import is_collinearity
from genefate.formats.domain_hits import is_hmm_file, is_hmmer_table, is_interproscan
from genefate.formats.dupgen import dupgen_mode
from genefate.formats.fasta import is_nucleotide
from genefate.formats.gaf import is_gaf
from genefate.formats.genetic_code import translate
from genefate.formats.gff import is_gff
from genefate.formats.orthofinder import is_duplications, is_orthogroups
from genefate.formats.pathway_tools import is_attribute_file
from genefate.formats.protein_predictions import prediction_tool
from genefate.formats.table import Table, name_key
from genefate.formats.tabular import SPREADSHEET_SUFFIXES, read_table
from genefate.formats.text import open_text, plain_name
from genefate.genome.providers import role_by_name
from genefate.genome.tables import GENE_HEADINGS

KNOWN_ANSWERS = "labels"
OTHER_DNA = "other DNA"
GENE_SUMMARY = "annotation_info"  # Phytozome's table of domains and GO terms

_HEAD = 300_000
_LONGEST_CODING = 120_000
_PROGRAM_OUTPUTS: list[tuple[Callable[[Path], object], str]] = [
    (is_h5ad, "single_cells"),
    (is_matrix_market, "single_cells"),
    (prediction_tool, "protein_predictions"),
    (is_hmm_file, "hmms"),
    (is_hmmer_table, "domains"),
    (is_interproscan, "domains"),
    (is_collinearity, "collinearity"),
    (dupgen_mode, "duplicates"),
    (is_attribute_file, "pathway_classes"),
    (is_gaf, "go"),
]
# Files that come with a genome and look like what is wanted, but are not.
_BYSTANDERS = re.compile(
    r"abinitio|cdna|ncrna|(^|[._])(rna|transcript)[._]|repeatmask|readme|md5|checksum"
)
_ANSWER_HEADING = re.compile(
    r"label|class$|phenotype|double|essential|lethal|redundan|fitness|^sl$"
)
_EXPRESSION_NAME = re.compile(r"expr|tpm|[fr]pkm|cpm|count|log2?_?fc|fold|abundance|rna.?seq")
_NETWORK_NAME = re.compile(r"network|interact|ppi|string|edge|biogrid|node1|protein1")
_FAMILY_HEADINGS = ["family", "orthogroup", "gf_id", "family_id", "hog"]


def recognise(path: Path) -> str | None:
    """A role's key, `KNOWN_ANSWERS` for labels and phenotypes, another kind above, or None."""
    name = plain_name(path)
    if GENE_SUMMARY in name.name:
        return GENE_SUMMARY
    if _BYSTANDERS.search(name.name.lower()) and not _EXPRESSION_NAME.search(name.name.lower()):
        return None
    if name.suffix.lower() == ".obo":
        return "ontology"
    if name.suffix.lower() not in SPREADSHEET_SUFFIXES:
        if role := next((role for is_of, role in _PROGRAM_OUTPUTS if is_of(path)), None):
            return role
        with open_text(path) as file:
            head = file.read(_HEAD).lstrip()
        if head.startswith(">"):
            return recognise_fasta(path)
        if head.startswith("##fileformat=VCF"):
            return "variants"
        if is_gff(path):
            return "annotation" if re.search(r"\t(gene|mRNA|CDS)\t", head) else "intervals"
    return _table_role(read_table(path), name.name.lower())


def recognise_fasta(path: Path) -> str:
    with open_text(path) as file:
        head = file.read(_HEAD).lstrip()
    sequences = ["".join(record.split("\n")[1:]).upper() for record in head[1:].split("\n>")]
    if not is_nucleotide(sequences):
        return "proteins"
    if max(map(len, sequences)) > _LONGEST_CODING:
        return "genome_sequence"
    # Many genes of a draft are partial, but they still read without a stop.
    is_open = [len(dna) >= 150 and "*" not in translate(dna)[:-1] for dna in sequences]
    is_coding = max(np.mean([dna.startswith("ATG") for dna in sequences]), np.mean(is_open)) > 0.6
    return role_by_name(path) or ("coding_sequences" if is_coding else OTHER_DNA)


def _table_role(table: Table, name: str) -> str | None:
    headings = [name_key(heading) for heading in table.names] if table.has_header else []
    rows = table.rows.gather_every(max(1, len(table) // 200))
    numeric, width = table.number_columns(), len(table.names)

    def most(pattern: str) -> bool:
        return rows.str.contains(pattern).sum() > 0.5 * len(rows)

    if pmn.is_pmn_export(table) or headings[1:] in (["pathway"], ["pathways"]):
        return "pathways"
    if "hierarchy" in headings or headings == ["pathway", "class"]:
        return "pathway_classes"
    if headings[1:] == ["ec"]:
        return "enzymes"
    if is_duplications(table):
        return "duplications"
    if is_orthogroups(table):
        return "orthogroups"
    if any(map(_ANSWER_HEADING.search, headings)) or _ANSWER_HEADING.search(name):
        return KNOWN_ANSWERS
    if most(r"^GO:\d{7}"):
        return "ontology"
    if most(r"\b(PF\d{5}|IPR\d{6})\b") or headings[1:] in (["domain"], ["domains"]):
        return "domains"
    if most(r"GO:\d{7}"):
        return "go"
    if intervals.is_bed(table):
        return "intervals"
    if intervals.has_positions(table) and len(numeric) <= 4:
        return "intervals" if table.find(*GENE_HEADINGS) is None else "annotation"
    if table.find(*_FAMILY_HEADINGS) is not None and not set(numeric[1:]):
        return "families"
    if is_hit_table(table):
        return "hits"
    if "ks" in headings and width - len(numeric) >= 2:
        return "duplicates"
    if numeric and re.search(r"single.?cell|scrna", name):
        return "single_cells"
    if _NETWORK_NAME.search(" ".join([name, *headings[:2]])) and width - len(numeric) >= 2:
        return "networks"
    if numeric and _EXPRESSION_NAME.search(" ".join([name, *headings])):
        return "expression"
    if not numeric and re.search(r"alias|symbol|synonym|_ids?\b", name):
        return "aliases"
    return None
