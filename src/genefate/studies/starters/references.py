"""The species that starter models know, and how a genome stands to each."""

import functools
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN
from genefate.homology.residues import Packed, starts_of
from genefate.run.files import whole_file
from genefate.studies.starters.shipped import DATA, read_shipped, write_shipped
from genefate.studies.starters.sketch import sketch_hits, sketch_proteins

SURE_SCORE = 75  # about one chance hit in fifty proteins

_SKETCHES = DATA / "sketches.npz"
_CLOSE_SCORE = 1.75  # for each sketched residue; a protein scores about 3.5 against itself
_SAMPLED_IDS, _SAME_IDS, _SAME_PROTEINS = 200, 0.05, 0.3


@dataclass(frozen=True)
class Relatedness:
    """A genome's `hits` in one sketch, and the share of its proteins with any and a close one."""

    hits: pl.DataFrame
    related: float
    close: float


def write_references(genomes: Sequence[Genome]) -> None:
    """A sketch of each genome that has proteins, and a few gene ids to know each genome by."""
    sketches = {one.name: sketch_proteins(one.proteins) for one in genomes if any(one.proteins)}
    with whole_file(_SKETCHES) as scratch:
        np.savez_compressed(
            scratch,
            codes=np.concatenate([sketch.codes for sketch in sketches.values()]),
            lengths=np.concatenate([sketch.lengths for sketch in sketches.values()]).astype(
                np.int16
            ),
        )
    ids = {one.name: sorted(one.genes)[:: len(one.genes) // _SAMPLED_IDS] for one in genomes}
    sizes = {name: len(sketch) for name, sketch in sketches.items()}
    write_shipped("species", {"sketched": sizes, "ids": ids})
    _sketches.cache_clear()


@functools.cache
def _sketches() -> tuple[Packed, dict[str, range]]:
    """All the sketches as one, and each species' entries in it."""
    with np.load(_SKETCHES, allow_pickle=False) as arrays:
        joined = Packed(arrays["codes"], starts_of(arrays["lengths"]))
    sizes = read_shipped("species")["sketched"]
    ends = zip(sizes.items(), np.cumsum([*sizes.values()]).tolist(), strict=True)
    return joined, {name: range(end - size, end) for (name, size), end in ends}


def relatedness(genome: Genome, jobs: int | None) -> dict[str, Relatedness]:
    """To each sketched species, the most distant first."""
    if relatedness not in genome.memo:
        joined, entries = _sketches()
        hits, count = sketch_hits(genome.proteins, joined, jobs), sum(map(bool, genome.proteins))
        hits = hits.with_columns(length=joined.lengths[hits["entry"].to_numpy()])
        found = {}
        for name, own in entries.items():
            rows = hits.filter(pl.col("entry").is_between(own.start, own.stop - 1))
            sure = rows.filter(pl.col("score") >= SURE_SCORE)
            close = sure.filter(pl.col("score") >= _CLOSE_SCORE * pl.col("length"))
            found[name] = Relatedness(
                rows.select("gene", pl.col("entry") - own.start, "score"),
                sure["gene"].n_unique() / count,
                close["gene"].n_unique() / count,
            )
        genome.memo[relatedness] = dict(sorted(found.items(), key=lambda item: item[1].close))
    return genome.memo[relatedness]


def is_species(genome: Genome, name: str) -> bool:
    """By its name, its gene ids, or proteins that the sketch cannot tell from the species' own."""
    ids = read_shipped("species")["ids"][name]
    if name.lower() in genome.name.lower().replace("_", " "):
        return True
    if (genome.ids.resolve(ids) != UNKNOWN).mean() >= _SAME_IDS:
        return True
    joined, entries = _sketches()
    if name not in entries or not any(genome.proteins):
        return False
    sketch = sketch_proteins([protein for protein in genome.proteins if protein])
    own = {zlib.crc32(sketch[at].tobytes()) for at in range(len(sketch))}
    theirs = {zlib.crc32(joined[at].tobytes()) for at in entries[name]}
    return len(own & theirs) >= _SAME_PROTEINS * min(len(own), len(theirs))
