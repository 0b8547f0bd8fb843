"""`genefate descriptors`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from genefate.features.descriptors.table import chosen_families, descriptor_blocks
from genefate.formats.fasta import read_fasta
from genefate.formats.genetic_code import amino_acids
from genefate.run.errors import AnyPath
from genefate.run.files import whole_file, write_tsv


@dataclass
class DescriptorFile:
    """What was written. `incomplete` counts the sequences that have a blank."""

    path: Path
    is_dna: bool
    sequences: int
    descriptors: int = 0
    incomplete: int = 0


def compute_descriptors(
    fasta: AnyPath,
    *,
    output: AnyPath,
    families: Sequence[str] | None = None,
    genetic_code: int = 1,
    jobs: int | None = None,
) -> DescriptorFile:
    """Write a table of `id` and one column per descriptor, for proteins or coding sequences.

    Proteins get protr's descriptors; DNA gets rDNAse's and CodonW's. `families` names some of
    them, such as `["AAC", "Moran"]`. `genetic_code` is NCBI's number.
    """
    records = read_fasta(fasta)
    amino_acids(genetic_code)
    written = DescriptorFile(Path(output), records.is_nucleotide, len(records.sequences))
    keys = chosen_families([families] if isinstance(families, str) else families, written.is_dna)
    ids, sequences = records.ids, [one.replace("-", "").rstrip("*.") for one in records.sequences]
    if written.is_dna:
        sequences = [sequence.replace("U", "T") for sequence in sequences]

    def tables() -> Iterator[pl.DataFrame]:
        blocks = descriptor_blocks(sequences, keys, genetic_code=genetic_code, jobs=jobs)
        for rows, names, values in blocks:
            written.descriptors = len(names)
            written.incomplete += int(np.isnan(values).any(axis=1).sum())
            table = pl.from_numpy(values, names, orient="row")
            yield table.insert_column(0, pl.Series("id", ids[rows]))

    with whole_file(output, inputs=[fasta]) as scratch:
        write_tsv(scratch, tables())
    return written
