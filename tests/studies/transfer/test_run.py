import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from genefate.demo import files
from genefate.genome.genome import Genome
from genefate.learn.recipe import Recipe
from genefate.run.results import results_folder
from genefate.studies.redundancy.definitions import load_definition
from genefate.studies.redundancy.phenotypes import read_trios
from genefate.studies.redundancy.question import REDUNDANCY
from genefate.studies.study import prepare_study
from genefate.studies.transfer.relatives import opinions
from genefate.studies.transfer.run import run_from_source
from tests.studies.plants import write_plant


def test_pairs_are_scored_from_another_species(example, tmp_path):
    files.write_genome(tmp_path / "other", 5)
    studies = []
    for folder in (example, tmp_path / "other"):
        genome = Genome.open(folder / files.MANIFEST)
        labels = read_trios(genome, folder / files.PHENOTYPES).labels(genome, load_definition(None))
        studies.append(prepare_study(REDUNDANCY, genome, labels, 1))
    target, source = studies
    with results_folder(tmp_path / "out", command="redundancy", options={}) as draft:
        recipe = Recipe(learner="ridge")
        scores = run_from_source(draft, target.genome, source, recipe=recipe, seed=0, jobs=1)
    assert roc_auc_score(target.task.labels, scores.scores[target.rows]) > 0.7
    assert draft.predictions.columns[:3] == ["gene_a", "gene_b", "score"]


def test_orthologs_come_from_orthogroups(tmp_path):
    write_plant(tmp_path, "Alpha", 0, ["families"])
    (tmp_path / "groups.tsv").write_text(
        "Orthogroup\tAlpha\tBeta\nOG0000000\tAlpha0000x, Alpha0001x\tB1.1, B2.1, B3.1, B4.1\n"
        "OG0000001\tAlpha0002x\tB5.1\n"
    )
    with (tmp_path / "genome.toml").open("a") as file:
        file.write('\northogroups = "groups.tsv"')
    genome = Genome.open(tmp_path / "genome.toml")
    (opinion,) = opinions({"labels": {"B1": 1, "B2": 1, "B3": 0}, "domains": {}}, genome, None, 1)
    assert opinion.share[:3] == pytest.approx([2 / 3, 2 / 3, np.nan], nan_ok=True)
    assert opinion.certainty[:3].tolist() == [0.75, 0.75, 0]


def test_without_orthogroups_they_are_best_hits(write):
    random = np.random.default_rng(0)
    proteins = ["".join(random.choice(list("ACDEFGHIKLMNPQRSTVWY"), 250)) for _ in range(4)]
    write(
        "a.fa", f">first\n{proteins[1][20:]}\n>second\n{proteins[3]}\n>third\n{proteins[0][:230]}\n"
    )
    write(
        "b.fa", "".join(f">other{name}\n{p}\n" for name, p in zip("ABC", proteins[:3], strict=True))
    )
    target, source = (Genome.open(write(f"{n}.toml", f'proteins = "{n}.fa"')) for n in "ab")
    relatives = {"labels": {"otherA": 0, "otherB": 1, "otherC": 1}, "domains": {}}
    (opinion,) = opinions(relatives, target, source, 1)
    assert opinion.share == pytest.approx([1, np.nan, 0], nan_ok=True)
