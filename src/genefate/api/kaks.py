"""`genefate kaks`."""

import polars as pl

from genefate.formats.fasta import read_fasta
from genefate.homology.kaks import CodingSequences, pair_rates, rates_frame
from genefate.homology.listed_pairs import check_aligned, read_listed_pairs
from genefate.homology.substitutions import METHODS
from genefate.run.errors import AnyPath, InputError
from genefate.run.files import whole_file, write_tsv


def kaks(
    coding_sequences: AnyPath,
    pairs: AnyPath,
    *,
    output: AnyPath | None = None,
    aligned: bool = False,
    method: str = "yn00",
    genetic_code: int = 1,
    jobs: int | None = None,
) -> pl.DataFrame:
    """Ka and Ks for each pair in a table, from a FASTA file of coding sequences.

    Returns `gene_a, gene_b, ka, ks, ka_ks, codons, note`, and writes it to `output` if given. A
    rate that is saturated or undefined is null, and `note` says why. `method` is `yn00` (Yang and
    Nielsen) or `ng86` (Nei and Gojobori), and `genetic_code` is NCBI's number.
    """
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}", f"Choose from {', '.join(METHODS)}")
    fasta = read_fasta(coding_sequences)
    if not fasta.is_nucleotide:
        remedy = "Give the coding sequences that they were translated from"
        raise InputError("this holds proteins", remedy, path=fasta.path, line=fasta.lines[0])
    listed = read_listed_pairs(pairs, fasta)
    sequences = fasta.sequences
    if aligned:
        check_aligned(listed, fasta)
    else:
        sequences = [dna.replace("-", "").replace(".", "") for dna in sequences]
    # An unknown gene, at -1, gets the empty sequence that ends the list.
    coding = CodingSequences([*sequences, ""], genetic_code)
    coding.check_code(fasta.path, "--genetic-code")
    a, b = (records % len(coding.codons) for records in (listed.a, listed.b))
    rates = rates_frame(pair_rates(coding, a, b, method=method, aligned=aligned, jobs=jobs))
    table = listed.names.hstack(rates.drop("rough_ks")).with_columns(pl.col(pl.Float64).round(6))
    if output is not None:
        with whole_file(output, inputs=[coding_sequences, pairs]) as scratch:
            write_tsv(scratch, table)
    return table
