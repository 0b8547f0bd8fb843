import numpy as np
import polars as pl
import pytest

import genefate
from genefate import InputError
from genefate.demo.genome import chance_of_redundancy, simulate_genes
from genefate.features.evidence import Measure
from genefate.features.genes import COMMON_EVIDENCE, gather
from genefate.genome.genome import Genome
from genefate.genome.sources.expression import EXPRESSION
from genefate.learn.recipe import load_recipe
from genefate.studies.labels import read_labels
from genefate.studies.redundancy import chen, partners
from genefate.studies.redundancy.cusack import separation_scores, with_combinations
from genefate.studies.redundancy.definitions import load_definition
from genefate.studies.redundancy.fitness import estimate_interaction, interactions
from genefate.studies.redundancy.higher_order import higher_order_pairs
from genefate.studies.redundancy.lethality import lethality
from genefate.studies.redundancy.question import REDUNDANCY
from genefate.studies.redundancy.trends import corrected_share

QUICK = 'learner = "ridge"\nrepeats = 1\nbootstraps = 50\n'


@pytest.fixture(scope="module")
def genome(example):
    return Genome.open(example / "genome.toml")


def plants(pairs, seed=0, count=12):
    """Rows of set, genes, block, genotype and seeds, for pairs with a planted interaction."""
    random, rows = np.random.default_rng(seed), []
    for number, (a, b, interaction) in enumerate(pairs):
        for block, wild in enumerate([100, 300]):
            fitness = {"WT": 1, "MA": 0.9, "MB": 0.8, "DM": 0.72 + interaction}
            for genotype, relative in fitness.items():
                seeds = wild * relative * random.normal(1, 0.05, count)
                rows += [(number, a, b, block, genotype, value) for value in seeds]
    return pl.DataFrame(
        rows, ["set", "gene_a", "gene_b", "flat", "genotype", "seeds"], orient="row"
    )


def test_interactions_recover_what_was_planted_with_honest_intervals(genome, tmp_path):
    planted = [(f"DEM{2 * n + 1}", f"DEM{2 * n + 2}", -0.4 * (n % 2)) for n in range(80)]
    plants(planted).write_csv(tmp_path / "plants.csv")
    found = interactions(genome, tmp_path / "plants.csv", None, "seeds")
    truth = np.array([pair[2] for pair in planted])
    np.testing.assert_allclose(found["interaction"], truth, atol=0.07)
    assert 0.85 <= pl.Series(truth).is_between(found["low"], found["high"]).mean() < 1
    assert (found["q"].to_numpy()[truth < 0] < 0.05).all()


@pytest.mark.parametrize("replicates", [2, 4, 30])
def test_few_replicates_do_not_make_interactions_look_sure(replicates):
    means = np.array([100, 90, 80, 72])[:, None]
    draws = means * np.random.default_rng(0).normal(1, 0.15, (600, 4, replicates))
    assert (
        0.01 < np.mean([estimate_interaction([list(block)])[3] < 0.05 for block in draws]) < 0.075
    )


def test_sets_give_the_genes_and_contradictory_rows_stay_out(genome, write, tmp_path):
    rows = plants([("DEM1", "DEM2", -0.3)])
    rows.write_csv(tmp_path / "own.csv")
    mutant = {"MA": ["MA", "DM"], "MB": ["MB", "DM"]}
    rows = rows.drop("gene_a", "gene_b").with_columns(
        pl.when(pl.col("genotype").is_in(kinds))
        .then(pl.lit("MUT"))
        .otherwise(pl.lit("WT"))
        .alias(name)
        for name, kinds in mutant.items()
    )
    pl.concat([rows, rows.head(3).with_columns(genotype=pl.lit("DM"))]).write_csv(
        tmp_path / "by_set.csv"
    )
    sets = write("sets.csv", "Set,MA,MB\n000,dem1,dem2\n")
    expected = interactions(genome, tmp_path / "own.csv", None, "seeds")
    assert interactions(genome, tmp_path / "by_set.csv", sets, "seeds").equals(expected)
    with pytest.raises(InputError, match="--trait"):
        interactions(genome, tmp_path / "own.csv", None, "fitness")


def test_fitness_alone_gives_labels_and_degrees(example, example_redundancy, write, tmp_path):
    genes = {gene.name: gene for gene in simulate_genes(0)}
    pairs = (
        example_redundancy.predictions.select("gene_a", "gene_b")
        .sample(fraction=1, shuffle=True, seed=0)
        .rows()
    )
    truth = [chance_of_redundancy(genes[a], genes[b]) for a, b in pairs]
    plants(
        [(*pair, -0.4 * own) for pair, own in zip(pairs[:120], truth, strict=False)], count=4
    ).write_csv(tmp_path / "plants.csv")
    results = genefate.predict_redundancy(
        example / "genome.toml",
        fitness=tmp_path / "plants.csv",
        trait="seeds",
        recipe=write("quick.toml", QUICK),
        output=tmp_path / "out",
    )
    degrees = {(a, b): degree for a, b, degree in results.table("degrees").rows()}
    assert np.corrcoef([degrees[pair] for pair in pairs[120:]], truth[120:])[0, 1] > 0.6
    assert "degree" in genefate.query(pairs[0][0], results).tables["Paralogs"].columns


@pytest.mark.parametrize(
    ("known", "triple", "expected"),
    [
        ({"a": 0, "b": 0, "ab": 0}, 4, {"ac": 1, "bc": 1}),
        ({"a": 3}, 3, {"ab": 0, "ac": 0}),
        ({"ab": 3}, 3, {}),
        ({}, 4, {}),
    ],
)
def test_the_rule_for_higher_order_mutants(known, triple, expected):
    def genes(letters):
        return tuple(map("abc".index, letters))

    lower = {frozenset(genes(name)): severity for name, severity in known.items()}
    pairs = higher_order_pairs(lower, {frozenset(genes("abc")): triple}, load_definition(None))
    assert pairs == {genes(name): label for name, label in expected.items()}


def test_a_single_mutant_and_its_closest_paralog_are_not_redundant(genome_of, write):
    hits = "G001\tG002\t1e-50\nG001\tG003\t1e-90\nG004\tG005\t1e-40\nG005\tG006\t1e-80\n"
    hits += "G007\tG008\t1e-80\n"
    genome = genome_of('hits = "h.tsv"', h_tsv=hits)
    labels = read_labels(
        genome, REDUNDANCY, write("l.tsv", "gene_a\tgene_b\tlabel\nG005\tG006\t1\n")
    )
    tested, singles = (
        genome.ids.resolve(["G008", "G007"])[None],
        write("s.txt", "G001\nG004\nG007\n"),
    )
    labels = chen.with_closest_paralogs(genome, labels, tested, singles, 1)
    assert REDUNDANCY.ids(genome, labels.genes).with_columns(label=labels.values).rows() == [
        ("G001", "G003", 0),
        ("G005", "G006", 1),
    ]


def test_a_context_keeps_its_sets_or_samples(genome):
    def samples(context):
        return [data.samples for data in chen.in_context(genome, context).load(EXPRESSION).values()]

    assert samples("Seed") == [["seed", "seedling"]]
    assert [len(names) for names in samples("stress")] == [6]
    with pytest.raises(InputError, match="tissues, stresses"):
        samples("nodule")


def test_a_familys_own_mutants_never_reach_its_lethality(example, tmp_path):
    families = pl.read_csv(example / "families.tsv", separator="\t")
    largest = families.filter(family=pl.col("family").mode().min())["gene"]
    known = families.select("gene", label=pl.col("gene").hash(0) % 2)
    paths = {
        name: (example / name).as_posix()
        for name in ("families.tsv", "interactions.tsv", "proteins.fa", "hits.tsv")
    }

    def measures(labels):
        labels.write_csv(tmp_path / "lethal.csv")
        roles = zip(["families", "networks", "proteins", "hits"], paths.values(), strict=True)
        (tmp_path / "g.toml").write_text(
            "".join(f'{role} = "{path}"\n' for role, path in roles)
            + 'essential_genes = "lethal.csv"'
        )
        genome = Genome.open(tmp_path / "g.toml")
        found = lethality(genome, gather(genome, COMMON_EVIDENCE, 1), 1)
        return genome.ids.resolve(largest), np.array(
            [item.values for item in found if isinstance(item, Measure)]
        )

    members, before = measures(known)
    is_member = pl.col("gene").is_in(largest.implode())
    _, after = measures(known.with_columns(label=pl.when(is_member).then(1).otherwise("label")))
    np.testing.assert_array_equal(before[:, members], after[:, members])
    assert not np.array_equal(before, after, equal_nan=True)


def test_partner_ranks_learn_what_the_closest_sequence_misses():
    random = np.random.default_rng(0)
    values = random.normal(size=(600, 4, 2)) * [0.3, 1]
    is_partner = np.eye(4, dtype=bool)[
        (values @ [4, 2] + random.gumbel(size=(600, 4))).argmax(axis=1)
    ]
    choices = partners.Choices(
        np.repeat(np.arange(600), 4), values.reshape(-1, 2), is_partner.ravel()
    )
    accuracy = partners.heldout_accuracy(choices, np.arange(600) // 2, seed=0)
    assert accuracy["closest_sequence"] == pytest.approx(
        is_partner[np.arange(600), values[..., 0].argmax(axis=1)].mean()
    )
    assert accuracy["difference_interval"][0] > 0.1


def test_the_corrected_share_undoes_the_models_errors():
    random = np.random.default_rng(0)
    labels, truth = np.arange(4000) % 2, random.random(20_000) < 0.1
    heldout, calls = (
        random.random(len(rows)) < np.where(rows, 0.8, 0.3) for rows in (labels, truth)
    )
    share = corrected_share(calls, labels, heldout, np.arange(4000) // 4, seed=0)
    assert share["called"] > 0.33
    assert 0.03 < share["interval"][0] < 0.1 < share["interval"][1] < 0.18
    assert corrected_share(calls & truth, labels, heldout, np.arange(4000), seed=0) is None
    assert corrected_share(calls, labels, ~heldout, np.arange(4000), seed=0) is None


def test_trends_count_the_calls(example_redundancy):
    called = example_redundancy.predictions.filter(call=1)
    counts = pl.concat([called["gene_a"], called["gene_b"].alias("gene_a")]).unique_counts()
    table = example_redundancy.table("analyses/partners_per_gene")
    assert table["genes"][1:4].to_list() == [(counts == n).sum() for n in (1, 2, 3)]
    modes = example_redundancy.table("analyses/score_trends").filter(by="duplication mode")
    assert modes["pairs"].sum() == example_redundancy.predictions["call"].count()


def test_separation_runs_from_the_negatives_to_the_positives():
    rows = [np.array([[0.0, 0, 0, 1]]), np.array([[0.0, 1, 2, 5]]), np.array([[2.0, 2, 2, 1]])]
    np.testing.assert_array_equal(separation_scores(*rows), [0, 0.5, 1, np.nan])


def test_cusacks_recipe_compares_24_combinations():
    recipe = with_combinations(load_recipe("cusack2021"))
    assert (
        len({(one.selector, one.sizes, one.transforms) for one in [recipe, *recipe.variants]}) == 24
    )


@pytest.mark.parametrize("name", ["cusack2021", "chen2010"])
def test_a_papers_recipe_adds_its_analyses_and_its_model_applies(example, write, tmp_path, name):
    recipe = write(f"{name}.toml", QUICK + 'compare = ["naive_bayes"]\n')
    manifest = example / "genome.toml"
    results = genefate.predict_redundancy(
        manifest, phenotypes=example / "mutants.tsv", recipe=recipe, output=tmp_path / "out"
    )
    features = results.table("importance")["feature"]
    if name == "cusack2021":
        assert features.str.starts_with("same cluster").any()
        assert results.table("analyses/definitions").filter(trained_on="RD5")["RD9"].item() > 0.65
    else:
        assert features.str.contains("sequence|hit|correlation|relative difference|domains").all()
    again = genefate.predict(results.folder / "model.genefate", manifest, output=tmp_path / "again")
    assert again.predictions.height == results.predictions.height


def test_a_definition_with_too_few_pairs_is_refused_with_its_count(example, tmp_path):
    with pytest.raises(
        InputError,
        match=r"\d+ labelled rows are of one class.*\d+ in neither class by the definition RD8",
    ):
        genefate.predict_redundancy(
            example / "genome.toml",
            phenotypes=example / "mutants.tsv",
            definition="RD8",
            output=tmp_path / "out",
        )


def test_query_takes_a_file_of_genes(example_redundancy, write, command):
    run = command(
        "query",
        write("genes.txt", "Gene\ndem1\n\nSIM1G00020\nnonsense\n"),
        example_redundancy.folder,
    )
    assert [
        name in run.stdout for name in ("(DEM1)", "(DEM2)", "nonsense is not", "Gene is not")
    ] == [True] * 3 + [False]
