import numpy as np
import pytest
from Bio.SeqUtils.IsoelectricPoint import IsoelectricPoint
from Bio.SeqUtils.ProtParam import ProteinAnalysis

from genefate import compute_features
from genefate.features.protein import RESIDUES


def test_protein_properties_agree_with_biopython(write):
    random = np.random.default_rng(0)
    proteins = ["".join(random.choice(list(RESIDUES), random.integers(30, 400))) for _ in range(30)]
    write("p.fa", "".join(f">g{at}\n{protein}\n" for at, protein in enumerate(proteins)))
    write("f.tsv", "gene\tfamily\ng0\tA\ng1\tA\n")
    write("h.tsv", "g0\tg1\t1e-30\n")
    table = compute_features(
        write("g.toml", 'proteins = "p.fa"\nfamilies = "f.tsv"\nhits = "h.tsv"')
    ).collect()
    for protein, row in zip(proteins, table.iter_rows(named=True), strict=True):
        analysis = ProteinAnalysis(protein)
        assert row["protein length"] == len(protein)
        assert row["protein weight in kDa"] == pytest.approx(
            analysis.molecular_weight() / 1000, rel=1e-4
        )
        assert row["hydropathy"] == pytest.approx(analysis.gravy(), abs=1e-5)
        assert row["isoelectric point"] == pytest.approx(
            IsoelectricPoint(protein).pi(7, 0, 14), abs=1e-3
        )
    assert table["family size"].to_list()[:3] == [2, 2, 1]


def test_expression_figures_use_only_measured_samples(write):
    write(
        "e.tsv",
        "gene\ta\tb\tc\td\te\nG001\t2\t-1\t0.5\t3\t\nG002\t1\t-2\t\t0\t9\nG003\t1\t1\t1\t1\t1\n",
    )
    manifest = write(
        "g.toml", 'expression = { file = "e.tsv", name = "cold", values = "fold_changes" }'
    )
    gene = compute_features(manifest).collect().row(0, named=True)
    assert (gene["up breadth in cold"], gene["down breadth in cold"]) == (0.5, 0.25)
    assert gene["median fold change in cold"] == 1.25
    pairs = compute_features(
        manifest, pairs=write("p.tsv", "gene_a\tgene_b\nG001\tG002\nG001\tG003\n")
    ).collect()
    expected = np.corrcoef([2, -1, 3], [1, -2, 0])[0, 1]
    assert pairs["expression correlation in cold"].to_list() == [pytest.approx(expected), None]


def test_cover_by_intervals_agrees_with_counting_bases(write):
    random = np.random.default_rng(1)
    genes = [(start, start + random.integers(60)) for start in random.integers(1, 500, 20)]
    peaks = [(start, start + 1 + random.integers(40)) for start in random.integers(0, 500, 15)]
    rows = "".join(f"G{at:03}\tChr1\t{start}\t{end}\n" for at, (start, end) in enumerate(genes))
    write("genes.tsv", f"gene\tchromosome\tstart\tend\n{rows}G999\tChr2\t1\t9\n")
    write("peaks.bed", "".join(f"1\t{start}\t{end}\n" for start, end in peaks))
    table = compute_features(
        write("g.toml", 'annotation = "genes.tsv"\nintervals = "peaks.bed"')
    ).collect()
    covered = {base for start, end in peaks for base in range(start + 1, end + 1)}
    expected = [
        np.mean([base in covered for base in range(start, end + 1)]) for start, end in genes
    ]
    (column,) = (name for name in table.columns if name.startswith("share under peaks"))
    assert table[column].to_list() == pytest.approx([*expected, None])
