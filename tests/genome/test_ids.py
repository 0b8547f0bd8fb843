import random

import pytest

from genefate import InputError
from genefate.genome.ids import UNKNOWN, GeneIds

IDS = GeneIds(
    ["AT1G01010", "YGR222W", "Solyc01g067380.2", "FBgn01", "FBgn02"],
    [
        [("NP_171609.1", 0), ("b", 3), ("B", 4), ("twin", 3), ("twin", 4)],
        [("NAC001", 0), ("ygr222w", 0)],
    ],
)


@pytest.mark.parametrize(
    ("name", "gene"),
    [
        *(
            (name, 0)
            for name in ["AT1G01010.1", "at1g01010", " gene:AT1G01010 ", "transcript:At1g01010.12"]
        ),
        *(
            (name, 0)
            for name in ["AT1G01010.1.p", "NP_171609.1", "NP_171609", "nac001", "Ath|AT1G01010.2"]
        ),
        *((name, 1) for name in ["4932.YGR222W", "ygr222w", "YGR222W-RA"]),
        *((name, 2) for name in ["SOLYC01G067380", "Solyc01g067380.3.1"]),
        ("b", 3),
        ("B", 4),
        *(
            (name, UNKNOWN)
            for name in ["twin", "b|P29555|ABDA_DROME", "AT1G0101", "YGR222W-A", "", "AT1G01010x"]
        ),
    ],
)
def test_a_name_finds_its_gene_and_no_other(name, gene):
    assert IDS.find(name) == gene


def test_numbered_genes_of_one_contig_are_not_versions():
    assert GeneIds(["F56A8.1", "F56A8.2", "K01.1"]).resolve(
        ["F56A8.2a", "F56A8.3", "K01.2"]
    ).tolist() == [1, -1, -1]


def test_a_dotted_symbol_is_not_an_isoform_of_another_symbol():
    ids = GeneIds(["g1", "g2"], [[("NRT2", 0), ("NRT2.1", 0), ("HSP90.1", 1)]])
    assert ids.resolve(["NRT2.1", "NRT2.4", "HSP90.2", "g2.1"]).tolist() == [0, -1, -1, 1]


def test_near_matches_for_a_slip():
    assert IDS.near("AT1G0I010") == ["AT1G01010"]


def proteins(*headers, isoforms):
    """Records that share a stretch of sequence if they are meant as isoforms."""
    draw = random.Random(0)
    shared = "".join(draw.choices("DEFHIKLMPQRSVWY", k=40)) * isoforms
    return "".join(
        f">{h}\n{shared}{''.join(draw.choices('DEFHIKLMPQRSVWY', k=30 + at))}\n"
        for at, h in enumerate(headers)
    )


@pytest.mark.parametrize(
    ("headers", "gene"),
    [
        (["AT1G01010.1", "AT1G01010.2"], "AT1G01010"),
        (["g1.t1", "g1.t2"], "g1"),
        (["Zm01_P001", "Zm01_P002"], "Zm01"),
        (["TRINITY_DN1_c0_g1_i1.p1", "TRINITY_DN1_c0_g1_i2.p1"], "TRINITY_DN1_c0_g1"),
        (["P1 pep gene:G1 transcript:T1", "P2 pep gene:G1 transcript:T2"], "G1"),
        (["lcl|a [gene=A] [locus_tag=L1]", "lcl|b [gene=A] [locus_tag=L1]"], "L1"),
        (["sp|P1|A_HUMAN x GN=ABC1 PE=1", "tr|P2|B_HUMAN x GN=ABC1 PE=1"], "ABC1"),
    ],
)
def test_isoforms_are_one_gene_with_the_longest_protein(genome_of, headers, gene):
    genome = genome_of('proteins = "p.fa"', p_fa=proteins(*headers, isoforms=True))
    assert (genome.genes, len(genome.proteins[0])) == ([gene], 71)
    assert genome.ids.resolve(header.split()[0] for header in headers).tolist() == [0, 0]


def test_unlike_proteins_with_numbered_names_stay_apart(genome_of):
    names = ["scaffold1.1", "scaffold1.2", "scaffold2.1"]
    assert genome_of('proteins = "p.fa"', p_fa=proteins(*names, isoforms=False)).genes == names


def test_isoforms_of_unnamed_genes_ask_for_the_annotation(genome_of):
    text = proteins("XP_1.1 kinase isoform X1", "XP_2.1 kinase isoform X2", isoforms=True)
    with pytest.raises(InputError, match="Add the annotation"):
        _ = genome_of('proteins = "p.fa"', p_fa=text).genes


def test_the_coding_sequence_is_that_of_the_protein(genome_of):
    genome = genome_of(
        'proteins = "p.fa"\ncoding_sequences = "c.fa"',
        p_fa=">P1 gene:G1\nMKW*\n",
        c_fa=">T1 gene:G1\nATGAAATTTTTTTAA\n>T2 gene:G1\natgaaatggtaa\n>T3 gene:G2\nATGTGGTGA\n",
    )
    assert (genome.proteins, genome.coding_sequences) == (
        ["MKW", "MW"],
        ["ATGAAATGGTAA", "ATGTGGTGA"],
    )
