"""The output of DeepLoc, WoLF PSORT, TMHMM, SignalP and DisEMBL, recognised by its contents."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from genefate.formats.tabular import SPREADSHEET_SUFFIXES, read_table
from genefate.formats.text import open_text, read_text
from genefate.run.errors import AnyPath, InputError

Values = Iterator[tuple[str, str, float]]

_HEAD = 20_000
_NUMBER = r"\d+(?:\.\d+)?"
_WOLF_SITES = {
    "chlo": "chloroplast",
    "cysk": "cytoskeleton",
    "cyto": "cytosol",
    "E.R.": "endoplasmic reticulum",
    "extr": "extracellular",
    "golg": "Golgi apparatus",
    "lyso": "lysosome",
    "mito": "mitochondrion",
    "nucl": "nucleus",
    "pero": "peroxisome",
    "plas": "plasma membrane",
    "vacu": "vacuolar membrane",
}
_WOLF_VOTE = rf"(?<![\w.])({'|'.join(map(re.escape, _WOLF_SITES))}):? ({_NUMBER})"
_TMHMM = {
    "membrane helices": "PredHel=|Number of predicted TM[HR]s:",
    "residues in membrane helices": "ExpAA=|Exp number of AAs in TMHs:",
    "membrane residues in the first 60": "First60=|Exp number, first 60 AAs:",
}
_DISEMBL = {"COILS": "coils", "HOTLOOPS": "hot loops", "REM465": "missing coordinates"}


def prediction_tool(path: AnyPath) -> str | None:
    """The program that wrote this file, if it is one of those known."""
    if Path(path).suffix.lower() in SPREADSHEET_SUFFIXES:
        head = "\t".join(read_table(path).names)
    else:
        with open_text(path) as file:
            head = file.read(_HEAD)
    return next((tool for tool, (sign, _) in _TOOLS.items() if re.search(sign, head)), None)


def read_predictions(path: Path) -> tuple[str, pl.DataFrame]:
    """The program's name, and rows of `id, name, value`. A value that is not listed is 0."""
    tool = prediction_tool(path)
    if tool is None:
        remedy = f"Give the output of {', '.join(_TOOLS)}, or list its columns under gene_tables"
        raise InputError("this is not the output of a known predictor", remedy, path=path)
    schema = {"id": pl.String, "name": pl.String, "value": pl.Float64}
    rows = pl.DataFrame(list(_TOOLS[tool][1](path)), pl.Schema(schema), orient="row")
    if rows.is_empty():
        raise InputError(f"this {tool} output lists no protein", "Run it again", path=path)
    return tool, rows


def _deeploc(path: Path) -> Values:
    table = read_table(path, expected=["Protein_ID", "Localizations", "Location"])
    ids = [cell.partition(" ")[0] for cell in table.text(table.require("Protein_ID", "ID"))]
    columns = [column for column in table.number_columns() if column]
    for column, values in zip(columns, table.numbers(columns).T, strict=True):
        name = table.names[column].replace("_", " ").lower()
        yield from ((id, name, value) for id, value in zip(ids, values.tolist(), strict=True) if id)
    if (signals := table.find("Signals")) is not None:
        for id, cell in zip(ids, table.text(signals), strict=True):
            yield from ((id, signal.lower(), 1) for signal in cell.split("|") if signal)


def _signalp(path: Path) -> Values:
    """Versions 5 and 6 give the chance of no signal, and version 4 a score and a call."""
    other = None
    for line, text in _lines(path):
        cells = text.lstrip("# ").split("\t")
        if text.startswith("#") or cells[0] == "ID":
            other = cells.index("OTHER") if "OTHER" in cells else other
            continue
        try:
            words = text.split()
            chance = float(words[8]) if other is None else 1 - float(cells[other])
            called = words[9] == "Y" if other is None else cells[1] != "OTHER"
        except (ValueError, IndexError) as error:
            raise _damaged("SignalP's short output", path, line) from error
        yield from [
            (words[0], "signal peptide score", chance),
            (words[0], "signal peptide", called),
        ]


def _tmhmm(path: Path) -> Values:
    for line, text in _lines(path):
        if "\tlen=" in text and "PredHel=" not in text:
            raise _damaged("TMHMM's output", path, line)
        for name, label in _TMHMM.items():
            if found := re.search(rf"(?:{label})\s*({_NUMBER})", text):
                yield text.lstrip("# ").split()[0], name, float(found[1])


def _wolf_psort(path: Path) -> Values:
    """A dual site, such as cyto_nucl, only repeats the votes of its two parts."""
    for line, text in _lines(path):
        if not text.startswith("#"):
            if not re.search(rf"[a-z.]:? {_NUMBER}$", text):
                raise _damaged("WoLF PSORT's summary", path, line)
            id, votes = text.split(maxsplit=1)
            yield from (
                (id, _WOLF_SITES[site], float(n)) for site, n in re.findall(_WOLF_VOTE, votes)
            )


def _disembl(path: Path) -> Values:
    record = rf"(?m)^> ?(\S+)(?: [^\n]*?)?_({'|'.join(_DISEMBL)})\b(.*)\n([^>]*)"
    for id, kind, spans, sequence in re.findall(record, read_text(path)):
        ends = np.array(re.findall(r"(\d+)-(\d+)", spans), int).reshape(-1, 2)
        length = len("".join(sequence.split())) or np.nan
        yield id, f"segments of {_DISEMBL[kind]}", len(ends)
        yield id, f"share in {_DISEMBL[kind]}", float((np.diff(ends) + 1).sum() / length)


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    lines = enumerate(read_text(path).split("\n"), 1)
    return ((number, text.strip()) for number, text in lines if text.strip())


def _damaged(kind: str, path: Path, line: int) -> InputError:
    remedy = "Correct it, or if the file is truncated, copy it again"
    return InputError(f"this is not a row of {kind}", remedy, path=path, line=line)


_TOOLS: dict[str, tuple[str, Callable[[Path], Values]]] = {
    "DeepLoc": (r"(?i)\bID\W+Location\W+Membrane|Protein_ID\W+Localizations", _deeploc),
    "SignalP": (r"SP\(Sec/SPI\)|# *name\s+Cmax", _signalp),
    "TMHMM": (_TMHMM["membrane helices"], _tmhmm),
    "DisEMBL": (rf"(?m)^>.*_({'|'.join(_DISEMBL)})\b", _disembl),
    "WoLF PSORT": (rf"k used for kNN|^\S+ (details )?{_WOLF_VOTE}", _wolf_psort),
}
