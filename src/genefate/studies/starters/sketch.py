"""A lossy sketch of a proteome: enough to find a protein's relatives, not to read it back."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from genefate.homology.composition import mask_low_complexity
from genefate.homology.residues import ALPHABET, UNKNOWN, Packed, pack_proteins
from genefate.homology.seeds import SHAPES, likely_pairs
from genefate.run.cache import Arrays, cached

# Each class of similar residues, as the search's seeds have them, becomes its first.
_CLASSES = ("KR", "EQ", "DN", "C", "G", "H", "ILMV", "FYW", "P", "SAT")
_STAND_INS = np.array(
    [next((ALPHABET.index(c[0]) for c in _CLASSES if r in c), UNKNOWN) for r in ALPHABET], np.uint8
)
LONGEST = 400


def sketch_proteins(proteins: Sequence[str]) -> Packed:
    """The middle 400 residues of each, in ten classes, without their repetitive stretches."""
    middles = [protein[max(len(protein) - LONGEST, 0) // 2 :][:LONGEST] for protein in proteins]
    masked = mask_low_complexity(pack_proteins(middles))
    return Packed(_STAND_INS[masked.codes], masked.starts)


def sketch_hits(proteins: Sequence[str], sketch: Packed, jobs: int | None) -> pl.DataFrame:
    """`gene`, the sketch's `entry` and their ungapped `score`."""

    def search() -> Arrays:
        own = mask_low_complexity(pack_proteins(proteins))
        starts = np.r_[own.starts, own.starts[-1] + sketch.starts[1:]]
        both = Packed(np.r_[own.codes, sketch.codes], starts)
        hits = likely_pairs(both, SHAPES[:4], split=len(own), jobs=jobs)
        hits = hits.select("score", gene="a", entry=pl.col("b") - len(own)).cast(pl.Int32)
        return {column.name: column.to_numpy() for column in hits}

    return pl.DataFrame(cached("sketch-hits", [proteins, sketch.codes, sketch.starts], search))
