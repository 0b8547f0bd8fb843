"""The evidence that carries between species. A feature's category is the kind of file it needs."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from genefate.features.domains import likely_domains
from genefate.features.evidence import Evidence, Measure, PairMeasures, Sets
from genefate.features.evolution import known_paralogs, paralogy
from genefate.features.expression import ALL_SETS, expression, percentiles
from genefate.features.localisation import sequence_signals
from genefate.features.neighbours import neighbourhood
from genefate.features.network_position import centralities
from genefate.features.protein import protein_properties
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.sources.networks import NETWORKS
from genefate.studies.starters.references import SURE_SCORE, relatedness
from genefate.studies.starters.sketch import LONGEST

PROTEINS, DOMAINS, ANNOTATION, EXPRESSION, NETWORK, GO = (
    "proteins", "domains", "annotation", "expression", "networks", "GO",
)  # fmt: skip

_CONSERVATION = "conservation in distant species"
_PER_RESIDUE = "conservation for its length"
_SELF_SCORE, _CLOSE_SIMILARITY = 5, 0.3
_LEVELS = [
    f"{name} in {ALL_SETS}" for name in ("median level", "highest level", "breadth", "variation")
]
_STANDING = [
    f"{name} ({gene} gene)"
    for name in ("closer paralogs", "other paralogs about as close")
    for gene in ("lower", "higher")
]


def essentiality_evidence(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    conserved = list(_conservation(genome, jobs))
    own = [
        *paralogy(genome, jobs),
        *protein_properties(genome, jobs),
        *sequence_signals(genome, jobs),
    ]
    own += _backups(
        genome, next(one for one in conserved if one.feature.name == _PER_RESIDUE), jobs
    )
    yield from _of_kind(
        PROTEINS, [item for item in [*conserved, *own] if isinstance(item, Measure)]
    )
    yield from _of_kind(EXPRESSION, expression(genome, jobs), _LEVELS)
    if links := list(genome.load(NETWORKS).values()):
        joined = sum(links[1:], links[0]).sign()
        degrees, central = np.diff(joined.indptr), centralities(joined)
        conservation = np.nan_to_num(percentiles(conserved[0].values) - 50)
        measures = {
            "number of partners": degrees,
            **{
                name: np.where(degrees, central[name], np.nan)
                for name in ("core number", "clustering")
            },
            "conservation of its partners": 50 + joined @ conservation / (degrees + 2),
        }
        for name, values in measures.items():
            yield Measure(Feature(name, NETWORK, topic=NETWORK), values)


def redundancy_evidence(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    likeness = ["sequence similarity", "sequence identity", "reciprocal best match", *_STANDING]
    others = ["lead over a third copy", "closeness of a third copy", "protein length"]
    others += ["similarity to the closest paralog", _CONSERVATION]
    own = [*paralogy(genome, jobs), *protein_properties(genome, jobs), *_conservation(genome, jobs)]
    yield from _of_kind(PROTEINS, own, [*likeness, *others])
    if genome.positions is not None:
        yield from _of_kind(ANNOTATION, own, ["whole-genome duplicates"])
    wanted = [_LEVELS[0], f"expression correlation in {ALL_SETS}"]
    yield from _of_kind(EXPRESSION, expression(genome, jobs), wanted)
    if links := list(genome.load(NETWORKS).values()):
        joined = sum(links[1:], links[0]).sign()
        yield Measure(Feature("number of partners", NETWORK), np.diff(joined.indptr))
        yield Sets(Feature("partners", NETWORK), joined)
        yield PairMeasures([Feature("linked", NETWORK)], lambda a, b: joined[a, b][:, None])


def metabolism_evidence(genome: Genome, jobs: int | None) -> Iterator[Evidence]:
    domains = likely_domains(genome, jobs)
    assert domains is not None
    sizes = np.where(domains.sizes, domains.sizes, np.nan)
    commonness = np.exp(domains.matrix @ np.log(domains.matrix.sum(axis=0)) / sizes)
    yield Measure(Feature("genes that share its domains", DOMAINS), commonness)
    yield from _of_kind(
        ANNOTATION, neighbourhood(genome, jobs), ["gene length", "neighbours that share a domain"]
    )


def _of_kind(
    kind: str, evidence: Iterable[Evidence], names: Collection[str] | None = None
) -> Iterator[Evidence]:
    """The measures of these names, or all."""
    for item in evidence:
        if isinstance(item, Measure) and (names is None or item.feature.name in names):
            yield replace(item, feature=replace(item.feature, category=kind))
        elif isinstance(item, PairMeasures):
            columns = [at for at, one in enumerate(item.features) if one.name in (names or ())]
            if columns:
                yield _some_columns(item, columns, kind)


def _some_columns(item: PairMeasures, columns: list[int], kind: str) -> PairMeasures:
    features = [replace(item.features[at], category=kind) for at in columns]
    return PairMeasures(features, lambda a, b: item.values(a, b)[:, columns])


def _backups(genome: Genome, per_residue: Measure, jobs: int | None) -> Iterator[Measure]:
    """A conserved gene matters most where no copy in its own genome is closer than its ortholog."""
    paralogs = known_paralogs(genome, jobs)
    assert paralogs is not None
    genes = paralogs.pairs.select("a", "b").to_numpy().ravel()
    similarity = np.nan_to_num(paralogs.pairs["similarity"].to_numpy()).repeat(2)
    closest = np.zeros(len(genome.genes))
    np.maximum.at(closest, genes, similarity)
    close = np.bincount(genes[similarity > _CLOSE_SIMILARITY], minlength=len(closest))
    yield Measure(Feature("close paralogs"), close + 0 * per_residue.values)
    lead = per_residue.values / _SELF_SCORE - closest
    yield Measure(Feature("lead of its orthologs over its closest paralog"), lead)


def _conservation(genome: Genome, jobs: int | None) -> Iterator[Measure]:
    """In the two more distant sketches, so that it means the same for a yeast, fly or plant."""
    score, count = pl.col("score"), len(genome.genes)
    best, mutual, copies = np.zeros((3, 2, count))
    for at, other in enumerate(list(relatedness(genome, jobs).values())[:2]):
        hits = other.hits.filter(score >= SURE_SCORE)
        genes = (
            hits.with_columns(is_first=score == score.max().over("entry"))
            .group_by("gene")
            .agg(
                best=score.max(),
                mutual=(pl.col("is_first") & (score >= 0.9 * score.max())).any(),
                copies=(score >= 0.6 * score.max()).sum(),
            )
        )
        for table, name in ((best, "best"), (mutual, "mutual"), (copies, "copies")):
            table[at, genes["gene"].to_numpy()] = genes[name].to_numpy()
    lengths = np.array([min(len(protein), LONGEST) or np.nan for protein in genome.proteins])
    found = (best > 0).sum(axis=0)
    measures = {
        _CONSERVATION: best.mean(axis=0),
        "weaker of its hits in distant species": best.min(axis=0),
        "stronger of its hits in distant species": best.max(axis=0),
        _PER_RESIDUE: best.mean(axis=0) / lengths,
        "distant species with its ortholog": mutual.sum(axis=0),
    }
    for name, values in measures.items():
        yield Measure(Feature(name, topic=_CONSERVATION), values + 0 * lengths)
    yield Measure(
        Feature("copies in distant species"), copies.sum(axis=0) / np.where(found, found, np.nan)
    )
