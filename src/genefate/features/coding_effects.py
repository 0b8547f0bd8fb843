"""What variants do to proteins: worked out from the annotation and the DNA, or read from SnpEff.

Both ways give rows of `site`, `gene` and `effect`, a place in `EFFECTS`.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl

from genefate.formats.genetic_code import translate
from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN

# The most severe first, each with SnpEff's present and older words for it.
EFFECTS = {
    "frameshift": "frameshift|frame_shift",
    "stop gained": "stop_gained",
    "splice site": "splice_acceptor|splice_donor|splice_site_(acceptor|donor)",
    "start or stop lost": "start_lost|stop_lost",
    "in-frame indel": "inframe_|codon_insertion|codon_deletion",
    "missense": "missense|non_synonymous_coding",
    "synonymous": "synonymous|stop_retained",
}
_FRAMESHIFT, _STOP_GAINED, _SPLICE, _END_LOST, _IN_FRAME, _MISSENSE, _SYNONYMOUS = range(7)
_COMPLEMENT = str.maketrans("ACGT", "TGCA")
_SCHEMA = pl.Schema({"site": pl.Int64, "gene": pl.Int64, "effect": pl.Int64})


def annotated_effects(genome: Genome, sites: pl.DataFrame) -> pl.DataFrame:
    rows = sites.select("effects").with_row_index("site").explode("effects").drop_nulls()
    kinds = rows.select(pl.col("effects").unique())
    cells = kinds["effects"].str.split_exact("|", 2).struct.unnest().fill_null("")
    by_name, by_id = (genome.ids.resolve(cells.to_series(at)) for at in (1, 2))
    words = pl.lit(cells.to_series(0)).str.to_lowercase()
    effect = pl.coalesce(
        pl.when(words.str.contains(pattern)).then(at) for at, pattern in enumerate(EFFECTS.values())
    )
    kinds = kinds.with_columns(gene=np.where(by_id == UNKNOWN, by_name, by_id), effect=effect)
    rows = rows.join(kinds.filter(pl.col("gene") != UNKNOWN).drop_nulls(), on="effects")
    return rows.select(*_SCHEMA).cast(_SCHEMA)


def computed_effects(
    genome: Genome, sites: pl.DataFrame, chromosomes: dict[str, str]
) -> pl.DataFrame:
    models = genome.catalogue.models
    assert models is not None and genome.positions is not None
    genes = genome.positions.select("chromosome", "strand", gene=pl.Series(genome.genes))
    parts = (
        models.parts.filter(type="CDS")
        .join(models.genes.select("key", "gene"), on="key")
        .join(genes.with_row_index("position"), on="gene")
        .unique(["key", "transcript", "start"])
        .sort("start")
    )
    transcripts = parts.group_by("chromosome", "position", "strand", "transcript").agg(
        "start", "end", "phase"
    )
    alleles = (
        sites.with_row_index("site").explode("alt").filter(pl.col("alt").str.contains("^[ACGT]+$"))
    )
    rows = []
    for (name,), own in alleles.partition_by("chromosome", as_dict=True).items():
        if name not in chromosomes:
            continue
        changes = [_trimmed(*row) for row in own.select("start", "ref", "alt", "site").iter_rows()]
        firsts, reaches = own["start"].to_numpy(), own["end"].cum_max().to_numpy()
        for _, gene, strand, _, starts, ends, phases in transcripts.filter(
            chromosome=name
        ).iter_rows():
            # Padded by the splice sites, and by a stop codon that the CDS may leave out.
            lows = np.searchsorted(reaches, np.array(starts) - 4)
            highs = np.searchsorted(firsts, np.array(ends) + 4)
            near = sorted(
                {at for low, high in zip(lows, highs, strict=True) for at in range(low, high)}
            )
            if near:
                coding = _Coding(
                    chromosomes[name], starts, ends, phases, strand, genome.manifest.genetic_code
                )
                for start, ref, alt, site in (changes[at] for at in near):
                    rows += [(site, gene, effect) for effect in coding.effects(start, ref, alt)]
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def _trimmed(start: int, ref: str, alt: str, site: int) -> tuple[int, str, str, int]:
    """Without the bases that both alleles share. An insertion then lies before `start`."""
    while ref and alt and ref[-1] == alt[-1] and min(len(ref), len(alt)) > 1:
        ref, alt = ref[:-1], alt[:-1]
    while ref and alt and ref[0] == alt[0]:
        start, ref, alt = start + 1, ref[1:], alt[1:]
    return start, ref, alt, site


class _Coding:
    """One transcript's coding bases, in the order in which they are read."""

    def __init__(
        self,
        dna: str,
        starts: list[int],
        ends: list[int],
        phases: list[str],
        strand: str,
        code: int,
    ) -> None:
        self._dna, self._code, self._step = dna, code, -1 if strand == "-" else 1
        spans = (range(start, end + 1) for start, end in zip(starts, ends, strict=True))
        places = [place for span in spans for place in span][:: self._step]
        phase = phases[:: self._step][0]
        self._places = places[int(phase) if phase.isdecimal() else 0 :]
        # GTF leaves the stop codon out of the CDS.
        beyond = [places[-1] + self._step * at for at in (1, 2, 3)]
        if self._residue(places[-3:], {}) != "*" and self._residue(beyond, {}) == "*":
            self._places += beyond
        self._offsets = {place: at for at, place in enumerate(self._places)}
        introns = [(end + 1, start - 1) for end, start in zip(ends, starts[1:], strict=False)]
        self._splice_sites = {
            place
            for first, last in introns
            if last - first > 2
            for place in (first, first + 1, last - 1, last)
        }

    def effects(self, start: int, ref: str, alt: str) -> Iterator[int]:
        touched = range(start, start + len(ref))
        coding = [place for place in touched if place in self._offsets]
        if not ref:
            if {start - 1, start} <= self._splice_sites:
                yield _SPLICE
            elif start - 1 in self._offsets and start in self._offsets:
                yield _FRAMESHIFT if len(alt) % 3 else _IN_FRAME
            return
        if not self._splice_sites.isdisjoint(touched):
            yield _SPLICE
        if len(ref) != len(alt):
            if coding:
                yield _FRAMESHIFT if (len(coding) - len(alt)) % 3 else _IN_FRAME
            return
        changed = dict(zip(touched, alt, strict=True))
        for codon in {self._offsets[place] // 3 for place in coding}:
            places = self._places[3 * codon : 3 * codon + 3]
            before, after = self._residue(places, {}), self._residue(places, changed)
            if before in "X":
                continue
            if before == after:
                yield _SYNONYMOUS
            elif before == "*" or (codon == 0 and before == "M"):
                yield _END_LOST
            else:
                yield _STOP_GAINED if after == "*" else _MISSENSE

    def _residue(self, places: list[int], changed: dict[int, str]) -> str:
        """Empty for part of a codon, and X for an ambiguous one."""
        bases = "".join(changed.get(place) or self._dna[place - 1 : place] for place in places)
        return translate(bases if self._step == 1 else bases.translate(_COMPLEMENT), self._code)
