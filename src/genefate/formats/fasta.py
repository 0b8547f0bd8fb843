"""FASTA files of proteins or DNA."""

import re
from dataclasses import dataclass
from pathlib import Path

from genefate.formats.text import SAVE_AS_UTF8, UNREADABLE, open_text, read_text
from genefate.run.errors import AnyPath, InputError

_NOT_A_RESIDUE = re.compile(r"[^A-Z*.\-]")
_LAYOUT = str.maketrans("", "", " \t\n\xa0")


@dataclass(frozen=True)
class Fasta:
    """Records in file order. Sequences are upper case; gaps and stop signs are as written."""

    path: Path
    headers: list[str]
    sequences: list[str]
    lines: list[int]
    ends_mid_line: bool = False

    @property
    def ids(self) -> list[str]:
        return [header.split(maxsplit=1)[0] for header in self.headers]

    @property
    def is_nucleotide(self) -> bool:
        return is_nucleotide(self.sequences)


def is_fasta(path: AnyPath) -> bool:
    with open_text(path) as file:
        return file.read(1000).lstrip().startswith(">")


def is_nucleotide(sequences: list[str]) -> bool:
    sample = "".join(sequence[:1000] for sequence in sequences[:200])
    return sum(map(sample.count, "ACGTUN-")) > 0.95 * len(sample)


def read_fasta(path: AnyPath) -> Fasta:
    preamble, *records = ("\n" + read_text(path)).split("\n>")
    if not records or re.search(r"(?m)^\s*[^\s;#]", preamble):
        remedy = "Give a FASTA file, in which each sequence follows a line that starts with >"
        raise InputError("this does not start as FASTA does", remedy, path=path, line=1)
    fasta = Fasta(Path(path), [], [], [], not records[-1].endswith("\n"))
    line = preamble.count("\n") + 1
    for record in records:
        header, _, body = record.partition("\n")
        sequence = body.translate(_LAYOUT).upper()
        if not header.strip():
            raise InputError("a sequence has no name", "Put one after the >", path=path, line=line)
        if UNREADABLE in header.split()[0]:
            raise InputError("a name is not UTF-8", SAVE_AS_UTF8, path=path, line=line)
        if stray := _NOT_A_RESIDUE.search(sequence):
            raise InputError(
                f"the sequence of {header.split()[0]} holds {stray[0]!r}",
                "Remove everything but residues from it",
                path=path,
                line=line + 1 + body.count("\n", 0, body.upper().find(stray[0])),
            )
        fasta.headers.append(header.strip())
        fasta.sequences.append(sequence)
        fasta.lines.append(line)
        line += record.count("\n") + 1
    if not fasta.sequences[-1]:
        problem = "the last name has no sequence, so the file looks truncated"
        raise InputError(problem, "Download or copy it again", path=path, line=fasta.lines[-1])
    return fasta
