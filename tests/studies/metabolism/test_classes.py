from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy import sparse

from genefate import InputError
from genefate.formats.pathway_tools import read_parents
from genefate.genome.genome import Genome
from genefate.studies.metabolism.class_features import BEST_MODULES, BestModules, ClassCorrelations
from genefate.studies.metabolism.classes import known_classes, pathway_kind
from genefate.studies.metabolism.question import known_enzymes

CLASSES = {
    "SECONDARY-METABOLITE-BIOSYNTHESIS": ["Biosynthesis"],
    "HORMONE-SYN": ["Biosynthesis"],
    "Lipid-Biosynthesis": ["Biosynthesis"],
    "AROMATIC-COMPOUNDS-BIOSYN": ["Biosynthesis"],
    "Terpenoids": ["SECONDARY-METABOLITE-BIOSYNTHESIS"],
    "GIBBERELLIN": ["Terpenoids", "HORMONE-SYN"],
    "MENTHOL": ["Terpenoids"],
    "FLAVONOID": ["SECONDARY-METABOLITE-BIOSYNTHESIS", "AROMATIC-COMPOUNDS-BIOSYN"],
    "STEROL": ["Terpenoids", "Lipid-Biosynthesis"],
    "PALMITATE": ["Lipid-Biosynthesis"],
}
RECORDS = b"# a licence\n" + b"".join(
    f"UNIQUE-ID - {name}\n".encode()
    + "".join(f"TYPES - {parent}\n" for parent in parents).encode()
    + b"COMMENT - caf\xe9\n/TYPES - Terpenoids\n//\n"
    for name, parents in CLASSES.items()
)


def test_genes_take_their_pathways_classes_by_the_papers_rule(write):
    write("classes.dat", RECORDS)
    memberships = {
        "hormone": ["GIBBERELLIN"],
        "special": ["MENTHOL", "FLAVONOID", "UNHEARD-OF"],
        "both": ["MENTHOL", "PALMITATE"],
        "sterol": ["STEROL"],
        "plain": ["PALMITATE", "GIBBERELLIN"],
        "unplaced": ["UNHEARD-OF"],
    }
    rows = [f"{gene}\t{one}\n" for gene, own in memberships.items() for one in own]
    write("pathways.tsv", "gene\tpathway\n" + "".join(rows))
    write("ec.tsv", "gene\tEC\nlone\t2.4.1.-\nother\tNA\n")
    manifest = 'genes = ["pathways.tsv", "ec.tsv"]\npathways = "pathways.tsv"\nenzymes = "ec.tsv"\n'
    genome = Genome.open(write("genome.toml", manifest + 'pathway_classes = "classes.dat"'))
    kinds = {genome.genes[at]: kind for at, kind in known_classes(genome, None).by_gene().items()}
    assert kinds == {
        "hormone": "general",
        "special": "specialised",
        "both": "dual",
        "sterol": "dual",
        "plain": "general",
    }
    assert set(np.array(genome.genes)[known_enzymes(genome)]) == {*memberships, "lone"}


def test_pathways_without_their_classes_hierarchy_are_refused(write):
    records = "UNIQUE-ID - {}\nTYPES - {}\n//\n"
    kinds = {"A": "Terpenoids", "B": "SECONDARY-METABOLITE-BIOSYNTHESIS"}
    write("pathways.dat", "".join(records.format(*row) for row in kinds.items()))
    write("pathways.tsv", "gene\tpathway\none\tA\ntwo\tB\n")
    manifest = 'genes = "pathways.tsv"\npathways = "pathways.tsv"\npathway_classes = "pathways.dat"'
    with pytest.raises(InputError, match=r"TERPENOIDS belong\. Add classes\.dat"):
        known_classes(Genome.open(write("genome.toml", manifest)), None)


def test_a_truncated_class_file_is_refused(write):
    with pytest.raises(InputError, match="record of PALMITATE does not end"):
        read_parents(write("classes.dat", RECORDS[:-3]))


def test_real_pathways_agree_with_the_benchmarks_labels(shared):
    genome = Genome.open(Path(__file__).parents[3] / "benchmarks/genomes/tomato.toml")
    kinds = {
        genome.genes[at].upper(): kind for at, kind in known_classes(genome, None).by_gene().items()
    }
    task = pl.read_csv(shared / "benchmarks/tasks/metabolism_tomato.tsv", separator="\t")
    found = task.with_columns(kind=pl.col("gene").str.to_uppercase().replace_strict(kinds))
    assert set(found.filter(label=0)["kind"]) == {"general"}
    # The benchmark has no rule for hormones, nor dual pathways.
    assert (found.filter(label=1)["kind"] == "specialised").mean() > 0.7
    folder = shared / "data/ontologies"
    parents = read_parents(folder / "classes.dat.gz") | read_parents(folder / "pathways.dat.gz")
    assert pathway_kind("PWY-6475", parents) == "specialised"  # lycopene


def test_class_correlations_match_brute_force_and_skip_a_genes_dual_family():
    values = np.random.default_rng(0).normal(size=(40, 7))
    values[[0, 11]] = np.nan
    family, dual = np.arange(40) // 2, np.array([3, 4, 5, 6])
    rows, known, labels = np.arange(3), np.arange(10, 40), np.arange(30) % 2
    part = ClassCorrelations("set", values, dual, family)
    found = dict(
        zip((f.name for f in part.features), part.values(rows, known, labels).T, strict=True)
    )
    correlations = np.corrcoef(values)
    members = {"specialised": known[labels == 1], "general": known[labels == 0], "dual": dual[1:]}
    for kind, own in members.items():
        for name, figure in (("median", np.nanmedian), ("highest", np.nanmax)):
            column = found[f"{name} Pearson correlation with {kind} genes in set"]
            assert np.isnan(column[0])
            assert column[2] == pytest.approx(figure(correlations[2, own]), abs=1e-5)


def test_only_the_best_modules_of_the_known_rows_count():
    # Each module has two known genes and one more. In the first 200, the two are of one class.
    count = BEST_MODULES + 50
    matrix = sparse.csr_array(np.vstack([np.eye(count)] * 3))
    first = np.arange(count) < 40
    labels = np.r_[first | (np.arange(count) >= BEST_MODULES), first].astype(float)
    labels[40:100] = labels[count + 40 : count + 100] = 1
    values = BestModules("m", matrix).values(
        2 * count + np.arange(count), np.arange(2 * count), labels
    )
    assert (values[:100, 0] > 0).all()
    assert (values[100:BEST_MODULES, 1] > 0).all()
    assert not values[BEST_MODULES:].any()
