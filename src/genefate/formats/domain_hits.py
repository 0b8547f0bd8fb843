"""Domains as HMMER and InterProScan list them."""

import re
from itertools import islice

import polars as pl

from genefate.formats.text import open_text
from genefate.run.errors import AnyPath, InputError

# HMMER's tables hold every hit down to an E-value of 10, unless it was told otherwise.
MOST_EVALUE = 1e-5

_SCHEMA = {"protein": pl.String, "domain": pl.String, "description": pl.String}
_NUMBER = r"\s+[\d.e+\-]+"
_HMMER_ROW = re.compile(rf"(\S+ +){{3}}\S+({_NUMBER}){{14}}|(\S+ +){{4}}\S+({_NUMBER}){{17}}")
_PER_DOMAIN_ROW = re.compile(r"\S+ +\S+ +\d+ +\S+ +\S+ +\d+ ")
_INTERPROSCAN_ROW = re.compile(r"[^\t]+\t[0-9A-Fa-f]{32}\t\d+\t")
_CURATED_CUTOFF = re.compile(r"# Option settings:.*--cut_(ga|tc|nc)")
# These predict a property of the chain, which unrelated proteins share.
_NOT_DOMAINS = re.compile(r"(?i)coils|mobidb|phobius|signalp|tmhmm|deeptmhmm|tmbed")


def is_hmmer_table(path: AnyPath) -> bool:
    return bool(_HMMER_ROW.match(_first_row(path)))


def is_interproscan(path: AnyPath) -> bool:
    return bool(_INTERPROSCAN_ROW.match(_first_row(path)))


def is_hmm_file(path: AnyPath) -> bool:
    return _first_row(path).startswith("HMMER3/")


def read_hmmer_table(path: AnyPath) -> tuple[pl.DataFrame, pl.DataFrame]:
    """`--tblout` or `--domtblout`, read as hmmsearch writes it and as hmmscan does.

    The two differ only in which name is the protein's, so the caller tells them apart by the ids.
    """
    searched, scanned, evalues, curated = [], [], [], False
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            curated |= bool(_CURATED_CUTOFF.match(line))
            if line.startswith("#") or line.isspace():
                continue
            if not _HMMER_ROW.match(line):
                raise _broken_row(path, number, "HMMER")
            per_domain = bool(_PER_DOMAIN_ROW.match(line))
            cells = line.split()
            target, query = cells[:2], cells[3:5] if per_domain else cells[2:4]
            searched.append((target[0], _accession(*query), query[0]))
            scanned.append((query[0], _accession(*target), target[0]))
            evalues.append(float(cells[6 if per_domain else 4]))
    kept = (pl.Series(evalues) <= MOST_EVALUE) | curated
    first, second = (pl.DataFrame(rows, _SCHEMA, orient="row") for rows in (searched, scanned))
    return first.filter(kept), second.filter(kept)


def read_interproscan(path: AnyPath) -> pl.DataFrame:
    """`protein, domain, description` from the TSV output: its Pfam rows, if it has any."""
    rows = []
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            if line.startswith("#") or line.isspace():
                continue
            cells = line.rstrip("\n").split("\t")
            if len(cells) < 9:
                raise _broken_row(path, number, "InterProScan")
            if not _NOT_DOMAINS.match(cells[3]):
                rows.append((cells[0], cells[4], cells[5].strip("-")))
    return pl.DataFrame([row for row in rows if row[1][:2] == "PF"] or rows, _SCHEMA, orient="row")


def unversioned(accession: str) -> str:
    """`PF00067.19` and `PF00067.25` are one domain."""
    return re.sub(r"^(PF\d{5})\.\d+$", r"\1", accession)


def _accession(name: str, accession: str) -> str:
    return name if accession == "-" else unversioned(accession)


def _first_row(path: AnyPath) -> str:
    with open_text(path) as file:
        rows = (line for line in islice(file, 100) if line.strip() and line[0] != "#")
        return next(rows, "")


def _broken_row(path: AnyPath, line: int, program: str) -> InputError:
    remedy = "Remove it, or if the file is truncated, copy it again"
    return InputError(f"this is not a whole row of {program}", remedy, path=path, line=line)
