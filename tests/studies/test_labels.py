import numpy as np
import polars as pl
import pytest

from genefate import InputError
from genefate.genome.genome import Genome
from genefate.studies.base_rates import at_base_rate
from genefate.studies.groups import fold_groups
from genefate.studies.labels import read_labels
from genefate.studies.redundancy.question import REDUNDANCY


@pytest.fixture(scope="module")
def genome(example):
    return Genome.open(example / "genome.toml")


@pytest.mark.parametrize(
    "text",
    [
        "gene_a\tgene_b\tlabel\nDEM1\tDEM2\t1\nDEM3\tDEM4\t0\n",
        "My pairs\n\nLabel;Gene B;Gene A\nNon-redundant;dem3;DEM4\nRedundant;DEM1;SIM1G00020.1\n",
        "gene1,gene2,class,note\nDEM2,DEM1,TRUE,seen twice\nDEM1,DEM2,yes\nDEM3,DEM4,0.0\n",
        "SIM1G00010 SIM1G00020 1\nSIM1G00030 SIM1G00040 0\n",
    ],
)
def test_label_files_as_people_type_them(genome, write, text):
    labels = read_labels(genome, REDUNDANCY, write("labels.txt", text))
    assert (np.sort(labels.genes).tolist(), labels.values.tolist()) == ([[0, 1], [2, 3]], [1, 0])


def test_unusable_rows_are_set_aside_with_their_lines(genome, write):
    text = "gene_a,gene_b,label\nDEM1,DEM2,1\nDEM1,SIM1G00010.2,1\nDEM1,XYZ,0\nDEM1,DEM3,\n"
    aside = read_labels(genome, REDUNDANCY, write("labels.csv", text)).set_aside
    assert aside.select("line", "reason").rows() == [
        (3, "with one gene twice"),
        (4, "with a name that matches no single gene"),
        (5, "without a label"),
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("SIM1G00020,dem1,0", "line 3: SIM1G00020 and dem1 has another label on line 2"),
        *(
            (f"DEM3,DEM4,{word}", f"line 3: '{word}' in column 'label'")
            for word in ["maybe", "-1", "0.1", "2", "1?", "<1"]
        ),
    ],
)
def test_a_clash_or_a_strange_label_is_named(genome, write, row, message):
    with pytest.raises(InputError) as error:
        read_labels(
            genome, REDUNDANCY, write("labels.csv", f"gene_a,gene_b,label\nDEM1,DEM2,1\n{row}\n")
        )
    assert message in str(error.value)


def test_groups_join_families_close_hits_and_shared_genes(genome_of, write):
    genome = genome_of(
        'families = "f.tsv"\nhits = "h.tsv"',
        f_tsv="gene\tfamily\n"
        + "".join(f"G{n:03}\t{family}\n" for n, family in enumerate("AAAABBCCDEFF")),
        h_tsv="G004\tG006\t1e-90\nG007\tG008\t1e-9\nG000\tG010\t1e-6\n",
    )
    pairs = [(0, 1), (2, 3), (4, 5), (6, 7), (7, 8), (10, 11)]
    text = "gene_a\tgene_b\tlabel\n" + "".join(f"G{a:03}\tG{b:03}\t1\n" for a, b in pairs)
    groups = fold_groups(genome, read_labels(genome, REDUNDANCY, write("l.tsv", text)), 1)
    assert pl.Series(groups).rank("dense").to_list() == [1, 1, 2, 2, 2, 3]


def test_a_score_at_another_base_rate_follows_from_counting():
    # 40 of 100 positives and 10 of 100 negatives score 0.8. With 19 negatives to each positive:
    assert at_base_rate(0.8, 0.5, 0.05) == pytest.approx(40 / (40 + 19 * 10))
