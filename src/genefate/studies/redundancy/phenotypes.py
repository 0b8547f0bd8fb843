"""Labels from the phenotypes of two single mutants and their double."""

import numpy as np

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


def read_phenotypes(genome: Genome, path: AnyPath, definition: Definition) -> Labels:
    table = read_label_table(REDUNDANCY, path, [names[0] for names in _CLASS_HEADINGS])
    a, b, double = (
        coded(table, table.require(*names), SEVERITY, CLASS_REMEDY) for names in _CLASS_HEADINGS
    )
    single = np.where(np.minimum(a, b) == NO_LABEL, NO_LABEL, np.maximum(a, b))
    enhanced = np.zeros(len(table), bool)
    if (column := table.find("enhanced")) is not None:
        enhanced = coded(table, column, _ENHANCED, "Write yes, no or unclear") == 1
    values = definition.labels(single, double, enhanced)
    unlabelled = f"in neither class by the definition {definition.name}"
    return labelled_rows(genome, table, id_columns(genome, REDUNDANCY, table), values, unlabelled)
