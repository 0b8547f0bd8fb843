"""Stretches of proteins that are made of few residues, as in many regulators and secreted coats."""

from collections.abc import Iterator

import numpy as np

from genefate.features.descriptors.counting import encode
from genefate.features.evidence import Evidence, Measure
from genefate.features.protein import RESIDUES
from genefate.features.table import Feature
from genefate.genome.genome import Genome

_WINDOW = 25


def low_complexity(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    if not any(genome.proteins):
        return
    doubled, richest = np.full((2, len(RESIDUES), len(genome.genes)), np.nan, np.float32)
    letters = np.arange(len(RESIDUES))[:, None]
    for gene, codes in enumerate(encode(genome.proteins, RESIDUES)):
        if len(codes) > 1:
            found, width = codes == letters, min(_WINDOW, len(codes))
            doubled[:, gene] = (found[:, 1:] & found[:, :-1]).mean(axis=1)
            totals = found.cumsum(axis=1, dtype=np.int32)
            windows = totals[:, width:] - totals[:, :-width]
            richest[:, gene] = np.maximum(windows.max(axis=1, initial=0), totals[:, width - 1])
    for residue, pairs, most in zip(RESIDUES, doubled, richest, strict=True):
        names = {
            f"share of {2 * residue} pairs": pairs,
            f"most {residue} in {_WINDOW} residues": most,
        }
        for name, values in names.items():
            topic = f"stretches rich in {residue}"
            yield Measure(Feature(name, "low complexity", "proteins", topic), values)
