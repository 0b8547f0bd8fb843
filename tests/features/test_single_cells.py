import gzip

import h5py
import numpy as np
import pytest
from scipy import io, sparse

from genefate import InputError
from genefate.features.single_cells import single_cells
from genefate.formats import cell_matrices, cell_tables

GENES = [f"g{at}" for at in range(30)]
CELLS = [f"c{at}" for at in range(60)]
KINDS = ["gut", "wing"] * 30
# Two kinds of cell, each with its own half of the genes.
COUNTS = np.random.default_rng(0).poisson(
    0.2 + 4 * (np.arange(30)[:, None] % 2 == np.arange(60) % 2)
)


@pytest.fixture
def described(genome_of, monkeypatch):
    for module in (cell_matrices, cell_tables):
        monkeypatch.setattr(module, "VALUES_PER_BLOCK", 500)

    def describe(file, options=""):
        genome = genome_of(
            f'genes = "genes.txt"\nsingle_cells = {{ name = "s", file = "{file}"{options} }}',
            genes_txt="\n".join(["gene", *GENES, "unseen"]),
        )
        return {
            item.feature.name.removesuffix(" [s]"): item.values for item in single_cells(genome, 1)
        }

    return describe


def text(names, headings, values):
    rows = [
        ["", *headings],
        *([name, *map(str, row)] for name, row in zip(names, values, strict=True)),
    ]
    return "\n".join(map(",".join, rows))


def write_ten_x(folder):
    folder.mkdir()
    with gzip.open(folder / "matrix.mtx.gz", "wb") as file:
        io.mmwrite(file, sparse.coo_array(COUNTS))
    (folder / "features.tsv").write_text(
        "".join(f"ID{gene}x\t{gene}\tGene Expression\n" for gene in GENES)
    )
    (folder / "barcodes.tsv").write_text("\n".join(CELLS))


def write_h5ad(path, layout):
    with h5py.File(path, "w") as file:
        for name, words in {"var": GENES, "obs": CELLS}.items():
            file.create_group(name).attrs["_index"] = "_index"
            file[f"{name}/_index"] = words
        file["obs/tissue/categories"], file["obs/tissue/codes"] = ["gut", "wing"], np.arange(60) % 2
        file["obs/tissue"].attrs["encoding-type"] = "categorical"
        if layout == "dense":
            file["X"] = COUNTS.T
            return
        matrix = sparse.csr_array(COUNTS.T).asformat(layout)
        for part in ("data", "indices", "indptr"):
            file[f"X/{part}"] = getattr(matrix, part)
        file["X"].attrs["encoding-type"] = f"{layout}_matrix"


@pytest.mark.parametrize("form", ["rows", "columns", "large", "ten_x", "csr", "csc", "dense"])
def test_every_format_gives_the_figures_of_the_dense_matrix(
    described, write, tmp_path, monkeypatch, form
):
    write("kinds.csv", "cell,cluster\n" + "\n".join(map(",".join, zip(CELLS, KINDS, strict=True))))
    file, clusters = "m.csv", "kinds.csv"
    if form == "large":
        monkeypatch.setattr(cell_tables, "_LARGE_BYTES", 0)
    if form in ("rows", "columns", "large"):
        write(file, text(GENES, CELLS, COUNTS) if form == "rows" else text(CELLS, GENES, COUNTS.T))
    elif form == "ten_x":
        write_ten_x(tmp_path / (file := "run"))
    else:
        file, clusters = "m.h5ad", "tissue"
        write_h5ad(tmp_path / file, form)
    found = described(file, f', clusters = "{clusters}"')
    levels = np.log2(1 + 1e4 * COUNTS / COUNTS.sum(axis=0))
    expected = {
        "share of cells expressing": (COUNTS > 0).mean(axis=1),
        "dispersion among cells": levels.var(axis=1) / levels.mean(axis=1),
        "level in wing": levels[:, 1::2].mean(axis=1),
    }
    for name, values in expected.items():
        np.testing.assert_allclose(found[name], [*values, np.nan], rtol=1e-4)


def test_cells_are_clustered_when_no_clusters_are_given(described, write):
    write("m.csv", text(GENES, CELLS, COUNTS))
    found = described("m.csv")
    contrast = np.sign(found["level in cluster 1"] - found["level in cluster 2"])[:30]
    assert abs(contrast @ np.resize([1, -1], 30)) == 30
    assert (
        described("m.csv", ', levels = "cells"')["level in c7"][:30].astype(bool).tolist()
        == COUNTS[:, 7].astype(bool).tolist()
    )


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ("1 1 2\n", "1 entries fewer"),
        ("1 1 2\n31 1 4\n", "line 4"),
        ("1 1 2\n2 2", "line 4"),
        ("1 1 2\n2 2 -1\n", "negative"),
    ],
)
def test_a_damaged_matrix_is_refused(described, write, entries, message):
    write("genes.tsv", "\n".join(GENES))
    write("matrix.mtx", f"%%MatrixMarket matrix coordinate integer general\n30 5 2\n{entries}")
    with pytest.raises(InputError, match=message):
        described("matrix.mtx")


def test_a_large_table_names_its_damaged_line(write):
    with pytest.raises(InputError, match="line 4: the row is not a name and 2 numbers"):
        cell_tables.read_large_table(write("m.tsv", "a\t1\t0\nb\t0\t2\n\nc\t1\nd\t1\t1\n"))


def test_a_file_that_is_not_h5ad_is_refused(described, write):
    write("m.h5ad", "not HDF5")
    with pytest.raises(InputError, match="not a readable h5ad"):
        described("m.h5ad")
