"""Labels from the phenotypes of two single mutants and their double."""

from dataclasses import dataclass

import numpy as np

from genefate.formats.table import Table
from genefate.genome.genome import Genome
from genefate.run.errors import AnyPath
from genefate.studies.labels import (
    NO_LABEL,
    Labels,
    coded,
    id_columns,
    labelled_rows,
    read_label_table,
)
from genefate.studies.redundancy.definitions import CLASS_REMEDY, SEVERITY, Definition
from genefate.studies.redundancy.question import REDUNDANCY

_CLASS_HEADINGS = (("single_a", "single_1"), ("single_b", "single_2"), ("double", "double_mutant"))
_ENHANCED = {"yes": 1, "y": 1, "true": 1, "1": 1, "no": 0, "n": 0, "false": 0, "0": 0, "unclear": 0}


@dataclass(frozen=True)
class Trios:
    """A phenotype table's rows: each single mutant's severity, and the double's."""

    table: Table
    columns: list[int]
    singles: np.ndarray
    double: np.ndarray
    enhanced: np.ndarray

    def labels(self, genome: Genome, definition: Definition) -> Labels:
        known = self.singles.min(axis=1) != NO_LABEL
        single = np.where(known, self.singles.max(axis=1), NO_LABEL)
        values = definition.labels(single, self.double, self.enhanced)
        unlabelled = f"in neither class by the definition {definition.name}"
        return labelled_rows(genome, self.table, self.columns, values, unlabelled)

    def genes(self, genome: Genome) -> np.ndarray:
        return np.column_stack([genome.ids.resolve(self.table.text(at)) for at in self.columns])


def read_trios(genome: Genome, path: AnyPath) -> Trios:
    table = read_label_table(REDUNDANCY, path, [names[0] for names in _CLASS_HEADINGS])
    a, b, double = (
        coded(table, table.require(*names), SEVERITY, CLASS_REMEDY) for names in _CLASS_HEADINGS
    )
    enhanced = np.zeros(len(table), bool)
    if (column := table.find("enhanced")) is not None:
        enhanced = coded(table, column, _ENHANCED, "Write yes, no or unclear") == 1
    return Trios(
        table, id_columns(genome, REDUNDANCY, table), np.column_stack([a, b]), double, enhanced
    )
