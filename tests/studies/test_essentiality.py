import numpy as np
import polars as pl
import pytest

import genefate
from genefate import InputError
from genefate.formats.phenotypes import outcomes
from genefate.genome.genome import Genome
from genefate.studies.essentiality.phenotypes import read_phenotypes
from genefate.studies.essentiality.validation import read_screen

GENES = "gene\nAb\nsu(w[a])\nc\nd\n"


@pytest.fixture(scope="module")
def planted(example, tmp_path_factory):
    """Files in which the most expressed genes are essential, and the next ones conditional."""
    folder = tmp_path_factory.mktemp("planted")
    levels = pl.read_csv(example / "expression_tissues.tsv", separator="\t")
    noise = np.random.default_rng(0).normal(0, 0.5, len(levels))
    genes = levels.to_series()[np.argsort(noise - np.log1p(levels[:, 1:].to_numpy()).mean(axis=1))]
    classes = ["E"] * 200 + ["Conditional"] * 150 + ["NE"] * (len(genes) - 350)
    pl.DataFrame({"gene": genes, "class": classes}).gather_every(2).write_csv(folder / "labels.csv")
    (folder / "hits.txt").write_text("\n".join(genes[:250]))
    return folder


@pytest.fixture(scope="module")
def results(example, planted):
    return genefate.predict_essentiality(
        example / "genome.toml",
        labels=planted / "labels.csv",
        validation=planted / "hits.txt",
        output=planted / "out",
        jobs=1,
    )


def test_every_gene_is_scored_and_conditional_ones_are_not_trained_on(results, planted):
    given = pl.read_csv(planted / "labels.csv")
    conditional = given.filter(pl.col("class") == "Conditional")["gene"].implode()
    predictions = results.predictions
    assert len(predictions) == results.summary["genome"]["genes"] == predictions["score"].count()
    assert not results.table("heldout")["gene"].is_in(conditional).any()
    assert results.summary["metrics"]["auroc"] > 0.9
    top = predictions.join(given, on="gene", maintain_order="left").head(100)["class"].to_list()
    mixed = results.table("analyses/top_picks").row(1, named=True)
    assert (mixed["essential"], mixed["conditional"]) == (top.count("E"), top.count("Conditional"))
    assert mixed["conditional"] > 0


def test_the_validation_curve_is_the_share_of_hits_above_each_score(results, planted):
    hits = results.predictions["gene"].is_in((planted / "hits.txt").read_text().split())
    curve = results.table("analyses/validation")
    for count, share in curve.select("genes_above", "from_top").gather_every(40).rows():
        assert share == pytest.approx(hits.head(count).mean(), abs=0.01)
    assert results.summary["validation"]["auroc_unlabelled"] > 0.85
    assert results.summary["validation"]["fit"]["pearson"] > 0.7


def test_the_report_has_the_papers_analyses(results):
    page = results.report.read_text()
    for words in (
        "What a screen would find",
        "Features one by one",
        "Kolmogorov-Smirnov",
        "dip tests",
    ):
        assert words in page
    assert results.table("analyses/feature_tests")["category"][0] == "expression"
    # The labels ignore position, so nothing may be found there.
    assert results.table("analyses/chromosome_tests")["q"].min() > 0.05


def test_the_saved_model_gives_the_same_scores(results, example, tmp_path):
    again = genefate.predict(
        results.folder / "model.genefate", example / "genome.toml", output=tmp_path / "p"
    )
    both = results.predictions.filter(pl.col("label").is_null()).join(again.predictions, on="gene")
    np.testing.assert_allclose(both["score"], both["score_right"], atol=1e-4)


def test_the_papers_recipe_compares_its_three_sets(example, planted, write, command, tmp_path):
    recipe = write(
        "campos_small.toml",
        'selector = "none"\nsizes = [40]\nlearner = "elastic_net"\nfolds = 2\n'
        "repeats = 1\ninner_folds = 2\nbootstraps = 50\n"
        'compare = [{ learner = "gradient_boosting", settings = { trees = 10 } }]\n',
    )
    output = tmp_path / "out"
    run = command(
        "essentiality",
        example / "genome.toml",
        "--labels",
        planted / "labels.csv",
        "--recipe",
        recipe,
        "-o",
        output,
        "--jobs",
        1,
    )
    assert run.exit_code == 0 and "conditional genes too" in run.stdout
    results = genefate.Results.open(output)
    sets = results.table("analyses/feature_sets")
    assert sets["set"].to_list() == ["FULL"] * 2 + ["NR"] * 2 + ["NR_SELECTED"] * 2
    assert sets["genes"][0] > sets["genes"][2] and sets["auroc"].min() > 0.8
    assert results.table("analyses/feature_tests").height > 9920
    assert results.table("analyses/consensus_features").height > 0
    assert (
        command(
            "predict", output / "model.genefate", example / "genome.toml", "-o", tmp_path / "p"
        ).exit_code
        == 0
    )


def test_words_for_phenotypes():
    words = {
        "Lethal | recessive": True,
        "inviable": True,
        "non-viable": True,
        "viable, with lethal[1]": False,
        "not lethal": False,
        "Non-essential": False,
        "synthetic lethal": None,
        "sterile": None,
    }
    assert outcomes(pl.Series(list(words))).to_list() == list(words.values())


def test_the_score_sets_the_class(genome_of, write):
    records = {"Ab": (19, 1), "su(w[a])": (18, 1), "c": (1, 3), "d": (1, 2)}
    rows = [
        f"{gene},{word}"
        for gene, (dead, alive) in records.items()
        for word in ["lethal"] * dead + ["viable"] * alive + ["dwarf"]
    ]
    genome = genome_of('genes = "g.txt"', g_txt=GENES)
    known = read_phenotypes(genome, write("p.csv", "\n".join(["Gene,Phenotype", *rows])))
    classes = {
        "Ab": "essential",
        "su(w[a])": "conditional",
        "c": "non-essential",
        "d": "conditional",
    }
    assert dict(known.records.select("gene", "class").rows()) == classes
    assert known.labels.values.tolist() == [1, 0] and len(known.conditional) == 2


def test_a_genotype_counts_once_for_each_of_its_genes_in_their_own_case(genome_of, write):
    table = "## FlyBase\n#genotype_symbols\tgenotype_FBids\tphenotype_name\n" + "".join(
        f"{genotype}\tFBal1\t{phenotype}\n"
        for genotype, phenotype in [
            ("Ab[1]/Ab[2]", "lethal"),
            ("Scer\\GAL4[da.G32] su(w[a])[GD 1/2] c[UAS]", "viable"),
            ("Df(2R)x/c[1]", "lethal"),
            ("ab[1]", "viable"),
        ]
    )
    known = read_phenotypes(genome_of('genes = "g.txt"', g_txt=GENES), write("p.tsv", table))
    assert known.records.select("gene", "lethal", "viable").rows() == [
        ("Ab", 1, 0),
        ("c", 1, 1),
        ("su(w[a])", 0, 1),
    ]


def test_a_gene_that_a_screen_lists_twice_is_a_hit_if_either_row_is(genome_of, write):
    genome = genome_of('genes = "g.txt"', g_txt=GENES)
    screen = read_screen(genome, write("s.csv", "gene,label\nc,0\nc,1\nd,no\nAb,\n"))
    assert (screen.genes.tolist(), screen.lethal.tolist()) == ([2, 3], [True, False])


def test_bad_files_of_known_genes_are_refused(genome_of, write, command, tmp_path):
    genome = genome_of('genes = "g.txt"', g_txt=GENES)
    with pytest.raises(InputError, match=r"no phenotype is lethal or viable\. They are dwarf"):
        read_phenotypes(genome, write("p.csv", "gene,phenotype\nc,dwarf\n"))
    with pytest.raises(InputError, match="every gene of this screen"):
        read_screen(genome, write("s.csv", "gene,label\nc,1\nd,1\n"))
    both = ["--labels", tmp_path / "s.csv", "--phenotypes", tmp_path / "p.csv"]
    refused = command("essentiality", genome.manifest.path, *both, "-o", tmp_path / "out")
    assert refused.exit_code == 2 and "--labels or --phenotypes" in refused.stderr


def test_the_allele_table_gives_the_papers_labels(shared):
    from benchmarks.essentiality import recovered
    from benchmarks.measure import GENOMES

    counts = recovered(
        Genome.open(GENOMES / "fly.toml"), "allele_phenotypic_data_fb_2017_05.tsv.gz"
    )
    assert counts["E", "essential"] >= 385 and counts["NE", "non-essential"] >= 6780
    assert counts["E", "non-essential"] == counts["NE", "essential"] == 0
