import pytest

from genefate import InputError
from genefate.genome.genome import Genome
from genefate.studies.redundancy.definitions import load_definition
from genefate.studies.redundancy.phenotypes import read_trios

TRIOS = [
    ("0", "0", "1a", "no"),
    ("none", "0", "Lethal", ""),
    ("1A", "0", "1C", "unclear"),
    ("0", "1C", "2", "no"),
    ("1C", "0", "1C", "yes"),
    ("1C", "0", "1B", "no"),
    ("", "0", "2", "no"),
]


def labels_by(example, write, definition, trios=TRIOS):
    rows = "".join(f"DEM1\tDEM{at + 2}\t" + "\t".join(trio) + "\n" for at, trio in enumerate(trios))
    path = write("trios.tsv", "gene_a\tgene_b\tsingle_a\tsingle_b\tdouble\tenhanced\n" + rows)
    genome = Genome.open(example / "genome.toml")
    labels = read_trios(genome, path).labels(genome, load_definition(definition))
    found = dict(zip(labels.lines, labels.values, strict=True))
    return "".join(str(found.get(line, "-")) for line in range(2, len(trios) + 2))


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        (None, "111110-"),
        ("RD9", "111100-"),
        ("rd1", "1---00-"),
        ("RD4", "-1--00-"),
        ("RD5", "11--00-"),
        ("RD6", "--1-00-"),
        ("RD8", "---100-"),
    ],
)
def test_each_definition(example, write, definition, expected):
    assert labels_by(example, write, definition) == expected


def test_a_definition_of_ones_own(example, write):
    own = write("own.toml", 'single = [0, "conditional"]\ndouble = ["1C", 2]\n')
    assert labels_by(example, write, own) == "-11-00-"


def test_an_unknown_phenotype_lists_the_accepted_ones(example, write):
    with pytest.raises(
        InputError, match=r"line 2: 'dwarf' in column 'double'.*1C or morphological"
    ):
        labels_by(example, write, None, [("0", "0", "dwarf", "no")])


def test_an_unknown_definition_lists_the_known_ones():
    with pytest.raises(InputError, match="RD1, RD2"):
        load_definition("RD10")
