"""Properties of each gene's protein, from its sequence."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from genefate.features.evidence import Evidence, Flag, Measure
from genefate.features.table import Feature
from genefate.genome.genome import Genome

RESIDUES = "ACDEFGHIKLMNPQRSTVWY"

_WATER = 18.0153
# Average masses in a chain, in the order of RESIDUES.
_MASSES = np.array([
    71.0779, 103.1429, 115.0874, 129.1140, 147.1739, 57.0513, 137.1393,
    113.1576, 128.1723, 113.1576, 131.1960, 114.1026, 97.1152, 128.1292,
    156.1857, 87.0773, 101.1039, 99.1310, 186.2099, 163.1732,
])  # fmt: skip
# Kyte and Doolittle 1982.
HYDROPATHY = np.array([
    1.8, 2.5, -3.5, -3.5, 2.8, -0.4, -3.2, 4.5, -3.9, 3.8,
    1.9, -3.5, -1.6, -3.5, -4.5, -0.8, -0.7, 4.2, -0.9, -1.3,
])  # fmt: skip
# pK values of Bjellqvist and others 1993 and 1994. Those of the ends depend on the residue there.
_BASIC = {"K": 10.0, "R": 12.0, "H": 5.98}
_ACIDIC = {"D": 4.05, "E": 4.45, "C": 9.0, "Y": 10.0}
_AMINO_END = {"A": 7.59, "M": 7.0, "S": 6.93, "P": 8.36, "T": 6.82, "V": 7.44, "E": 7.7}
_CARBOXYL_END = {"D": 4.55, "E": 4.75}

# Sequence patterns only: they say that a modification can happen, not that it does.
_MOTIFS = {
    "myristoylation motif": re.compile(r"^MG[^EDRKHPFYW]..[STAGCN][^P]"),
    "prenylation motif": re.compile(r"C[^DENQ][LIVM].$"),
}
_GLYCOSYLATION = re.compile(r"N(?=[^P][ST][^P])")


def protein_properties(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    proteins = genome.proteins
    if not any(proteins):
        return
    counts = residue_counts(proteins)
    unknown = np.where(counts.any(axis=1), 0, np.nan)
    lengths = np.array([len(protein) for protein in proteins]) + unknown
    shares = counts / (counts.sum(axis=1) + unknown)[:, None]
    sites = np.array([len(_GLYCOSYLATION.findall(protein)) for protein in proteins])
    measures = {
        "protein length": lengths,
        # An ambiguous residue weighs as the protein's others do on average.
        "protein weight in kDa": (shares @ _MASSES * lengths + _WATER) / 1000,
        "isoelectric point": isoelectric_points(proteins, counts) + unknown,
        "hydropathy": shares @ HYDROPATHY,
        "glycosylation motifs per 100 residues": 100 * sites / lengths,
    }
    for name, values in measures.items():
        topic = "protein size" if name.startswith("protein") else name
        yield Measure(Feature(name, "protein", "proteins", topic), values)
    for name, motif in _MOTIFS.items():
        found = np.array([bool(motif.search(protein)) for protein in proteins])
        yield Flag(Feature(name, "protein", "proteins"), found + unknown)


def residue_counts(proteins: Sequence[str]) -> np.ndarray:
    """Proteins by `RESIDUES`."""
    codes = list(RESIDUES.encode())
    letters = (np.frombuffer(protein.encode(), np.uint8) for protein in proteins)
    return np.array([np.bincount(protein, minlength=128)[codes] for protein in letters])


def isoelectric_points(proteins: Sequence[str], counts: np.ndarray) -> np.ndarray:
    basic = [(counts[:, RESIDUES.index(residue)], pk) for residue, pk in _BASIC.items()]
    acidic = [(counts[:, RESIDUES.index(residue)], pk) for residue, pk in _ACIDIC.items()]
    amino = np.array([_AMINO_END.get(protein[:1], 7.5) for protein in proteins])
    carboxyl = np.array([_CARBOXYL_END.get(protein[-1:], 3.55) for protein in proteins])
    ph, step = np.full(len(proteins), 7.0), 3.5
    while step > 1e-4:
        charge = sum(count / (1 + 10 ** (ph - pk)) for count, pk in [*basic, (1, amino)])
        charge -= sum(count / (1 + 10 ** (pk - ph)) for count, pk in [*acidic, (1, carboxyl)])
        ph, step = ph + np.sign(charge) * step, step / 2
    return ph
