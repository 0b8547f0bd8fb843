"""Preparing the study of metabolism, and making its features again for a saved model."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import sparse

from genefate.features.domains import duplicate_links
from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN
from genefate.learn.model import Model
from genefate.run.errors import some
from genefate.studies.metabolism.class_features import class_features
from genefate.studies.metabolism.classes import Known
from genefate.studies.metabolism.question import enzyme_candidates, scoring_also
from genefate.studies.question import Candidates
from genefate.studies.study import Study, prepare_study

# Between species, an enzyme's domains and orthologs tell its class better than its measurements.
KINSHIP = 0.7

_PARTS = 10


def plain_study(
    genome: Genome, known: Known, jobs: int | None, also: np.ndarray | None = None
) -> Study:
    """Without features made from labels. `also` are further genes to score."""
    genes = np.r_[known.labels.genes[:, 0], known.dual, [] if also is None else also].astype(int)
    labels = known.labels
    if labels.groups is None and not any(genome.proteins) and (links := duplicate_links(genome)):
        # Without proteins to compare, only these tables tell of close paralogs in two families.
        groups = sparse.csgraph.connected_components(sum(links), directed=False)[1]
        labels = replace(labels, groups=groups[labels.genes[:, 0]])
    return prepare_study(scoring_also(genes), genome, labels, jobs)


def with_class_features(study: Study, dual: np.ndarray, jobs: int | None) -> Study:
    genome, candidates = study.genome, study.candidates
    derived = class_features(
        genome, candidates.genes[:, 0], candidates.rows_of(dual[:, None]), jobs
    )
    if not derived.features:
        return study
    names = np.array(genome.genes)
    return study.with_derived(
        derived,
        known=dict(zip(study.task.features.ids, study.labels.values.tolist(), strict=True)),
        dual=sorted(names[dual].tolist()),
    )


def restore(
    model: Model, genome: Genome, jobs: int | None
) -> tuple[Candidates, Callable[[np.ndarray], np.ndarray]]:
    """The candidates, and their features from the labels that the model records."""
    provenance = model.provenance
    known, dual = (genome.ids.resolve(provenance[key]) for key in ("known", "dual"))
    if (is_found := known != UNKNOWN).mean() < 0.9:
        raise genome.manifest.error(
            f"the model compares genes with the labelled ones of {provenance['genome']}, and "
            f"{(~is_found).sum():,} of those {len(known):,} are not in this genome",
            "For another species, run genefate metabolism with --from",
        )
    candidates = enzyme_candidates(genome, jobs, np.setdiff1d(np.r_[known, dual], [UNKNOWN]))
    dual_rows = candidates.rows_of(dual[dual != UNKNOWN, None])
    derived = class_features(genome, candidates.genes[:, 0], dual_rows, jobs)
    places = {feature.name: at for at, feature in enumerate(derived.features)}
    wanted = model.names[-provenance["derived_features"] :]
    if lacking := [name for name in wanted if name not in places]:
        problem = f"the model needs features that these files do not give: {some(lacking, 3)}"
        raise genome.manifest.error(
            problem, "Add the sources that it was trained on, under the same names"
        )
    known_rows = candidates.rows_of(known[is_found, None])
    labels = np.array(list(provenance["known"].values()), float)[is_found]

    def values(rows: np.ndarray) -> np.ndarray:
        table = derived.values(rows, known_rows, labels)
        # A labelled gene must not be compared with itself.
        parts = np.where(np.isin(rows, known_rows), rows % _PARTS, -1)
        for part in np.unique(parts[parts >= 0]):
            others = known_rows % _PARTS != part
            table[parts == part] = derived.values(
                rows[parts == part], known_rows[others], labels[others]
            )
        return table[:, [places[name] for name in wanted]]

    return candidates, values
