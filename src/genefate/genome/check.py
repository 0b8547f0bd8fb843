"""How well each of a manifest's files matches the genes."""

from dataclasses import dataclass

import polars as pl

from genefate.genome.genome import Genome
from genefate.genome.roles import all_roles
from genefate.run.errors import some
from genefate.run.progress import track

_COLUMNS = {
    "source": pl.String,
    "role": pl.String,
    "file": pl.String,
    "ids_matched": pl.Int64,
    "ids_lost": pl.Int64,
    "genes_covered": pl.Int64,
    "lost_examples": pl.String,
}


@dataclass(frozen=True)
class Check:
    """`sources` counts each file's ids. `missing` lists the roles left empty."""

    name: str
    genes: int
    sources: pl.DataFrame
    missing: pl.DataFrame
    notes: list[str]


def check(genome: Genome) -> Check:
    """Read every file, those of other species too."""
    roles, tables = all_roles(), []
    for one in [genome, *genome.species]:
        for source in track(one.manifest.sources, f"Reading {one.name}"):
            one.load(roles[source.role])
        prefix = "" if one is genome else f"{one.name}: "
        tables.append(source_matches(one).with_columns(source=prefix + pl.col("source")))
    missing = [
        (role.key, role.holds, role.unlocks) for role in roles.values() if not genome.sources(role)
    ]
    return Check(
        genome.name,
        len(genome.genes),
        pl.concat(tables),
        pl.DataFrame(missing, schema=["role", "file", "adds"], orient="row"),
        genome.notes,
    )


def source_matches(genome: Genome) -> pl.DataFrame:
    """The distinct ids matched and lost in each file that has been read."""
    listed = genome.manifest.sources
    rows = [
        (
            source.name,
            source.role,
            source.path.name,
            match.matched,
            len(match.lost),
            int(match.covered.sum()),
            some(match.lost[:3]),
        )
        for source in [*listed, *(source for source in genome.matches if source not in listed)]
        if (match := genome.matches.get(source))
    ]
    return pl.DataFrame(rows, schema=_COLUMNS, orient="row")
