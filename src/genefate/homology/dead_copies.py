"""Finding stretches of DNA that once encoded one of a genome's proteins."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import polars as pl
import pyopal

from genefate.formats.genetic_code import translate
from genefate.homology.residues import as_letters, pack_proteins
from genefate.homology.search import ALIGNER, search_between
from genefate.run.parallel import blocks, parallel_map

FRAGMENT_SCHEMA = {
    **dict.fromkeys(["stretch", "frame", "start", "end", "gene", "first", "last"], pl.Int64),
    **dict.fromkeys(["score", "identity"], pl.Float64),
    "has_stop": pl.Boolean,
}

_WINDOW, _STEP = 400, 300  # codons
_WINDOWS_AT_ONCE = 50_000
# Copies that can still be recognised are close, so long seeds do, and they are much quicker.
_SHAPES = ("11101111", "1101101011", "110101100101")
_EVALUE = 1e-8
_LEAST_IDENTITY, _FEWEST_RESIDUES = 0.4, 30
_LONGEST_INTRON = 500
_SHORTEST_INTRON = 30
_WHOLE = 0.9
_COMPLEMENT = str.maketrans("ACGT", "TGCA")

Window = tuple[int, int, int, str]


def protein_fragments(
    stretches: Sequence[str], proteins: Sequence[str], code: int, jobs: int | None
) -> pl.DataFrame:
    """The best match of each window of DNA in six frames, 3 to 5 being the reverse strand's.

    `start` and `end` slice the stretch, and `first` and `last` are residues of the gene's protein.
    """
    windows, rows = _windows(stretches, code), []
    while batch := list(islice(windows, _WINDOWS_AT_ONCE)):
        texts = [window[3] for window in batch]
        hits = search_between(
            proteins, texts, _EVALUE, best=2, shapes=_SHAPES, only_second=True, jobs=jobs
        )
        best = hits.sort("evalue", "a").unique("b", keep="first").sort("b")
        matches = [(batch[window], gene) for gene, window in best.select("a", "b").iter_rows()]

        def place(some: slice, matches: list[tuple[Window, int]] = matches) -> list[tuple]:
            return [_fragment(*match, stretches, proteins) for match in matches[some]]

        for found in parallel_map(
            place, blocks(len(matches), 100), jobs=jobs, step="Placing copies"
        ):
            rows += found
    return pl.DataFrame(rows, FRAGMENT_SCHEMA, orient="row").filter(
        pl.col("identity") >= _LEAST_IDENTITY, pl.col("last") - pl.col("first") >= _FEWEST_RESIDUES
    )


def joined_copies(fragments: pl.DataFrame, protein_lengths: np.ndarray) -> pl.DataFrame:
    """`stretch, start, end, gene, identity, defects`; a copy without defects may be a live gene."""
    rows = []
    for locus in _loci(fragments):
        best = max(locus, key=lambda fragment: fragment["score"])
        own = [fragment for fragment in locus if fragment["gene"] == best["gene"]]
        covered = {at for fragment in own for at in range(fragment["first"], fragment["last"] + 1)}
        is_shifted = any(map(_is_shifted, own, own[1:]))
        defects = {
            "frameshift": is_shifted,
            "stop codon": not is_shifted and any(fragment["has_stop"] for fragment in own),
            "truncated": len(own) == len(locus)
            and len(covered) < _WHOLE * protein_lengths[best["gene"]],
        }
        span = locus[0]["start"], max(fragment["end"] for fragment in locus)
        named = ", ".join(name for name, found in defects.items() if found)
        rows.append((best["stretch"], *span, best["gene"], best["identity"], named))
    schema = {
        **dict.fromkeys(["stretch", "start", "end", "gene"], pl.Int64),
        "identity": pl.Float64,
        "defects": pl.String,
    }
    return pl.DataFrame(rows, schema, orient="row")


def _loci(fragments: pl.DataFrame) -> Iterator[list[dict]]:
    """Runs of fragments on one strand that overlap, or go on with one protein after an intron."""
    strands = fragments.sort("stretch", "start", "frame").with_columns(back=pl.col("frame") > 2)
    for strand in strands.partition_by("stretch", "back"):
        locus: list[dict] = []
        for fragment in strand.iter_rows(named=True):
            if locus and not _continues(locus[-1], fragment):
                yield locus
                locus = []
            locus.append(fragment)
        yield locus


def _continues(left: dict, right: dict) -> bool:
    gap = right["start"] - left["end"]
    goes_on = (right["first"] < left["first"]) == right["back"]
    return gap < 0 or (gap <= _LONGEST_INTRON and left["gene"] == right["gene"] and goes_on)


def _is_shifted(left: dict, right: dict) -> bool:
    """Whether two fragments in different frames lie too close for an intron between them."""
    skipped = left["first"] - right["last"] if right["back"] else right["first"] - left["last"]
    inserted = right["start"] - left["end"] - 3 * (skipped - 1)
    return left["frame"] != right["frame"] and inserted < _SHORTEST_INTRON


def _windows(stretches: Sequence[str], code: int) -> Iterator[Window]:
    for number, dna in enumerate(stretches):
        strands = dna, dna.translate(_COMPLEMENT)[::-1]
        for frame in range(6):
            acids = translate(strands[frame // 3][frame % 3 :], code)
            for codon in range(0, max(len(acids) - _WINDOW + _STEP, 1), _STEP):
                yield number, frame, codon, acids[codon : codon + _WINDOW]


def _fragment(
    window: Window, gene: int, stretches: Sequence[str], proteins: Sequence[str]
) -> tuple:
    stretch, frame, codon, acids = window
    query, target = as_letters(pack_proteins([acids, proteins[gene]]))
    [match] = ALIGNER.align(query, pyopal.Database([target]), mode="full")
    start, end = (frame % 3 + 3 * (codon + at) for at in (match.query_start, match.query_end + 1))
    if frame > 2:
        start, end = len(stretches[stretch]) - end, len(stretches[stretch]) - start
    # An alignment can run through a short intron, or on past an exon's end, and meet stops there.
    facing = [step for step in match.alignment if step != "I"]
    inner = range(match.query_start + 10, match.query_end - 9)
    has_stop = any(acids[at] == "*" and facing[at - match.query_start] != "D" for at in inner)
    places = match.target_start, match.target_end
    return stretch, frame, start, end, gene, *places, match.score, match.identity(), has_stop
