import math

import numpy as np
import polars as pl
import pytest

import genefate
from genefate.run.errors import InputError
from tests.homology.simulated import ACIDS, SENSE, evolved, fasta, random_gene

RANDOM = np.random.default_rng(0)
GENE = random_gene(RANDOM, 300)
COPY = evolved(RANDOM, GENE, 0.3)


@pytest.fixture
def kaks(write):
    def run(sequences, pairs="a\tb\n", **options):
        text = sequences if isinstance(sequences, str) else fasta(sequences)
        return genefate.kaks(write("cds.fa", text), write("pairs.tsv", pairs), **options)

    return run


def rates(table):
    return table.select("ka", "ks").rows()


@pytest.mark.parametrize(("method", "suffix"), [("yn00", ""), ("ng86", "_ng86")])
def test_agrees_with_paml(shared, method, suffix):
    folder = shared / "data" / "reference"
    key = pl.read_csv(folder / "yn00.tsv.gz", separator="\t")
    found = genefate.kaks(
        folder / "yn00_aligned.fa.gz", folder / "yn00.tsv.gz", aligned=True, method=method
    )
    is_young = key["ks" + suffix] < 2
    for rate in ("ka", "ks"):
        np.testing.assert_allclose(
            found[rate].filter(is_young), key[rate + suffix].filter(is_young), atol=1e-4
        )
    assert set(found["note"].filter(key["ks" + suffix].is_null())) == {"saturated"}


def test_own_alignments_mostly_give_the_ks_of_maffts(shared):
    folder = shared / "data" / "reference"
    key = pl.read_csv(folder / "yn00.tsv.gz", separator="\t")
    found = genefate.kaks(folder / "yn00_aligned.fa.gz", folder / "yn00.tsv.gz")
    is_close = (found["ks"] - key["ks"]).abs() <= (0.01 * key["ks"]).clip(0.001)
    assert is_close.filter(key["ks"] < 2).fill_null(False).mean() > 0.88


def test_nei_gojobori_by_hand(kaks):
    # Each GCx has one synonymous site and two others. One silent change, and one to valine.
    pair = {"a": "GCT" * 30, "b": "GCC" + "GTT" + "GCT" * 28}
    [(ka, ks)] = rates(kaks(pair, method="ng86", aligned=True))
    assert ks == pytest.approx(-0.75 * math.log(1 - 4 / 3 / 30), abs=1e-6)
    assert ka == pytest.approx(-0.75 * math.log(1 - 4 / 3 / 60), abs=1e-6)


@pytest.mark.parametrize("method", ["yn00", "ng86"])
def test_recovers_simulated_rates_across_indels(kaks, method):
    random = np.random.default_rng(1)
    gene = random_gene(random, 3000)
    copy = evolved(random, gene, 0.5, omega=0.2)
    copy = copy[90:3000] + copy[3060:6000] + random_gene(random, 15) + copy[6000:]
    table = kaks({"a": gene, "b": copy}, "a,b\nb,a\n", method=method)
    assert rates(table)[0] == pytest.approx((0.1, 0.5), rel=0.12)
    assert rates(table)[0] == rates(table)[1]


@pytest.mark.parametrize(
    "written",
    [
        COPY.lower(),
        COPY + "TAA",
        COPY + "*",
        COPY + ".",
        COPY + "GC",
        COPY + "NNN",
        COPY.replace("T", "U"),
    ],
)
def test_endings_and_case_change_nothing(kaks, written):
    assert rates(kaks({"a": GENE, "b": written})) == rates(kaks({"a": GENE, "b": COPY}))


def test_an_aligned_final_stop_may_be_followed_by_gaps(kaks):
    ragged = {"a": GENE + "TAA---", "b": COPY + "GCTTGA"}
    assert rates(kaks(ragged, aligned=True)) == rates(kaks({"a": GENE, "b": COPY}, aligned=True))


def test_identical_sequences_have_no_ratio(kaks):
    assert kaks({"a": GENE, "b": GENE}).row(0)[2:] == (0, 0, None, 300, None)


def test_saturated_pairs_get_no_ks(kaks):
    random = np.random.default_rng(2)
    synonyms = {acid: [c for c in SENSE if ACIDS[c] == acid] for acid in ACIDS.values()}
    protein = [ACIDS[codon] for codon in random.choice(SENSE, 300)]
    genes = {
        f"g{n}": "".join(random.choice(synonyms[acid]) for acid in protein) for n in range(101)
    }
    table = kaks(genes, "".join(f"g{n}\tg{n + 1}\n" for n in range(100)))
    assert (table["note"] == "saturated").sum() >= 92
    assert table.filter(note="saturated")["ks"].count() == 0
    assert table["ka"].count() == 100


@pytest.mark.parametrize(
    ("other", "note"),
    [
        (COPY[:300] + "TAA" + COPY[303:], "inner stop codon"),
        (COPY[:300] + COPY[301:], "inner stop codon"),
        (random_gene(RANDOM, 300), "too unlike to align"),
        ("AT", "no coding sequence"),
    ],
)
def test_broken_pairs_are_blank_with_a_reason(kaks, other, note):
    assert kaks({"a": GENE, "b": other}).select("ka", "ks", "note").row(0) == (None, None, note)


def test_pairs_without_sites_say_so(kaks):
    genes = {"a": "ATGTGG" * 9, "b": "ATGTGG" * 9, "c": "-" * 54}
    table = kaks(genes, "a\tb\na\tc\na\tabsent\n", aligned=True)
    assert table["note"].to_list() == [
        "no synonymous sites",
        "no codons to compare",
        "no coding sequence",
    ]
    assert table["ks"].count() == 0


def test_the_genetic_code_decides_what_is_synonymous(kaks):
    pair = {"a": GENE + "ATG" * 9, "b": GENE + "ATA" * 9}
    [(standard_ka, standard_ks)], [(ka, ks)] = (rates(kaks(pair, genetic_code=n)) for n in (1, 5))
    assert standard_ks == ka == 0 and standard_ka > 0 and ks > 0


def test_the_wrong_genetic_code_is_named(kaks):
    genes = {f"g{n}": GENE[:30] + "TGA" + GENE[30:] for n in range(10)}
    with pytest.raises(InputError, match=r"10 of 10 .* genetic code 1.*--genetic-code"):
        kaks(genes, "g0\tg1\n")
    assert rates(kaks(genes, "g0\tg1\n", genetic_code=4)) == [(0, 0)]


@pytest.mark.parametrize(
    "pairs",
    [
        "AT1G01010.2\tAT2G01010.1\n",
        "at1g01010,gene:AT2G01010\n",
        "Duplicate 1;Location;Duplicate 2\nAT1G01010;Chr1:5;AT2G01010\n",
        "My pairs\n\nnote\tGene A\tGene B\nx\tAT1G01010\tNP_1.1\n",
        "first\tsecond\nAT1G01010\tAT2G01010\n",
    ],
)
def test_ids_in_any_form_mean_the_longest_isoform(kaks, pairs):
    genes = {
        "AT1G01010.1": GENE[:450],
        "AT1G01010.2": GENE,
        "AT2G01010.1 [protein_id=NP_1.1]": COPY,
    }
    assert rates(kaks(genes, pairs)) == rates(kaks({"a": GENE, "b": COPY}))


def test_pairwise_alignments_end_to_end_may_repeat_a_name(kaks):
    text = fasta({"a": GENE, "b": COPY}) + fasta({"a": GENE + "---", "c": GENE + "GCT"})
    assert kaks(text, "a\tb\na\tc\n", aligned=True)["ks"].gt(0).to_list() == [True, False]


@pytest.mark.parametrize(
    ("sequences", "pairs", "options", "message"),
    [
        (fasta({"a": GENE, "b": COPY}), "x\ty\n", [], "no pair has both its genes"),
        (
            fasta({"a": GENE, "b": COPY[3:]}),
            "a\tb\n",
            ["--aligned"],
            "line 1: a and b are not aligned",
        ),
        (fasta({"a": "MKLEFW", "b": "MKLEFW"}), "a\tb\n", [], "holds proteins"),
        (fasta({"a": GENE, "b": COPY}) + ">a\nATG\n", "a\tb\n", [], "line 5: a has another"),
        (fasta({"a": GENE, "b": COPY}), "a\tb\n", ["--genetic-code", 7], "no genetic code 7"),
        (fasta({"a": GENE, "b": COPY}), "a\n", [], "column 2 is needed"),
    ],
    ids=range(6),
)
def test_bad_input_gets_one_message_and_no_file(command, write, sequences, pairs, options, message):
    cds = write("cds.fa", sequences)
    result = command("kaks", cds, write("pairs.tsv", pairs), "-o", cds.parent / "out", *options)
    assert result.exit_code == 2 and message in result.stderr
    assert not (cds.parent / "out").exists()


def test_the_command_writes_blanks_and_counts_them(command, write):
    cds = write("cds.fa", fasta({"a": GENE, "b": GENE}))
    result = command("kaks", cds, write("p.csv", "a,b\na,c\n"), "-o", cds.parent / "out.tsv")
    assert "1 of 2 pairs have a Ks" in result.stdout
    assert (cds.parent / "out.tsv").read_text().splitlines() == [
        "gene_a\tgene_b\tka\tks\tka_ks\tcodons\tnote",
        "a\tb\t0.0\t0.0\t\t300\t",
        "a\tc\t\t\t\t0\tno coding sequence",
    ]
