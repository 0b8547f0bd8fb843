"""What a gene's relatives in the source species say: genes with its domains, and its orthologs."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from genefate.features.domains import likely_domains
from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN, GeneIds
from genefate.genome.memberships import indicator
from genefate.genome.sources.go import GO
from genefate.genome.sources.orthogroups import ORTHOGROUPS
from genefate.run.cache import Arrays, cached
from genefate.studies.study import Study

# A gene has several times more GO terms than domains.
_GO_WEIGHT = 0.5
_ORTHOLOG_EVALUE = 1e-30


@dataclass(frozen=True)
class Opinion:
    """For each gene, the share of its relatives that are positive, and how sure that is, to 1."""

    name: str
    share: np.ndarray
    certainty: np.ndarray


def describe_relatives(source: Study, jobs: int | None) -> dict[str, Any]:
    """As JSON: each labelled gene's label, and each domain's mean score and number of genes."""
    genome, genes = source.genome, source.labels.genes[:, 0]
    labels = dict(zip((genome.genes[g] for g in genes), source.labels.values.tolist(), strict=True))
    if (domains := likely_domains(genome, jobs)) is None:
        return {"labels": labels, "domains": {}}
    terms = [
        _GO_WEIGHT * members.matrix
        for aspects in genome.load(GO).values()
        for aspect, members in aspects.items()
        if aspect != "process"
    ]
    # Unlabelled genes count as weak negatives, so a domain that no known positive has scores low.
    answers = np.zeros(len(genome.genes))
    weights = np.full(len(answers), min(0.5, len(genes) / max(len(answers) - len(genes), 1)))
    answers[genes], weights[genes] = source.labels.values, 1
    annotations = sparse.hstack([domains.matrix, *terms], format="csr", dtype=np.float64)
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        solver = LogisticRegression(max_iter=200).fit(annotations, answers, sample_weight=weights)
    scores, sizes = solver.predict_proba(annotations)[:, 1], domains.matrix.sum(axis=0)
    means = (domains.matrix.T @ (weights * scores)) / (domains.matrix.T @ weights)
    table = zip(domains.terms, means.round(4).tolist(), sizes.astype(int).tolist(), strict=True)
    return {"labels": labels, "domains": {term: [mean, size] for term, mean, size in table}}


def opinions(
    relatives: dict[str, Any], genome: Genome, source: Genome | None, jobs: int | None
) -> list[Opinion]:
    """The more distant relatives first. With the `source`'s files, a search can find orthologs."""
    found = []
    if relatives["domains"] and (domains := likely_domains(genome, jobs)) is not None:
        means, sizes = np.array([relatives["domains"].get(t, [0, 0]) for t in domains.terms]).T
        certainties = sizes / (sizes + 1)
        total = domains.matrix @ certainties
        share = domains.matrix @ (means * certainties) / np.where(total, total, np.nan)
        found.append(Opinion("score of its domains", share, 1.0 * (total > 0)))
    names, labels = list(relatives["labels"]), np.array(list(relatives["labels"].values()))
    orthologs = _listed_orthologs(genome, names)
    if not orthologs.nnz and source is not None and any(genome.proteins) and any(source.proteins):
        orthologs = _best_hits(genome, [source.proteins[source.ids.find(n)] for n in names], jobs)
    counts = orthologs.sum(axis=1)
    share = orthologs @ labels / np.where(counts, counts, np.nan)
    found.append(Opinion("mean label of its orthologs", share, counts / (counts + 1)))
    return [opinion for opinion in found if opinion.certainty.any()]


def _listed_orthologs(genome: Genome, names: list[str]) -> sparse.csr_array:
    """Genes by `names`, from the genome's orthogroups."""
    shape = (len(genome.genes), len(names))
    if (groups := genome.load_one(ORTHOGROUPS)) is None:
        return sparse.csr_array(shape)
    others = groups.others.with_columns(other=GeneIds(names).resolve(groups.others["name"]))
    pairs = others.filter(pl.col("other") != UNKNOWN).join(groups.own, on="group")
    return indicator(pairs["gene"].to_numpy(), pairs["other"].to_numpy(), shape)


def _best_hits(genome: Genome, proteins: list[str], jobs: int | None) -> sparse.csr_array:
    def search() -> Arrays:
        from genefate.homology.search import search_between

        hits = search_between(genome.proteins, proteins, _ORTHOLOG_EVALUE, best=3, jobs=jobs)
        best = hits.filter(pl.col("evalue") == pl.col("evalue").min().over("a"))
        return {side: best[side].to_numpy() for side in "ab"}

    hits = cached("labelled-hits", [genome.proteins, proteins], search)
    return indicator(hits["a"], hits["b"], (len(genome.genes), len(proteins)))
