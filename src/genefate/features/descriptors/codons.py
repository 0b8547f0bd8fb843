"""CodonW's indices of codon usage. As there, CAI, CBI and Fop are against Escherichia coli."""

from collections.abc import Sequence

import numpy as np

from genefate.features.descriptors.counting import scales, word_counts
from genefate.features.protein import HYDROPATHY, RESIDUES
from genefate.formats.genetic_code import BASES, CODONS, amino_acids, codon_numbers


def codon_indices(sequences: Sequence[str], genetic_code: int) -> tuple[list[str], np.ndarray]:
    counts = word_counts([codon_numbers(dna) for dna in sequences], 64)
    encodes = np.array(
        [[own == one for one in RESIDUES] for own in amino_acids(genetic_code)], float
    )
    residues, synonyms = counts @ encodes, encodes.sum(axis=0)
    sense, silent = encodes.any(axis=1), encodes @ synonyms > 1
    third = np.array([[codon[2] == base for base in BASES] for codon in CODONS]) & silent[:, None]
    optimal = np.isin(CODONS, scales()["codons"]["optimal"].split()) & silent
    # Only amino acids that have an optimal codon take part in Fop and CBI.
    choices = residues @ (optimal @ encodes > 0)
    by_chance = residues @ (optimal @ encodes / synonyms)
    length, silent_length = counts @ sense, counts @ silent
    gc = np.array([codon.count("G") + codon.count("C") for codon in CODONS]) * sense / 3
    with np.errstate(invalid="ignore", divide="ignore"):
        endings = counts @ third / (residues @ (encodes.T @ third > 0))
        indices = {
            **{f"{base}3s": endings[:, at] for at, base in enumerate(BASES)},
            "CAI": np.exp(
                counts @ (silent * np.log(scales()["codons"]["adaptiveness"])) / silent_length
            ),
            "CBI": (counts @ optimal - by_chance) / (choices - by_chance),
            "Fop": counts @ optimal / choices,
            "Nc": _effective_codons(counts, encodes),
            "GC3s": counts @ third[:, [1, 3]].any(axis=1) / silent_length,
            "GC": counts @ gc / length,
            "L_sym": silent_length,
            "L_aa": length,
            "Gravy": _gravy(residues / length[:, None]),
            "Aromo": residues @ np.isin(list(RESIDUES), list("FYW")) / length,
        }
    return list(indices), np.column_stack(list(indices.values()))


def _gravy(shares: np.ndarray) -> np.ndarray:
    """CodonW sums in single precision and in this order, which its sixth decimal shows."""
    order = [RESIDUES.index(residue) for residue in "FLIMVSPTAYHQNKDECWRG"]
    return (shares.astype(np.float32) * HYDROPATHY.astype(np.float32))[:, order].cumsum(1)[:, -1]


def _effective_codons(counts: np.ndarray, encodes: np.ndarray) -> np.ndarray:
    """Wright 1990. Unknown if no amino acid of some degeneracy repeats a codon."""
    residues, synonyms = counts @ encodes, encodes.sum(axis=0)
    homozygosity = (counts**2 @ encodes - residues) / (residues * (residues - 1))
    usable = homozygosity > 0
    means = {
        fold: np.where(usable, homozygosity, 0)
        @ (synonyms == fold)
        / usable[:, synonyms == fold].sum(1)
        for fold in np.unique(synonyms[synonyms > 1])
    }
    if (synonyms == 3).sum() == 1:
        means[3] = np.where(np.isnan(means[3]), (means[2] + means[4]) / 2, means[3])
    total = sum((synonyms == fold).sum() / mean for fold, mean in means.items())
    return np.minimum((synonyms == 1).sum() + total, 61)
