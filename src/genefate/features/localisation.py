"""Where proteins go and how ordered they are: other programs' predictions, and plain stand-ins."""

import re
from collections.abc import Iterator

import numpy as np

from genefate.features.descriptors.counting import encode
from genefate.features.evidence import Evidence, Measure
from genefate.features.protein import HYDROPATHY, RESIDUES
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.sources.protein_predictions import PROTEIN_PREDICTIONS

# Each scale ends with the value of an ambiguous residue.
_HYDROPATHY = np.r_[HYDROPATHY, 0]
_CHARGE = np.array([(one in "KR") - (one in "DE") for one in f"{RESIDUES}X"], np.float64)
_BASIC = np.maximum(_CHARGE, 0)
# Kyte and Doolittle 1982: a window of 19 residues above 1.6 is likely to span a membrane.
_HELIX, _HELIX_HYDROPATHY = 19, 1.6
_START, _SIGNAL_CORE = 35, 9
_FOLDING_WINDOW = 31
_REPEATS = re.compile(r"([A-WYZ])\1{3,}")


def predicted_features(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    for source, columns in genome.load(PROTEIN_PREDICTIONS).items():
        for name, values in zip(columns.names, columns.values.T, strict=True):
            yield Measure(Feature(name, "localisation", source.name), values)


def sequence_signals(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    proteins = genome.proteins
    found = [
        _signals(protein, codes) if protein else {}
        for protein, codes in zip(proteins, encode(proteins, RESIDUES), strict=True)
    ]
    for name in next(filter(None, found), {}):
        values = np.array([signals.get(name, np.nan) for signals in found])
        yield Measure(Feature(name, "localisation", "proteins"), values)


def _signals(protein: str, codes: np.ndarray) -> dict[str, float]:
    hydropathy, charge = _HYDROPATHY[codes], _CHARGE[codes]
    helical = _window_means(hydropathy, _HELIX)
    segments, free = 0, 0
    for start in np.flatnonzero(helical > _HELIX_HYDROPATHY).tolist():
        if start >= free:
            segments, free = segments + 1, start + _HELIX + 5
    # Uversky and others 2000: little hydropathy for its net charge leaves a chain unfolded.
    folding = 2.785 * (_window_means(hydropathy, _FOLDING_WINDOW) + 4.5) / 9 - 1.151
    unfolded = folding < np.abs(_window_means(charge, _FOLDING_WINDOW))
    return {
        "hydrophobic segments": segments,
        "hydropathy of the most hydrophobic segment": helical.max(),
        "hydrophobic core near the start": _window_means(hydropathy[:_START], _SIGNAL_CORE).max(),
        "net charge near the start": charge[:_START].sum(),
        "densest cluster of basic residues": _window_means(_BASIC[codes], 10).max(),
        "net charge per residue": charge.mean(),
        "share of the protein that looks unfolded": unfolded.mean(),
        "share of the protein in runs of one residue": 1
        - len(_REPEATS.sub("", protein)) / len(protein),
    }


def _window_means(values: np.ndarray, width: int) -> np.ndarray:
    """A protein shorter than the window is one window."""
    width = min(width, len(values))
    return np.convolve(values, np.full(width, 1 / width), "valid")
