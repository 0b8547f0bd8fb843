"""Fitting a file's chromosomes to the annotation's, by name and by length."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from genefate.formats.gff import is_gff
from genefate.formats.text import open_text
from genefate.genome.roles import Source
from genefate.run.errors import InputError, some

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

_ONE_ASSEMBLY = "Use files of one assembly, with the same names for the chromosomes"
# Tracks in bins, and features across the origin of a circle, run a little past the end.
_OVERHANG = 1.01


def own_chromosomes(genome: "Genome", source: Source, names: pl.Series) -> pl.Series:
    """A file's chromosome names as the annotation has them; null for those that it lacks."""
    if genome.positions is None:
        remedy = "Add the annotation to the manifest"
        raise InputError("this needs the genes' positions", remedy, path=source.path)
    found = _renaming(genome, names.unique(maintain_order=True).to_list())
    if not any(found.values()):
        raise _misnamed(genome, source, [*found])
    return names.replace_strict(found, return_dtype=pl.String)


def placed_rows(
    genome: "Genome",
    source: Source,
    rows: pl.DataFrame,
    stated: Mapping[str, int],
    dna: Mapping[str, str] | None = None,
) -> pl.DataFrame:
    """The rows of `chromosome, start` on annotated chromosomes, if the file fits the assembly.

    `stated` has the lengths that the file itself gives, and `dna` the genome's sequence if known.
    Records which genes the file reaches.
    """
    own = own_chromosomes(genome, source, rows["chromosome"])
    assert genome.positions is not None
    reached = genome.positions["chromosome"].is_in(own.unique().implode()).fill_null(False)
    strangers = rows["chromosome"].filter(own.is_null()).unique(maintain_order=True)
    # One shared name, such as X, is chance if most of both sides go unmatched.
    if own.null_count() > len(own) / 2 and reached.sum() < len(reached) / 2:
        raise _misnamed(genome, source, strangers.to_list())
    if own.null_count() > len(own) / 20:
        genome.note(
            f"{own.null_count():,} of the {len(own):,} rows of {source.path.name} are not used. "
            f"They are on {some(strangers)}, and the annotation has {some(_last_genes(genome))}."
        )
    rows = rows.with_columns(chromosome=own).drop_nulls("chromosome")
    _check_lengths(genome, source, rows, _renamed(genome, stated), dna or {})
    genes = np.flatnonzero(reached)
    genome.record(source, [genome.genes[gene] for gene in genes], genes)
    return rows


def stated_lengths(source: Source) -> dict[str, int]:
    """The lengths in the `##sequence-region` lines that head a GFF file."""
    lengths = {}
    if is_gff(source.path):
        with open_text(source.path) as file:
            for text in file:
                if text.strip() and not text.startswith("#"):
                    break
                if found := re.match(r"##sequence-region\s+(\S+)\s+1\s+(\d+)", text):
                    lengths[found[1]] = int(found[2])
    return lengths


def _check_lengths(
    genome: "Genome",
    source: Source,
    rows: pl.DataFrame,
    stated: dict[str, int],
    dna: Mapping[str, str],
) -> None:
    def misfit(theirs: str, ours: str) -> InputError:
        return InputError(f"{theirs}, but {ours}", _ONE_ASSEMBLY, path=source.path)

    annotation = next(one for one in genome.manifest.sources if one.role == "annotation")
    known, last_genes = _renamed(genome, stated_lengths(annotation)), _last_genes(genome)
    known |= {name: len(sequence) for name, sequence in dna.items()}
    for name, last in rows.group_by("chromosome", maintain_order=True).agg(pl.max("start")).rows():
        if name in stated:
            theirs = f"its chromosome {name} has {stated[name]:,} bases"
            if known.get(name, stated[name]) != stated[name]:
                raise misfit(theirs, f"the annotation's has {known[name]:,}")
            if last_genes[name] > stated[name]:
                raise misfit(theirs, f"the annotation has a gene on it at {last_genes[name]:,}")
        if last > _OVERHANG * known.get(name, last):
            theirs = f"it has a row at {last:,} on chromosome {name}"
            raise misfit(theirs, f"the annotation's has {known[name]:,} bases")
    # Without lengths, the genes show roughly how far each chromosome runs.
    assert genome.positions is not None
    ends = genome.positions.group_by("chromosome").agg(reach=pl.max("end"))
    unmeasured = rows.join(ends, on="chromosome").filter(~pl.col("chromosome").is_in([*known]))
    beyond = unmeasured.filter(pl.col("start") > pl.col("reach"))
    if len(beyond) > len(rows) / 2:
        name, last, reach = (
            beyond.sort("start", "chromosome").select("chromosome", "start", "reach").row(-1)
        )
        theirs = f"most of its rows lie beyond the genes. It runs to {last:,} on chromosome {name}"
        raise misfit(theirs, f"the annotation's genes end at {reach:,}")


def _last_genes(genome: "Genome") -> dict[str, int]:
    assert genome.positions is not None
    placed = genome.positions.drop_nulls("chromosome")
    return dict(placed.group_by("chromosome", maintain_order=True).agg(pl.max("start")).rows())


def _renaming(genome: "Genome", names: list[str]) -> dict[str, str | None]:
    def key(name: str) -> str:
        return re.sub(r"^(chromosome|chrom|chr)?[_ ]?0*(?=.)", "", name.lower())

    annotated = _last_genes(genome)
    by_key = {key(name): name for name in annotated} | {name: name for name in annotated}
    return {name: by_key.get(name) or by_key.get(key(name)) for name in names}


def _renamed(genome: "Genome", lengths: Mapping[str, int]) -> dict[str, int]:
    return {own: lengths[name] for name, own in _renaming(genome, [*lengths]).items() if own}


def _misnamed(genome: "Genome", source: Source, names: list[str]) -> InputError:
    problem = (
        f"its chromosomes are {some(names)}, but the annotation's are {some(_last_genes(genome))}"
    )
    return InputError(problem, _ONE_ASSEMBLY, path=source.path)
