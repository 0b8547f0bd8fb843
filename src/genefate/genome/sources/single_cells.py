"""Single-cell expression, matched to the genes and to the cells' clusters."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from genefate.formats import cell_matrices, cell_tables
from genefate.formats.cell_matrices import CellMatrix
from genefate.formats.tabular import read_table
from genefate.genome.ids import UNKNOWN
from genefate.genome.roles import Role, Source
from genefate.run.errors import InputError, some

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

_CLUSTER_HEADINGS = [
    "cell_type",
    "celltype",
    "annotation",
    "cluster",
    "leiden",
    "louvain",
    "seurat_clusters",
]


@dataclass(frozen=True)
class SingleCells:
    """`parts()` sum to the file's rows by cells. `genes` has each row's gene position or -1."""

    parts: Callable[[], Iterable[sparse.sparray]]
    genes: np.ndarray
    cells: list[str]
    clusters: list[str] | None  # for each cell, with "" for none


def _read(genome: "Genome", source: Source) -> SingleCells:
    if cell_matrices.is_h5ad(source.path):
        matrix = cell_matrices.read_h5ad(source.path)
    elif cell_matrices.is_matrix_market(source.path):
        matrix = cell_matrices.read_matrix_market(source.path)
    else:
        matrix = _from_table(genome, source)
    genes = np.full(len(matrix.genes[0]), UNKNOWN)
    for names in matrix.genes:
        genes = np.where(genes == UNKNOWN, genome.ids.resolve(names), genes)
    genome.record(source, matrix.genes[0], genes)
    return SingleCells(matrix.parts, genes, matrix.cells, _clusters(genome, source, matrix))


def _from_table(genome: "Genome", source: Source) -> CellMatrix:
    if cell_tables.is_large(source.path):
        table = cell_tables.read_large_table(source.path)
    else:
        table = cell_tables.from_table(read_table(source.path))
    down, across = (
        np.mean(genome.ids.resolve(ids) != UNKNOWN) for ids in (table.rows, table.columns)
    )
    return table.matrix(genes_in_rows=bool(down >= across))


def _clusters(genome: "Genome", source: Source, matrix: CellMatrix) -> list[str] | None:
    given = source.options.get("clusters")
    if given is None:
        usual = {name.lower(): words for name, words in matrix.annotations.items()}
        return next((usual[name] for name in _CLUSTER_HEADINGS if name in usual), None)
    path = genome.manifest.path.parent / given
    if matrix.annotations and not path.is_file():
        return cell_matrices.annotation(matrix, given, source.path)
    table = read_table(path, expected=_CLUSTER_HEADINGS)
    column = table.find(*_CLUSTER_HEADINGS)
    by_cell = dict(zip(table.text(0), table.text(1 if column is None else column), strict=True))
    if by_cell.keys().isdisjoint(matrix.cells):
        problem = f"its cells are {some(by_cell, 3)}, but the matrix's are {some(matrix.cells, 3)}"
        raise InputError(problem, "Put the matrix's names for them in column 1", path=path)
    return [by_cell.get(cell, "") for cell in matrix.cells]


SINGLE_CELLS = Role(
    "single_cells",
    "a matrix of genes and cells, as text, Matrix Market or h5ad",
    "the cells that express each gene, and its level in each cluster",
    _read,
    {"clusters": str, "levels": ("clusters", "cells")},
    many=True,
)
