import pytest
from Bio.Data import CodonTable
from hypothesis import given
from hypothesis import strategies as st

from genefate import InputError
from genefate.formats.fasta import read_fasta
from genefate.formats.genetic_code import CODES, CODONS, translate


@given(
    st.lists(st.text("ACDEFGacdefgX*", min_size=1), min_size=1),
    st.integers(1, 70),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_records_read_back_however_they_are_wrapped(tmp_path_factory, sequences, width, end):
    lines = []
    for number, sequence in enumerate(sequences):
        lines += [
            f">g{number} a > b",
            *(sequence[at : at + width] for at in range(0, len(sequence), width)),
        ]
    path = tmp_path_factory.mktemp("fasta") / "a.fa"
    path.write_text("\ufeff" + end.join(lines), newline="", encoding="utf-8")
    fasta = read_fasta(path)
    assert fasta.ids == [f"g{number}" for number in range(len(sequences))]
    assert fasta.sequences == [sequence.upper() for sequence in sequences]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("MKV\n>a\nMK\n", "line 1: this does not start as FASTA"),
        (">a\nMK\n>b\nMK\nM5K\n", "line 5: the sequence of b holds '5'"),
        (">a\nMK\n>\nMK\n", "line 3: a sequence has no name"),
        (">a\nMK\n\n>b", "line 4.*truncated"),
    ],
)
def test_a_fault_is_named_with_its_line(write, text, message):
    with pytest.raises(InputError, match=message):
        read_fasta(write("a.fa", text))


@pytest.mark.parametrize("code", CODES)
def test_genetic_codes_agree_with_biopython(code):
    amino_acids = CodonTable.unambiguous_dna_by_id[code].forward_table
    assert translate("".join(CODONS), code) == "".join(
        amino_acids.get(codon, "*") for codon in CODONS
    )


def test_ambiguous_and_partial_codons():
    assert translate("ATGNNAT-GAA") == "MXX"
