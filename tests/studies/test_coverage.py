import numpy as np
import pytest

from genefate.features.table import Feature, FeatureTable
from genefate.studies.coverage import check_coverage, withhold_leaking_sequences
from genefate.studies.essentiality.labels import read_known
from genefate.studies.essentiality.question import ESSENTIALITY

LABELS = np.repeat([1, 0], [200, 1000])


def covering(positives, negatives):
    known = np.r_[np.arange(200) < 200 * positives, np.arange(1000) < 1000 * negatives]
    return np.where(known, 1.0, np.nan)


@pytest.mark.parametrize(
    ("source", "columns", "leaks"),
    [
        ("table", [(1, 0.45), (0.5, 0.3)], [True, True]),
        ("table", [(1, 0.75)], [True]),
        ("table", [(0, 0.3)], [True]),
        ("annotation", [(0.95, 0.8)], [True]),
        # Essential genes really are better expressed and connected, and have fewer paralogs.
        ("single cells", [(0.74, 0.54)], [False]),
        ("network", [(0.96, 0.78)], [False]),
        ("coding_sequences", [(0.15, 0.4)], [False]),
        ("annotation", [(1, 1), (0.9, 0.7)], [False, False]),
    ],
)
def test_only_gaps_that_biology_does_not_make_are_leaks(source, columns, leaks):
    values = np.column_stack([covering(*shares) for shares in columns])
    features = [Feature(str(shares), source=source) for shares in columns]
    assert (
        check_coverage(FeatureTable(range(1200), values, features), LABELS).leaks.tolist() == leaks
    )


@pytest.mark.parametrize("leaking", [True, False])
def test_leaking_coding_sequences_reach_neither_codons_nor_proteins(genome_of, write, leaking):
    """Gene 0 has a coding sequence and no protein."""
    with_dna = range(40) if leaking else range(0, 100, 2)
    genome = genome_of(
        'proteins = "p.fa"\ncoding_sequences = "c.fa"',
        p_fa="".join(f">g{at} gene=g{at}\nMKLE\n" for at in range(1, 100)),
        c_fa="".join(f">g{at} gene=g{at}\nATGAAACTGGAA\n" for at in with_dna),
    )
    labels = write(
        "l.tsv", "gene\tlabel\n" + "".join(f"g{at}\t{int(at < 20)}\n" for at in range(100))
    )
    withhold_leaking_sequences(ESSENTIALITY, genome, read_known(genome, labels).labels)
    assert any(genome.coding_sequences) != leaking
    assert genome.proteins[genome.ids.find("g0")] == ("" if leaking else "MKLE")
    assert ("100% of the essential genes and 25%" in "".join(genome.notes)) == leaking
