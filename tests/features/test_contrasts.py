import numpy as np
import pytest

from genefate import InputError
from genefate.features.expression import expression, expression_sets
from genefate.features.genes import GeneFeatures
from genefate.genome.genome import Genome

SHEET = "sample,condition\nh1,heat\nh2,heat\nh3,Heat\nm1,Mock\nm2,Mock\nm3,Mock\n"


@pytest.fixture
def genome_with(write):
    """Of 100 genes, heat raises the first 10 eightfold and lowers the next 10. One is noisy."""
    means = np.full((100, 6), 400.0) * [1, 1, 3, 1, 2, 1]
    means[:10, 3:] *= 8
    means[10:20, 3:] /= 8
    counts = np.random.default_rng(0).negative_binomial(50, 50 / (50 + means))
    counts[20] = [0, 1, 0, 2, 3, 1]
    rows = [f"g{at}x,{','.join(map(str, row))}" for at, row in enumerate(counts)]
    write("counts.csv", "\n".join(["gene,m1,m2,m3,h1,h2,h3", *rows]))

    def make(sheet=SHEET, values="counts", more=""):
        write("sheet.csv", sheet)
        entry = f'name = "heat"\nfile = "counts.csv"\nvalues = "{values}"\nsamples = "sheet.csv"'
        return Genome.open(write("genome.toml", f"[[expression]]\n{entry}\n{more}"))

    return make


def column(genome, name):
    features = GeneFeatures(expression(genome, 1))
    at = [feature.name for feature in features.features].index(name)
    return features.values(np.arange(100)[:, None])[:, at]


def test_counts_give_tested_fold_changes_whatever_the_depth(genome_with):
    pytest.importorskip("pydeseq2")
    genome = genome_with(more='category = "Abiotic"')
    changes = column(genome, "fold change in heat contrasts")
    np.testing.assert_allclose(changes[:20], [3] * 10 + [-3] * 10, atol=0.6)
    assert changes[20] > 1
    assert np.flatnonzero(column(genome, "up breadth in abiotic sets")).tolist() == list(range(10))
    assert np.flatnonzero(column(genome, "down breadth in all sets")).tolist() == list(
        range(10, 20)
    )


def test_levels_give_plain_fold_changes_against_the_chosen_control(genome_with):
    changes = expression_sets(genome_with(values="levels", more='control = "HEAT"'), 1)[1].data
    assert changes.samples == ["Mock against heat"]
    assert changes.values[:10].mean() == pytest.approx(-2.8, abs=0.3)


@pytest.mark.parametrize(
    ("sheet", "more", "message"),
    [
        (SHEET.replace("h3", "h4"), "", r"line 4.*does not fit.*lacks the table's h3.*lists h4"),
        (SHEET + "m1,heat\n", "", r"line 8.*'m1' is listed twice"),
        (SHEET.replace("m2,Mock", "m2,"), "", r"line 6.*has no condition"),
        (SHEET.replace("Mock", "heat"), "", "every sample is 'heat'"),
        (SHEET.replace("condition", "batch"), "", "no column of sample, batch is known"),
        (SHEET, 'control = "cold"', "'cold' is not a condition"),
    ],
)
def test_a_sheet_that_does_not_fit_names_the_cause(genome_with, sheet, more, message):
    with pytest.raises(InputError, match=message):
        expression_sets(genome_with(sheet, more=more), 1)
