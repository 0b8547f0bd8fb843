"""Descriptors of many sequences, computed in blocks."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from genefate.features.descriptors import dna, proteins
from genefate.run.errors import InputError
from genefate.run.parallel import blocks, core_count, parallel_map

_SEQUENCES_PER_BLOCK = 500


def chosen_families(names: Sequence[str] | None, is_dna: bool) -> list[str]:
    """The named families in any letter case, or all that suit this kind of sequence."""
    offered = {key.lower(): key for key in (dna if is_dna else proteins).FAMILIES}
    for name in names or ():
        if name.lower() not in offered:
            problem = f"{'DNA has' if is_dna else 'proteins have'} no descriptors called {name!r}"
            raise InputError(problem, f"Choose from {', '.join(offered.values())}")
    return [offered[key] for key in dict.fromkeys(map(str.lower, names or offered))]


def descriptor_blocks(
    sequences: Sequence[str],
    families: Sequence[str],
    *,
    genetic_code: int = 1,
    jobs: int | None,
) -> Iterator[tuple[slice, list[str], np.ndarray]]:
    """Each block's rows, the columns' names, and its values. The families are of one kind."""
    work = partial(_describe, sequences, families, genetic_code)
    parts, cores = blocks(len(sequences), _SEQUENCES_PER_BLOCK), core_count(jobs)
    # A few at a time, as blocks are made faster than they can be written.
    for batch in blocks(len(parts), cores):
        yield from list(parallel_map(work, parts[batch], jobs=jobs, step="Descriptors"))


def _describe(
    sequences: Sequence[str], keys: Sequence[str], genetic_code: int, rows: slice
) -> tuple[slice, list[str], np.ndarray]:
    block = (
        dna.CodingSequences(sequences[rows], genetic_code)
        if keys[0] in dna.FAMILIES
        else proteins.Proteins(sequences[rows])
    )
    families = [block.family(key) for key in keys]
    names = [name for family in families for name in family.columns]
    return rows, names, np.hstack([family.values for family in families])
