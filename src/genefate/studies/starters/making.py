"""Training a starter model, and measuring each twin on the other species for its card."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

import numpy as np

from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN
from genefate.homology.domains import gene_domains
from genefate.studies.groups import fold_groups
from genefate.studies.labels import Labels
from genefate.studies.metabolism.question import METABOLISM, known_enzymes
from genefate.studies.starters.accuracy import accuracy
from genefate.studies.starters.references import relatedness
from genefate.studies.starters.shipped import write_shipped
from genefate.studies.starters.subjects import Design, Subject
from genefate.studies.starters.twins import Twin, judge, train_twin

_ENZYME_SHARE, _FEWEST_ENZYMES = 0.25, 2


@dataclass(frozen=True)
class Teacher:
    """A training species. `credit` says whose its `labels` are; the other twin meets `test`."""

    genome: Genome
    labels: Labels
    credit: str
    test: Labels
    model_labelled: bool = False


def write_starter(
    design: Design, teachers: Sequence[Teacher], credit: str, jobs: int | None
) -> None:
    marks = [
        _enzyme_domains(one.genome, jobs) if design.question is METABOLISM else []
        for one in teachers
    ]
    subjects = [
        design.describe(one.genome, own, np.r_[one.labels.genes, one.test.genes][:, 0], jobs)
        for one, own in zip(teachers, marks, strict=True)
    ]
    twins = [
        train_twin(design, subject, *_rows(subject, one.labels)[:2], jobs)
        for one, subject in zip(teachers, subjects, strict=True)
    ]
    # Each twin meets the other species with the rows that it would choose there itself.
    tests = [
        test
        for twin, own, other in zip(twins, marks, teachers[::-1], strict=True)
        for subject in [design.describe(other.genome, own, other.test.genes[:, 0], jobs)]
        for test in _tests(design, twin, subject, other, jobs)
    ]
    species = [
        {
            "species": one.genome.name,
            "rows": len(rows),
            "positives": int(labels.sum()),
            "labels": one.credit,
            "model_labelled": one.model_labelled,
        }
        for one, subject in zip(teachers, subjects, strict=True)
        for rows, labels, _ in [_rows(subject, one.labels)]
    ]
    content = {
        "card": {"training": species, "credit": credit, "tests": tests},
        "enzyme_domains": {twin.species: own for twin, own in zip(twins, marks, strict=True)},
        "twins": [asdict(twin) for twin in twins],
    }
    write_shipped(design.question.command, content)


def _rows(subject: Subject, labels: Labels) -> tuple[np.ndarray, np.ndarray, Labels]:
    labels = labels.take(subject.candidates.rows_of(labels.genes) != UNKNOWN)
    return subject.candidates.rows_of(labels.genes), labels.values, labels


def _tests(
    design: Design, twin: Twin, subject: Subject, other: Teacher, jobs: int | None
) -> list[dict[str, Any]]:
    """For every choice among the optional kinds of evidence."""
    rows, values, labels = _rows(subject, other.test)
    groups = fold_groups(other.genome, labels, jobs)
    needed, *optional = design.kinds
    close = None
    if needed == "proteins":
        close = round(relatedness(other.genome, jobs)[twin.species].close, 4)
    tests = []
    for size in range(len(optional) + 1):
        for chosen in combinations(optional, size):
            verdict = judge(design, subject, [twin], [needed, *chosen], jobs)
            calls = verdict.merit[rows] >= verdict.threshold
            tests.append(
                {
                    "trained_on": twin.species,
                    "tested_on": other.genome.name,
                    "evidence": [needed, *chosen],
                    "close_proteins": close,
                    **accuracy(values, verdict.scores[rows], calls, groups, seed=0),
                }
            )
    return tests


def _enzyme_domains(genome: Genome, jobs: int | None) -> list[str]:
    domains = gene_domains(genome, jobs)
    assert domains is not None
    counts = domains.matrix.T @ known_enzymes(genome).astype(np.float32)
    least = np.maximum(_ENZYME_SHARE * domains.matrix.sum(axis=0), _FEWEST_ENZYMES)
    return np.array(domains.terms)[counts >= least].tolist()
