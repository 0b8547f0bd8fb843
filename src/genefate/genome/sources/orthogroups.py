"""OrthoFinder's groups of genes from several species."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from genefate.formats.orthofinder import GROUP_HEADINGS, is_orthogroups, orthogroup_members
from genefate.formats.table import Table
from genefate.genome.ids import UNKNOWN
from genefate.genome.roles import TABLE_OPTIONS, Role, Source
from genefate.genome.tables import source_table
from genefate.run.errors import some

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

ORTHOGROUP_OPTIONS = {**TABLE_OPTIONS, "species": str}

_NAMES_TRIED = 500


@dataclass(frozen=True)
class Orthogroups:
    """`own` has `group, gene` for the column `species`; `others` has `group, species, name`."""

    species: str
    own: pl.DataFrame
    others: pl.DataFrame


def table_orthogroups(genome: "Genome", source: Source, table: Table) -> Orthogroups:
    members = orthogroup_members(table)
    species = _own_species(genome, source, table, members)
    own = members.filter(species=species)
    own = own.select("group", gene=genome.match(source, own["name"]))
    return Orthogroups(
        species,
        own.filter(pl.col("gene") != UNKNOWN).unique(maintain_order=True),
        members.filter(pl.col("species") != species),
    )


def _own_species(genome: "Genome", source: Source, table: Table, members: pl.DataFrame) -> str:
    if "species" in source.options:
        return table.names[table.require(source.options["species"])]
    shares = {
        species: np.mean(genome.ids.resolve(names[:: len(names) // _NAMES_TRIED + 1]) != UNKNOWN)
        for species, names in members.group_by("species", maintain_order=True).agg("name").rows()
    }
    best = max(shares, key=shares.__getitem__)
    rivals = [species for species, share in shares.items() if share >= 0.9 * shares[best]]
    if len(rivals) > 1 and (shares[best] or not genome.genes):
        remedy = f'Name this genome\'s column in the manifest, as in species = "{best}"'
        raise table.error(f"the genes could be those of {some(rivals)}", remedy)
    return best


def _read(genome: "Genome", source: Source) -> Orthogroups:
    table = source_table(source, GROUP_HEADINGS)
    if not is_orthogroups(table):
        remedy = "Give Orthogroups.tsv, Orthogroups.csv or N0.tsv, with a column for each species"
        raise table.error("this is not OrthoFinder's table of groups", remedy)
    return table_orthogroups(genome, source, table)


ORTHOGROUPS = Role(
    "orthogroups",
    "OrthoFinder's Orthogroups.tsv or N0.tsv",
    "presence and retention in other species without a search",
    _read,
    ORTHOGROUP_OPTIONS,
)
