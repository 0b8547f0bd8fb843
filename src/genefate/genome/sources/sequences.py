"""Proteins and coding sequences, one isoform for each gene."""

from collections import defaultdict
from typing import TYPE_CHECKING

from genefate.formats.genetic_code import translate
from genefate.genome.fasta_names import record_genes
from genefate.genome.ids import UNKNOWN
from genefate.genome.roles import Role, Source
from genefate.run.errors import InputError

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

Isoforms = dict[int, list[str]]

FIND_CODING = (
    "Give proteins or coding sequences: TransDecoder finds them in transcripts, and for "
    "chromosomes add the annotation and run `genefate init`"
)

_GENES_SAMPLED, _FEWEST_SAMPLED = 500, 20
_MOST_LACKING = 0.05
_GAPS = str.maketrans("", "", "-")


def one_isoform_per_gene(
    gene_count: int,
    proteins: Isoforms | None,
    coding: Isoforms | None,
    code: int,
) -> tuple[list[str], list[str]]:
    """The longest protein, and the coding sequence that encodes it or else comes nearest."""
    chosen_proteins, chosen_coding = [""] * gene_count, [""] * gene_count
    for gene, isoforms in (proteins or {}).items():
        chosen_proteins[gene] = _without_stops(max(sorted(isoforms), key=len))
    for gene, isoforms in (coding or {}).items():
        protein = chosen_proteins[gene]
        if not protein:
            chosen_coding[gene] = max(sorted(isoforms), key=len)
            chosen_proteins[gene] = _without_stops(translate(chosen_coding[gene], code))
        elif len(isoforms) == 1:
            chosen_coding[gene] = isoforms[0]
        else:
            translations = {dna: _without_stops(translate(dna, code)) for dna in sorted(isoforms)}
            chosen_coding[gene] = min(
                translations,
                key=lambda dna: (
                    translations[dna] != protein,
                    abs(len(translations[dna]) - len(protein)),
                ),
            )
    return chosen_proteins, chosen_coding


def broken_share(coding: Isoforms, code: int) -> float:
    """The share of genes with a stop inside every isoform. 0 if there are too few to tell."""
    sample = list(coding.values())[:: len(coding) // _GENES_SAMPLED + 1]
    broken = [all("*" in translate(dna, code)[:-1] for dna in isoforms) for isoforms in sample]
    return sum(broken) / len(broken) if len(broken) >= _FEWEST_SAMPLED else 0


def _without_stops(protein: str) -> str:
    return protein.rstrip("*.").replace("*", "X").replace(".", "X")


def _isoforms(genome: "Genome", source: Source) -> Isoforms:
    fasta = genome.catalogue.fasta[source]
    is_dna = source.role == CODING_SEQUENCES.key
    if fasta.is_nucleotide != is_dna:
        found, other = ("proteins", PROTEINS) if is_dna else ("DNA", CODING_SEQUENCES)
        remedy = f"List it in the manifest as {other.key}, not as {source.role}"
        raise InputError(f"this holds {found}", remedy, path=source.path, line=fasta.lines[0])
    genes = genome.record(source, fasta.ids, record_genes(genome.ids, fasta))
    isoforms = defaultdict(list)
    for gene, sequence in zip(genes.tolist(), fasta.sequences, strict=True):
        if gene != UNKNOWN and sequence not in ("", "SEQUENCEUNAVAILABLE"):
            sequence = sequence.translate(_GAPS) if "-" in sequence else sequence
            isoforms[gene].append(sequence.rstrip("*.").replace("U", "T") if is_dna else sequence)
    lacking = len(genome.genes) - len(isoforms)
    if fasta.ends_mid_line and lacking > _MOST_LACKING * len(genome.genes):
        problem = f"it ends in mid-line and lacks {lacking:,} of the genes, so it looks truncated"
        remedy = "Download or copy it again, or if it is whole, end it with a line break"
        raise InputError(problem, remedy, path=source.path, line=fasta.lines[-1])
    if is_dna and (share := broken_share(isoforms, genome.manifest.genetic_code)) > 0.5:
        raise InputError(
            f"{share:.0%} of these sequences have stop codons inside, so they are not coding "
            "sequences, or the manifest needs another genetic_code",
            FIND_CODING,
            path=source.path,
        )
    return isoforms


PROTEINS = Role(
    "proteins",
    "a FASTA file of proteins",
    "paralogs, sequence similarity and protein properties",
    _isoforms,
)
CODING_SEQUENCES = Role(
    "coding_sequences", "a FASTA file of coding sequences", "Ka and Ks", _isoforms
)
