"""Features made from other genes' classes. The engine computes them inside each training fold.

Each takes rows of the candidates, as a `LabelFeatures`.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from genefate.features.coexpression import correlation_points, find_modules, profile_sets
from genefate.features.domains import family_matrix, likely_domains
from genefate.features.neighbours import neighbour_matrix
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.memberships import indicator
from genefate.genome.sources.go import GO
from genefate.learn.task import LabelFeatures
from genefate.run.parallel import blocks
from genefate.stats.clustering import METHODS, UNCLUSTERED
from genefate.studies.metabolism.classes import DUAL, GENERAL, SPECIALISED
from genefate.studies.study import OnRows

BEST_MODULES = 200

_MODULE_COUNTS = (10, 50, 200)
_MOST_CLUSTERED = 2000


def class_features(
    genome: Genome, genes: np.ndarray, dual: np.ndarray, jobs: int | None
) -> LabelFeatures:
    """For these candidate genes, of which the rows `dual` are in both classes."""
    families = family_matrix(genome, jobs)
    family = genes if families is None else families.indices[genes]
    parts: list[LabelFeatures] = []
    if (domains := likely_domains(genome, jobs)) is not None:
        parts.append(TermClasses("domain", domains.matrix[genes], family))
    for number, (source, aspects) in enumerate(genome.load(GO).items()):
        for aspect in (aspect for aspect in aspects if aspect != "process"):
            name = f"GO {aspect} term" + (f" in {source.name}" if number else "")
            parts.append(TermClasses(name, aspects[aspect].matrix[genes], family))
    if profiles := {name: values[genes] for name, values in profile_sets(genome, jobs).items()}:
        parts += [
            ClassCorrelations(name, values, dual, family) for name, values in profiles.items()
        ]
        modules = find_modules(profiles, METHODS, _MODULE_COUNTS, most=_MOST_CLUSTERED, jobs=jobs)
        parts += [BestModules(method, _module_matrix(modules, method)) for method in METHODS]
    if (positions := genome.positions) is not None:
        neighbours = neighbour_matrix(positions)[genes][:, genes]
        parts.append(ClusterCounts(neighbours, positions["start"].is_null().to_numpy()[genes]))
    return OnRows(parts, np.arange(len(genes)))


@dataclass(frozen=True)
class TermClasses:
    """How far the known genes with a gene's domains, or its GO terms, lean to one class."""

    term: str
    matrix: sparse.csr_array
    family: np.ndarray

    @property
    def features(self) -> list[Feature]:
        names = [
            f"specialised lean of its most specialised {self.term}",
            f"specialised lean of its most general {self.term}",
            f"specialised lean of all its {self.term}s",
            f"known genes that share a {self.term}",
        ]
        return [
            Feature(name, "classes of like genes", "labels", f"{self.term} lean") for name in names
        ]

    def values(self, rows: np.ndarray, known: np.ndarray, labels: np.ndarray) -> np.ndarray:
        # A large family is nearer to one observation than to many.
        weights = np.bincount(self.family[known])[self.family[known]] ** -0.5
        leans, _ = _leans(self.matrix[known], labels, weights)
        own = self.matrix[rows]
        spread = sparse.csr_array(own.multiply(leans[None]))
        return np.column_stack(
            [
                spread.max(axis=1, explicit=True).toarray(),
                spread.min(axis=1, explicit=True).toarray(),
                own @ leans / np.sqrt(np.maximum(np.diff(own.indptr), 1)),
                own @ self.matrix[known].sum(axis=0),
            ]
        )


@dataclass(frozen=True)
class BestModules:
    """How a gene's modules lean, among a method's that best tell the known classes apart."""

    method: str
    matrix: sparse.csr_array

    @property
    def features(self) -> list[Feature]:
        names = [f"{kind} modules by {self.method}" for kind in (SPECIALISED, GENERAL)]
        return [Feature(name, "co-expression modules", "labels", "modules") for name in names]

    def values(self, rows: np.ndarray, known: np.ndarray, labels: np.ndarray) -> np.ndarray:
        leans, excess = _leans(self.matrix[known], labels, np.ones(len(known)))
        leans[np.argsort(-np.abs(excess), kind="stable")[BEST_MODULES:]] = 0
        return self.matrix[rows] @ np.column_stack([leans.clip(0), (-leans).clip(0)])


class ClassCorrelations:
    """A gene's median and highest correlation with each class, in one set of profiles."""

    def __init__(self, name: str, values: np.ndarray, dual: np.ndarray, family: np.ndarray) -> None:
        self._points, self._family = correlation_points(values), family
        self._measured = np.isfinite(np.hstack(list(self._points.values()))).all(axis=1)
        dual = dual[self._measured[dual]]
        self.features = [
            Feature(
                f"{figure} {method} correlation with {kind} genes in {name}",
                "co-expression",
                "labels",
                f"correlation with the classes in {name}",
            )
            for kind in [SPECIALISED, GENERAL, *[DUAL][: len(dual)]]
            for method in self._points
            for figure in ("median", "highest")
        ]
        self._dual = np.empty((len(values), 0), np.float32)
        if len(dual):
            self._dual = self._figures(np.arange(len(values)), dual, without_family=True)

    def values(self, rows: np.ndarray, known: np.ndarray, labels: np.ndarray) -> np.ndarray:
        classes = (known[(labels == label) & self._measured[known]] for label in (1, 0))
        return np.hstack([*(self._figures(rows, members) for members in classes), self._dual[rows]])

    def _figures(
        self, rows: np.ndarray, members: np.ndarray, without_family: bool = False
    ) -> np.ndarray:
        figures = np.full((len(rows), len(self._points), 2), np.nan, np.float32)
        measured = np.flatnonzero(self._measured[rows] & (len(members) > 0))
        for places in (measured[block] for block in blocks(len(measured), 256)):
            own, counts = np.arange(len(places)), np.full(len(places), len(members))
            if without_family:
                is_kin = self._family[rows[places], None] == self._family[members]
                counts -= is_kin.sum(axis=1)
            for at, points in enumerate(self._points.values()):
                ordered = points[rows[places]] @ points[members].T
                if without_family:
                    ordered[is_kin] = np.nan
                ordered.sort(axis=1)
                middle = ordered[own, (counts - 1) // 2] + ordered[own, counts // 2]
                figures[places, at] = np.column_stack([middle / 2, ordered[own, counts - 1]])
        return figures.reshape(len(rows), 2 * len(self._points))


@dataclass(frozen=True)
class ClusterCounts:
    """The known genes of each class within 10 kb and 10 genes."""

    neighbours: sparse.csr_array
    unplaced: np.ndarray

    @property
    def features(self) -> list[Feature]:
        names = [f"{kind} genes within 10 kb" for kind in (SPECIALISED, GENERAL)]
        return [Feature(name, "classes of like genes", "labels") for name in names]

    def values(self, rows: np.ndarray, known: np.ndarray, labels: np.ndarray) -> np.ndarray:
        classes = np.zeros((len(self.unplaced), 2))
        classes[known] = np.column_stack([labels, 1 - labels])
        return np.where(self.unplaced[rows, None], np.nan, self.neighbours[rows] @ classes)


def _leans(
    members: sparse.csr_array, labels: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each column's log odds of positives against the whole's, shrunk, and that excess as a z."""
    usual = np.clip(np.average(labels, weights=weights), 1e-3, 1 - 1e-3)
    positive, negative = members.T @ (weights * labels), members.T @ (weights * (1 - labels))
    sizes = positive + negative
    excess = (positive - usual * sizes) / np.sqrt(np.maximum(sizes, 1) * usual * (1 - usual))
    return np.log1p(positive / usual) - np.log1p(negative / (1 - usual)), excess


def _module_matrix(modules: Mapping[tuple[str, str], np.ndarray], method: str) -> sparse.csr_array:
    """Rows by all of a method's modules, of every set and size."""
    numbers = np.hstack([own for (_, name), own in modules.items() if name == method])
    rows, columns = np.nonzero(numbers != UNCLUSTERED)
    most = max(_MODULE_COUNTS)
    return indicator(
        rows, columns * most + numbers[rows, columns], (len(numbers), numbers.shape[1] * most)
    )
