"""Genes known to be essential or not, and those that are so only under some conditions."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from genefate.genome.genome import Genome
from genefate.run.errors import AnyPath
from genefate.studies.essentiality.question import ESSENTIALITY
from genefate.studies.labels import Labels, read_labels

CONDITIONAL = "conditional"

_CONDITIONAL_WORDS = (CONDITIONAL, "conditional-essential", "conditionally essential")


@dataclass(frozen=True)
class Known:
    """`conditional` genes have no label. `records` has the counts behind labels from phenotypes."""

    labels: Labels
    conditional: np.ndarray
    records: pl.DataFrame | None = None

    @staticmethod
    def split(
        genome: Genome,
        labels: Labels,
        is_conditional: np.ndarray,
        records: pl.DataFrame | None = None,
    ) -> "Known":
        rest = labels.without(genome, is_conditional, CONDITIONAL)
        return Known(rest, labels.genes[is_conditional, 0], records)


def read_known(genome: Genome, path: AnyPath) -> Known:
    """Conditional genes are those whose label changes with the side that their word is read on."""
    question = ESSENTIALITY
    low = read_labels(
        genome, replace(question, negative=(*question.negative, *_CONDITIONAL_WORDS)), path
    )
    high = read_labels(
        genome, replace(question, positive=(*question.positive, *_CONDITIONAL_WORDS)), path
    )
    return Known.split(genome, low, low.values != high.values)
