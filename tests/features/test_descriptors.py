import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import genefate
from genefate.features.descriptors.counting import scales
from genefate.features.descriptors.proteins import ALPHABET, Proteins


@pytest.fixture
def described(tmp_path):
    def describe(fasta, **options):
        genefate.compute_descriptors(fasta, output=tmp_path / "out.tsv", **options)
        table = pl.read_csv(tmp_path / "out.tsv", separator="\t", infer_schema=False)
        return {
            row[0]: dict(zip(table.columns[1:], (v and float(v) for v in row[1:]), strict=True))
            for row in table.rows()
        }

    return describe


@pytest.mark.parametrize(
    ("fasta", "answers", "tolerance"),
    [("proteins.fasta", "protr.tsv.gz", 1e-6), ("cds.fasta", "rdnase.tsv.gz", 0.0005 + 1e-9)],
)
def test_every_value_equals_the_reference(shared, described, fasta, answers, tolerance):
    folder = shared / "data/reference/descriptors"
    ours, theirs = (
        described(folder / fasta),
        pl.read_csv(folder / answers, separator="\t", schema_overrides={"value": pl.Float64}),
    )
    gaps = [
        (abs(ours[id][f"{family}_{name}"] - value), id, family, name)
        for id, family, name, value in theirs.rows()
    ]
    assert max(gaps)[0] <= tolerance, max(gaps)


def test_codon_indices_equal_codonws_to_its_digits(shared, described):
    folder = shared / "data/reference/descriptors"
    ours = described(folder / "cds.fasta")
    (_, *names), *rows = map(str.split, (folder / "codonw.txt").read_text().splitlines())
    for gene, *cells in rows:
        for name, cell in zip(names, cells, strict=True):
            digits = len(cell.partition(".")[2])
            assert ours[gene][f"CodonW_{name}"] == pytest.approx(
                float(cell), abs=0.51 * 10**-digits
            )


@given(st.text(ALPHABET + "XU", min_size=1, max_size=45))
def test_moran_equals_a_plain_loop_that_skips_ambiguous_residues(protein):
    index = dict(zip(ALPHABET, scales()["aaindex"]["CIDH920105"], strict=True))
    known = [index[residue] for residue in protein if residue in index]
    for lag, value in enumerate(Proteins([protein]).family("Moran").values[0, :30], 1):
        pairs = [
            (index[a], index[b])
            for a, b in zip(protein, protein[lag:], strict=False)
            if {a, b} <= index.keys()
        ]
        if not pairs or len(set(known)) == 1:
            assert np.isnan(value)
        else:
            covariance = np.mean(np.prod(np.array(pairs) - np.mean(known), axis=1))
            assert value == pytest.approx(covariance / np.var(known), abs=1e-6)


def test_short_and_ambiguous_proteins_are_blank_only_where_they_must_be(described, write):
    whole = "MKVLAWDEFGHIPQRSTYCN" * 3
    rows = described(
        write("p.fa", f">short\nMKVLA*\n>one\nM\n>odd\n{whole}XUB{whole.lower()}\n>none\nXXX\n")
    )
    blank = {id: {name for name, value in row.items() if value is None} for id, row in rows.items()}
    assert not blank["odd"] and len(blank["none"]) == 9920
    assert rows["odd"]["AAC_M"] == 0.05 and rows["short"]["AAC_M"] == 0.2
    assert {name.split("_")[0] for name in blank["short"]} == {
        "MoreauBroto",
        "Moran",
        "Geary",
        "SOCN",
        "QSO",
        "PAAC",
        "APAAC",
    }
    assert (
        "Moran_CIDH920105.lag5" in blank["short"] and "Moran_CIDH920105.lag4" not in blank["short"]
    )
    assert {name.split("_")[0] for name in rows["one"].keys() - blank["one"]} == {
        "AAC",
        "CTDC",
        "CTDD",
    }


def test_dna_may_be_rna_short_or_ambiguous_and_follows_the_genetic_code(described, write):
    fasta = write("c.fa", ">a\nAUGUGANNNAAAUAAG\n>b\nAT\n")
    rows = described(fasta)
    assert (
        rows["a"]["CodonW_L_aa"] == 2
        and rows["a"]["kmer3_AAA"] == 1
        and rows["a"]["CodonW_Nc"] is None
    )
    assert [name for name, value in rows["b"].items() if value] == ["kmer2_AT"]
    assert described(fasta, genetic_code=4)["a"]["CodonW_L_aa"] == 3


def test_the_command_chooses_families_and_names_those_it_has(command, write, tmp_path):
    fasta, output = write("p.fa", ">=a\nMKVLEE\n"), tmp_path / "d.tsv"
    assert (
        "20 descriptors" in command("descriptors", fasta, "--families", "aac", "-o", output).stdout
    )
    assert output.read_text().splitlines()[1].startswith("'=a\t")
    refused = command("descriptors", fasta, "--families", "kmer2", "-o", output)
    assert refused.exit_code == 2 and "CTriad" in refused.stderr
