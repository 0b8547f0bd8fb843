"""The shape of each gene's expression and annotation, on a few axes for each source."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from genefate.features.embedding import leading_axes
from genefate.features.evidence import Evidence, Measure
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.sources.expression import EXPRESSION
from genefate.genome.sources.go import GO

_EXPRESSION_AXES, _TERM_AXES = 20, 32


def sample_levels(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    for source, data in genome.load(EXPRESSION).items():
        for sample, values in zip(data.samples, data.values.T, strict=True):
            name = f"{'change' if data.is_change else 'level'} in {sample} [{source.name}]"
            yield Measure(Feature(name, "expression", source.name), values)


def expression_patterns(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    """Principal components of the profiles, each named by the sample in which it is highest."""
    for source, data in genome.load(EXPRESSION).items():
        known = np.isfinite(data.values)
        measured = known.sum(axis=1, keepdims=True)
        if len(data.samples) < 2:
            continue
        means = np.nansum(data.values, axis=1, keepdims=True) / np.maximum(measured, 1)
        shapes = np.where(known, data.values - means, 0).astype(np.float32)
        genes, samples = leading_axes(shapes, min(_EXPRESSION_AXES, len(data.samples) - 1))
        for at, values in enumerate(np.where(measured > 0, genes, np.nan).T):
            name = (
                f"{source.name} pattern {at + 1} (high in {data.samples[samples[:, at].argmax()]})"
            )
            yield Measure(Feature(name, "expression", source.name), values)


def go_patterns(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    """Axes of the GO terms, in which rare terms weigh more, each named by its leading term."""
    for source, aspects in genome.load(GO).items():
        for aspect, members in aspects.items():
            rarity = np.log((1 + (members.sizes > 0).sum()) / members.matrix.sum(axis=0))
            weighted = members.matrix @ sparse.diags_array(rarity.astype(np.float32))
            lengths = np.sqrt((weighted**2).sum(axis=1))
            scaled = sparse.diags_array(1 / np.maximum(lengths, 1e-6)) @ weighted
            genes, terms = leading_axes(scaled, _TERM_AXES)
            for at, values in enumerate(np.where(lengths[:, None] > 0, genes, np.nan).T):
                leading = members.labels[int(terms[:, at].argmax())]
                name = f"GO {aspect} pattern {at + 1}, like {leading}"
                yield Measure(Feature(name, "function", source.name), values)
