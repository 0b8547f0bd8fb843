"""What other programs predict of the proteins: location, membrane helices, signals and disorder."""

from typing import TYPE_CHECKING

import numpy as np

from genefate.formats.protein_predictions import read_predictions
from genefate.genome.roles import Role, Source
from genefate.genome.sources.own_tables import Columns
from genefate.genome.tables import mean_by_row

if TYPE_CHECKING:
    from genefate.genome.genome import Genome


def _read(genome: "Genome", source: Source) -> Columns:
    """A gene has the mean of its isoforms."""
    tool, rows = read_predictions(source.path)
    ids, names = (rows[key].unique().sort() for key in ("id", "name"))
    values = np.zeros((len(ids), len(names)), np.float32)
    values[ids.search_sorted(rows["id"]), names.search_sorted(rows["name"])] = rows["value"]
    values = mean_by_row(len(genome.genes), genome.match(source, ids), values)
    return Columns([f"{name} by {tool}" for name in names], values)


PROTEIN_PREDICTIONS = Role(
    "protein_predictions",
    "the output of DeepLoc, WoLF PSORT, TMHMM, SignalP or DisEMBL",
    "predicted location, membrane helices, signal peptides and disorder",
    _read,
    many=True,
)
