"""Ka and Ks of pairs of coding sequences, or the reason why a pair has none."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from genefate.formats.genetic_code import UNKNOWN_CODON, amino_acids, codon_numbers
from genefate.homology.residues import Packed, by_length, pack_proteins, starts_of
from genefate.homology.substitutions import substitution_rates
from genefate.run.errors import AnyPath, InputError
from genefate.run.parallel import blocks, parallel_map

KA_KS = pl.when(pl.col("ks") > 0).then(pl.col("ka") / pl.col("ks"))
SATURATED = "saturated"
NOTES = (
    "",
    SATURATED,
    "no synonymous sites",
    "no codons to compare",
    "too unlike to align",
    "too long to align",
    "inner stop codon",
    "no coding sequence",
)
_, _SATURATED, _NO_SITES, _NO_CODONS, _UNLIKE, _LONG, _STOP, _MISSING = range(len(NOTES))

# Unrelated proteins reach this score by chance. Only very short relatives stay under it.
_CHANCE_SCORE, _PLAIN_IDENTITY = 50, 0.5
_PAIRS_PER_TASK = 500
_SEQUENCES_AT_ONCE = 200
_FEWEST_TO_JUDGE_THE_CODE = 10


class CodingSequences:
    """Upper-case DNA as codons. A final stop and a last, partial codon are left out."""

    def __init__(self, sequences: Sequence[str], code: int) -> None:
        self.code = code
        self.acids = pack_proteins([amino_acids(code) + "X"]).codes
        self.is_sense = np.array([*(acid != "*" for acid in amino_acids(code)), False])
        codons, stops = [np.empty(0, np.uint8)], []
        for some in blocks(len(sequences), _SEQUENCES_AT_ONCE):
            whole = [dna[: len(dna) // 3 * 3] for dna in sequences[some]]
            packed = Packed(codon_numbers("".join(whole)), starts_of([len(s) // 3 for s in whole]))
            codons.append(packed.codes)
            stops.append(self._inner_stops(packed))
        lengths = [len(dna) // 3 for dna in sequences]
        self.codons = Packed(np.concatenate(codons), starts_of(lengths))
        self.has_inner_stop = np.concatenate([np.empty(0, bool), *stops])

    def _inner_stops(self, codons: Packed) -> np.ndarray:
        """In an alignment, gaps may follow a final stop."""
        found = np.zeros(len(codons), bool)
        stops = np.flatnonzero(~self.is_sense[codons.codes] & (codons.codes != UNKNOWN_CODON))
        owners = np.searchsorted(codons.starts, stops, "right") - 1
        for stop, owner in zip(stops.tolist(), owners.tolist(), strict=True):
            end = codons.starts[owner + 1]
            found[owner] |= stop + 1 < end and self.is_sense[codons.codes[stop:end]].any()
        return found

    def check_code(self, path: AnyPath, how_to_set: str) -> None:
        count, broken = np.count_nonzero(self.codons.lengths), self.has_inner_stop.sum()
        if count >= _FEWEST_TO_JUDGE_THE_CODE and broken > count / 2:
            raise InputError(
                f"{broken:,} of {count:,} sequences have a stop codon inside them under genetic "
                f"code {self.code}",
                f"Give coding sequences without UTRs or introns, or set the code with {how_to_set}",
                path=path,
            )


def pair_rates(
    coding: CodingSequences,
    a: np.ndarray,
    b: np.ndarray,
    *,
    method: str = "yn00",
    aligned: bool = False,
    jobs: int | None = None,
) -> dict[str, np.ndarray]:
    """`ka`, `ks`, the `codons` compared, and the place in `NOTES` of each pair's `note`.

    `rough_ks` keeps the saturated estimates too, which mean something only in a median of many.
    """
    lengths = coding.codons.lengths
    note = np.zeros(len(a), np.int64)
    if not aligned:
        # Numba is slow to import, and aligned pairs do without it.
        from genefate.homology.alignment import align, alignable

        proteins = Packed(coding.acids[coding.codons.codes], coding.codons.starts)
        note[~alignable(proteins, a, b)] = _LONG
    note[coding.has_inner_stop[a] | coding.has_inner_stop[b]] = _STOP
    note[(lengths[a] == 0) | (lengths[b] == 0)] = _MISSING
    sound = by_length(coding.codons, a, b, note == 0)

    def estimate(rows: np.ndarray) -> np.ndarray:
        if aligned:
            first, second = (
                np.concatenate([coding.codons[n] for n in side[rows]]) for side in (a, b)
            )
            starts, unlike = starts_of(lengths[a[rows]]), np.zeros(len(rows), bool)
        else:
            found = align(proteins, a[rows], b[rows])
            first, second = (
                coding.codons.codes[side.codes] for side in (found.first, found.second)
            )
            starts = found.first.starts
            unlike = (found.score < _CHANCE_SCORE) & (found.identity < _PLAIN_IDENTITY)
        kept = coding.is_sense[first] & coding.is_sense[second]
        starts = starts - np.searchsorted(np.flatnonzero(~kept), starts)
        rates = substitution_rates(
            first[kept], second[kept], starts, method=method, code=coding.code
        )
        return np.vstack([*rates, np.diff(starts), unlike])

    values = np.zeros((6, len(a)))
    tasks = [sound[block] for block in blocks(len(sound), _PAIRS_PER_TASK)]
    estimates = parallel_map(estimate, tasks, jobs=jobs, step="Estimating Ka and Ks")
    for estimated, rows in zip(estimates, tasks, strict=True):
        values[:, rows] = estimated
    ks, ka, ks_saturated, ka_saturated, codons, unlike = values
    reasons = [note > 0, unlike > 0, codons == 0, ks_saturated + ka_saturated > 0, np.isnan(ks)]
    note = np.select(reasons, [note, _UNLIKE, _NO_CODONS, _SATURATED, _NO_SITES])
    return {
        "ka": np.where((note <= _NO_SITES) & (ka_saturated == 0), ka, np.nan),
        "ks": np.where(note == 0, ks, np.nan),
        "rough_ks": np.where(note <= _SATURATED, ks, np.nan),
        "codons": codons.astype(np.int64),
        "note": note,
    }


def rates_frame(rates: dict[str, np.ndarray]) -> pl.DataFrame:
    """`ka, ks, ka_ks, codons, rough_ks, note`, with null for what is unknown."""
    return (
        pl.DataFrame(rates)
        .fill_nan(None)
        .select(
            "ka",
            "ks",
            ka_ks=KA_KS,
            codons="codons",
            rough_ks="rough_ks",
            note=pl.Series([None, *NOTES[1:]]).gather(rates["note"]),
        )
    )
