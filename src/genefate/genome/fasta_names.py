"""Which gene a FASTA record belongs to, from the header styles that the databases use."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from genefate.formats.fasta import Fasta
from genefate.genome.ids import ISOFORM_SUFFIXES, UNKNOWN, GeneIds

# NCBI, Ensembl, Phytozome, FlyBase and WormBase, and UniProt; the surest first.
_GENE_TAGS = [
    re.compile(pattern)
    for pattern in (
        r"\[locus_tag=([^\]]+)\]",
        r"\sgene[:=]([^\s;]+)",
        r"\slocus=([^\s;]+)",
        r"\sparent=([^\s;,]+)",
        r"\[gene=([^\]]+)\]",
        r"\sGN=(\S+)",
    )
]
_PRODUCT_TAG = re.compile(r"\[protein_id=([^\]]+)\]|\stranscript[:=]([^\s;]+)")
_SYMBOL_TAG = re.compile(r"\sgene_symbol:(\S+)")
_DATABASES = {"sp", "tr", "lcl", "gi", "ref", "gb", "emb", "dbj", "gnl", "jgi"}
_SHARED_RESIDUES = 15
_SHARED_END, _FEWEST_RECORDS = 30, 50


def record_names(header: str) -> tuple[list[str], list[str]]:
    """The names in a header, surest first: those of this record and gene, and looser synonyms."""
    word = header.split(maxsplit=1)[0]
    fields = [field for field in word.split("|") if field not in _DATABASES] if "|" in word else []
    tags = (tag.search(header) for tag in _GENE_TAGS) if word != header else ()
    products = ["".join(groups) for groups in _PRODUCT_TAG.findall(header)]
    sure = [word, *products, *(tag[1] for tag in tags if tag), *fields]
    parts = [part for field in fields if "/" in field for part in field.split("/")]
    return sure, [*parts, *_SYMBOL_TAG.findall(header)]


def record_genes(ids: GeneIds, fasta: Fasta) -> np.ndarray:
    """Each record's gene position, or `UNKNOWN`."""

    def gene(header: str) -> int:
        found = map(ids.find, record_names(header)[0])
        return next((position for position in found if position != UNKNOWN), UNKNOWN)

    return np.array([gene(header) if ids.genes else UNKNOWN for header in fasta.headers], np.int64)


def gene_names(headers: Sequence[str], sequences: Sequence[str] | None = None) -> list[str]:
    """A gene's name for each record, where no annotation says.

    A suffix such as `.2` marks an isoform in one genome and numbers the genes of a contig in
    another. It is taken off only if the records that it would join are alike.
    """
    tags = [
        next(filter(None, (tag.search(header) for tag in _GENE_TAGS)), None) for header in headers
    ]
    names = [
        tag[1] if tag else header.split(maxsplit=1)[0]
        for tag, header in zip(tags, headers, strict=True)
    ]
    first_fields = [
        next((f for f in name.split("|") if f not in _DATABASES), name) for name in names
    ]
    if _joins_isoforms(names, first_fields, sequences):
        names = first_fields
    for suffix in ISOFORM_SUFFIXES * 2:
        stems = [
            name if tag else suffix.sub("", name) for tag, name in zip(tags, names, strict=True)
        ]
        if stems != names and _joins_isoforms(names, stems, sequences):
            names = stems
    spelling: dict[str, str] = {}
    return names if sequences else [spelling.setdefault(name.casefold(), name) for name in names]


def hidden_isoform_share(fasta: Fasta, genes: Sequence[str]) -> float:
    """The share of `genes`, one a record, that are another but for one stretch.

    Paralogs differ here and there. Headers that name their gene are believed.
    """
    longest = dict(sorted(zip(genes, fasta.sequences, strict=True), key=lambda row: len(row[1])))
    if len(longest) < _FEWEST_RECORDS or any(tag.search(fasta.headers[0]) for tag in _GENE_TAGS):
        return 0
    size, count = _SHARED_END * (3 if fasta.is_nucleotide else 1), 0
    by_end: dict[str, str] = {}
    for sequence in sorted(longest.values(), key=len, reverse=True):
        ends = [sequence[:size], sequence[-size:]]
        count += any(_is_variant(sequence, by_end[end]) for end in ends if end in by_end)
        for end in ends:
            by_end.setdefault(end, sequence)
    return count / len(longest)


def _is_variant(shorter: str, longer: str) -> bool:
    start, end = (_shared_start(shorter[::way], longer[::way]) for way in (1, -1))
    return shorter == longer or (len(shorter) < len(longer) and start + end >= 0.8 * len(shorter))


def _shared_start(first: str, second: str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (one, other) in pairs if one != other), len(first))


def _joins_isoforms(names: list[str], stems: list[str], sequences: Sequence[str] | None) -> bool:
    groups: dict[str, dict[str, int]] = defaultdict(dict)
    for record, (name, stem) in enumerate(zip(names, stems, strict=True)):
        groups[stem][name] = record
    if sequences is None:
        # No genome averages three isoforms a gene in a table of genes.
        return len(set(names)) < 3 * len(groups)
    joined = [list(group.values()) for group in groups.values() if len(group) > 1][:200]
    alike = sum(_overlap(sequences[group[0]], sequences[group[-1]]) for group in joined)
    return alike >= 0.6 * len(joined)


def _overlap(first: str, second: str) -> bool:
    size = _SHARED_RESIDUES * (3 if set(first) <= set("ACGTN") else 1)
    return any(first[at : at + size] in second for at in range(0, max(1, len(first) - size), size))
