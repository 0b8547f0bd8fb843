"""How much a pair's job matters, from the lethal mutants of genes in other families.

A gene's own mutant would restate the label, and so would its paralogs'. So every gene, with a
known mutant or not, is scored by a model that saw none of its family.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from scipy import sparse

from genefate.features.evidence import Evidence, Measure, PairMeasures
from genefate.features.genes import GeneFeatures
from genefate.features.table import Feature
from genefate.genome.genome import Genome
from genefate.genome.sources.essential_genes import ESSENTIAL_GENES
from genefate.genome.sources.networks import NETWORKS
from genefate.learn.fitting import Fitter
from genefate.learn.learners.sample import Sample
from genefate.learn.recipe import load_recipe
from genefate.learn.task import FEWEST_PER_CLASS
from genefate.run.errors import InputError
from genefate.run.parallel import parallel_map
from genefate.studies.groups import related_genes
from genefate.studies.question import name_ranks

_PARTS = 5
# Shares of few partners are drawn towards a usual one, as if by this many more partners.
_PRIOR_PARTNERS, _USUAL_SHARE = 2, 0.2


def lethality(genome: Genome, evidence: Sequence[Evidence], jobs: int | None) -> Iterator[Evidence]:
    for source, lethal in genome.load(ESSENTIAL_GENES).items():
        feature = partial(Feature, category="lethality", source=source.name)
        groups = related_genes(genome, np.arange(len(genome.genes)), jobs)
        if (
            min(len(np.unique(groups[lethal == label])) for label in (0, 1))
            < _PARTS * FEWEST_PER_CLASS
        ):
            remedy = f"Give lethal and viable genes from {_PARTS * FEWEST_PER_CLASS} families each"
            raise InputError(
                "there are too few genes to learn lethality from", remedy, path=source.path
            )
        yield Measure(
            feature("predicted lethality"), _cross_fitted(genome, evidence, lethal, groups, jobs)
        )
        for network, links in genome.load(NETWORKS).items():
            genes, partners = links.nonzero()
            kept = (groups[genes] != groups[partners]) & np.isfinite(lethal[partners])
            known = sparse.csr_array(
                (np.ones(kept.sum()), (genes[kept], partners[kept])), shape=links.shape
            )
            topic = f"lethal {network.name} partners"
            yield Measure(feature(f"share of {topic}", topic=topic), _lethal_share(known, lethal))
            names = [
                f"{topic} in common",
                f"share of lethal ones among common {network.name} partners",
            ]
            features = [feature(name, topic=topic) for name in names]
            yield PairMeasures(features, partial(_common_partners, known, lethal))


def _cross_fitted(
    genome: Genome,
    evidence: Sequence[Evidence],
    lethal: np.ndarray,
    groups: np.ndarray,
    jobs: int | None,
) -> np.ndarray:
    # In the order of their names, so that the order of the genome's files plays no part.
    genes = np.argsort(name_ranks(genome))
    features = GeneFeatures(evidence)
    values, labels, groups = (
        features.values(genes[:, None]),
        lethal[genes].astype(float),
        groups[genes],
    )
    categories = np.array([feature.category for feature in features.features])
    parts = np.unique(groups, return_inverse=True)[1] % _PARTS
    recipe = load_recipe(None).changed({"learner": "kernel_ridge"})

    def score(part: int) -> np.ndarray:
        rows = np.isfinite(labels) & (parts != part)
        sample = Sample(values[rows], labels[rows], groups[rows], categories, False, part)
        return Fitter(sample).fit(recipe).scorer.score(values[parts == part])

    scores = np.empty(len(genes))
    for part, own in enumerate(
        parallel_map(score, range(_PARTS), jobs=jobs, step="Learning lethality")
    ):
        scores[genes[parts == part]] = own
    return scores


def _lethal_share(partners: sparse.csr_array, lethal: np.ndarray) -> np.ndarray:
    counts = partners.sum(axis=1)
    shares = (partners @ (lethal == 1) + _PRIOR_PARTNERS * _USUAL_SHARE) / (
        counts + _PRIOR_PARTNERS
    )
    return np.where(counts > 0, shares, np.nan)


def _common_partners(
    known: sparse.csr_array, lethal: np.ndarray, a: np.ndarray, b: np.ndarray
) -> np.ndarray:
    common, sizes = known[a].multiply(known[b]), np.diff(known.indptr)
    counts = np.where((sizes[a] > 0) & (sizes[b] > 0), common @ (lethal == 1), np.nan)
    return np.column_stack([counts, _lethal_share(common, lethal)])
