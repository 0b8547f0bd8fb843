"""A table of pairs, matched to the records of a FASTA file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from genefate.formats.fasta import Fasta
from genefate.formats.table import Table, first_true
from genefate.formats.tabular import read_table
from genefate.genome.fasta_names import gene_names, record_names
from genefate.genome.ids import UNKNOWN, GeneIds
from genefate.run.errors import AnyPath, InputError, some

_HEADINGS = ["gene_a", "gene_b"]
_ROWS_TRIED, _COLUMNS_TRIED = 100, 6


@dataclass(frozen=True)
class ListedPairs:
    """`names` has `gene_a, gene_b` as written; `a` and `b` are records, or `UNKNOWN`."""

    table: Table
    names: pl.DataFrame
    a: np.ndarray
    b: np.ndarray


class _Records:
    """A name means its own record, or else the longest of its gene's."""

    def __init__(self, fasta: Fasta) -> None:
        self.fasta, self.ids = fasta, fasta.ids
        self.exact = {name: record for record, name in enumerate(self.ids)}

    def find(self, names: Sequence[str] | pl.Series) -> np.ndarray:
        found = (self.exact.get(name) if name in self.exact else self._near(name) for name in names)
        return np.fromiter(found, np.int64, len(names))

    def _near(self, name: str) -> int:
        records, genes, longest = self._loose
        record = records.find(name)
        return longest.get(genes.find(name), UNKNOWN) if record == UNKNOWN else record

    @cached_property
    def _loose(self) -> tuple[GeneIds, GeneIds, dict[int, int]]:
        headers, sequences = self.fasta.headers, self.fasta.sequences
        names = [record_names(header)[0] for header in headers]
        owners = gene_names(headers, sequences)
        number = {gene: at for at, gene in enumerate(dict.fromkeys(owners))}
        by_length = sorted(range(len(owners)), key=lambda at: (len(sequences[at]), sequences[at]))
        return (
            GeneIds(self.ids, [[(name, at) for at, own in enumerate(names) for name in own]]),
            GeneIds(
                list(number),
                [[(name, number[g]) for g, own in zip(owners, names, strict=True) for name in own]],
            ),
            {number[owners[at]]: at for at in by_length},
        )


def read_listed_pairs(path: AnyPath, fasta: Fasta) -> ListedPairs:
    records = _Records(fasta)
    table = read_table(path, expected=_HEADINGS)
    columns = [column for column in map(table.find, _HEADINGS) if column is not None]
    if len(columns) < 2:
        table, columns = _without_headings(path, records)
    names = pl.DataFrame(dict(zip(_HEADINGS, map(table.text, columns), strict=True)))
    # Alignments of one pair each, put end to end, name a gene again for each of its partners.
    if [name for pair in names.iter_rows() for name in pair] == records.ids:
        return ListedPairs(table, names, *np.arange(len(records.ids)).reshape(-1, 2).T)
    _check_distinct(fasta, records)
    a, b = map(records.find, names)
    if not np.any((a != UNKNOWN) & (b != UNKNOWN)):
        raise table.error(
            f"no pair has both its genes in {fasta.path.name}. It has {some(names.row(0))}, where "
            f"that has {some(records.ids[:3])}",
            "Use the same kind of id in both files",
        )
    return ListedPairs(table, names, a, b)


def check_aligned(pairs: ListedPairs, fasta: Fasta) -> None:
    lengths = np.array([len(sequence) for sequence in fasta.sequences])
    first, second = lengths[pairs.a], lengths[pairs.b]
    row = first_true((first != second) & (pairs.a != UNKNOWN) & (pairs.b != UNKNOWN))
    if row is not None:
        raise pairs.table.error(
            f"{' and '.join(pairs.names.row(row))} are not aligned, as they have {first[row]:,} "
            f"and {second[row]:,} columns",
            "Leave out --aligned to have them aligned",
            row,
        )


def _without_headings(path: AnyPath, records: _Records) -> tuple[Table, list[int]]:
    """The two columns that name the most records. A first row that names none is a header."""
    table = read_table(path, header=False)
    columns = [0, 1]
    if len(table.names) > 2:
        sample = table.take(np.arange(min(len(table), _ROWS_TRIED)))
        tried = range(min(len(table.names), _COLUMNS_TRIED))
        found = [np.sum(records.find(sample.text(column)) != UNKNOWN) for column in tried]
        columns = sorted(sorted(tried, key=lambda column: -found[column])[:2])
    first = [table.take(np.arange(1)).text(column)[0] for column in columns]
    is_header = len(table) > 1 and np.all(records.find(first) == UNKNOWN)
    return table.take(np.arange(int(is_header), len(table))), columns


def _check_distinct(fasta: Fasta, records: _Records) -> None:
    for record, name in enumerate(records.ids):
        if fasta.sequences[record] != fasta.sequences[last := records.exact[name]]:
            raise InputError(
                f"{name} has another sequence at line {fasta.lines[record]}",
                "Give each sequence its own name",
                path=fasta.path,
                line=fasta.lines[last],
            )
