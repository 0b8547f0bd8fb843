"""The duplications that OrthoFinder placed on its species tree."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from genefate.formats.newick import read_newick
from genefate.formats.orthofinder import DUPLICATION_HEADINGS, duplication_members, is_duplications
from genefate.genome.ids import UNKNOWN
from genefate.genome.roles import Role, Source
from genefate.genome.tables import source_table

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

_LEAST_SUPPORT = 0.5  # OrthoFinder's own bar for a well-supported duplication
_NAMES_TRIED = 500


def _read(genome: "Genome", source: Source) -> pl.DataFrame:
    """`gene, node` for each gene's latest duplication."""
    table = source_table(source, DUPLICATION_HEADINGS)
    if not is_duplications(table):
        remedy = "Give Duplications.tsv, from the folder Gene_Duplication_Events"
        raise table.error("this is not OrthoFinder's table of duplications", remedy)
    members = duplication_members(table).with_columns(size=pl.len().over("duplication"))
    # Names start with their species, and a species' own duplications have it as their node.
    wanted = [source.options["species"]] if "species" in source.options else members["node"]
    species = max(sorted(set(wanted)), key=lambda name: _matched(genome, _own(members, name)))
    own = _own(members, species)
    if own.is_empty():
        remedy = 'Give this genome\'s name there in the manifest, as in species = "Athaliana"'
        raise table.error("no species in this has the genome's genes", remedy)
    own = own.with_columns(gene=genome.match(source, own["name"])).filter(
        pl.col("gene") != UNKNOWN, pl.col("support") >= _LEAST_SUPPORT
    )
    # Isoforms of one gene are no duplicates.
    own = own.filter((pl.col("gene").n_unique() > 1).over("duplication"))
    own = own.filter((pl.col("side").n_unique() == 2).over("duplication"))
    return own.sort("size", "node").unique("gene", keep="first").select("gene", "node")


def _own(members: pl.DataFrame, species: str) -> pl.DataFrame:
    name, prefix = pl.col("name"), f"{species.replace('.', '_')}_"
    return members.filter(name.str.starts_with(prefix)).with_columns(name.str.strip_prefix(prefix))


def _matched(genome: "Genome", members: pl.DataFrame) -> tuple[float, int]:
    names = members["name"][:: len(members) // _NAMES_TRIED + 1]
    return np.sum(genome.ids.resolve(names) != UNKNOWN) / max(len(names), 1), len(names)


DUPLICATIONS = Role(
    "duplications",
    "OrthoFinder's Duplications.tsv",
    "the node of each gene's latest duplication",
    _read,
    {"species": str},
)
SPECIES_TREE = Role(
    "species_tree",
    "OrthoFinder's SpeciesTree_rooted_node_labels.txt",
    "the age of the nodes in its duplications",
    lambda _, source: read_newick(source.path),
)
