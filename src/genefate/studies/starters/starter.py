"""A shipped model in one genome: whether to use it, and what it says there."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from genefate.genome.genome import Genome
from genefate.learn.task import FEWEST_ROWS
from genefate.run.errors import InputError
from genefate.studies.labels import Labels
from genefate.studies.question import Question
from genefate.studies.starters.references import is_species, relatedness
from genefate.studies.starters.shipped import read_shipped
from genefate.studies.starters.subjects import DESIGNS, Design, LacksEvidence, Subject
from genefate.studies.starters.twins import Twin, Verdict, judge

MOST_LABELS = 150

_NEAR = 0.1  # the share of proteins with a close relative
_LEAST_TERMS = 0.5


@dataclass(frozen=True)
class Starter:
    """`twins` are those in use: one that was trained on this very species is not among them."""

    design: Design
    subject: Subject
    twins: list[Twin]
    full_card: dict[str, Any]
    jobs: int | None

    @cached_property
    def kinds(self) -> list[str]:
        """The kinds of evidence that the genome has and the model uses."""
        own = {feature.category for feature in self.subject.features}
        own |= set() if self.subject.terms is None else {self.design.term_kind}
        return [kind for kind in self.design.kinds if kind in own]

    @cached_property
    def verdict(self) -> Verdict:
        return judge(self.design, self.subject, self.twins, self.kinds, self.jobs)

    def card(self) -> dict[str, Any]:
        """The model's card, with only the tests that stand for this run."""
        card, genome = self.full_card, self.subject.genome
        used = [twin.species for twin in self.twins]
        close = {}
        if any(genome.proteins):
            found = relatedness(genome, self.jobs)
            close = {name: round(found[name].close, 4) for name in used if name in found}
        return card | {
            "used": used,
            "evidence": self.kinds,
            "lacking": [kind for kind in self.design.kinds if kind not in self.kinds],
            "tests": [
                test
                for test in card["tests"]
                if test["trained_on"] in used and test["evidence"] == self.kinds
            ],
            "close_proteins": close,
            "far": max(close.values()) < _NEAR if close else None,
        }


def starter_wanted(starter: bool | None, rivals: Mapping[str, object]) -> bool | None:
    """`rivals` are the options that need a model trained here. None leaves it to the labels."""
    given = [f"--{name}" for name, value in rivals.items() if value is not None]
    if starter and given:
        raise InputError(f"--starter does not go with {given[0]}", "Leave one of them out")
    return False if given else starter


def choose_starter(
    question: Question, genome: Genome, labels: Labels | None, wanted: bool | None, jobs: int | None
) -> Starter | None:
    """Unless told, use it with no labels, and with a few if the genome has its evidence."""
    if wanted is False:
        return None
    if wanted or labels is None:
        return open_starter(question, genome, labels, jobs)
    is_few = FEWEST_ROWS <= len(labels) < MOST_LABELS and np.ptp(labels.values) > 0
    if not is_few or labels.folds is not None or genome.manifest.simulated:
        return None
    try:
        return open_starter(question, genome, labels, jobs)
    except LacksEvidence:
        return None


def open_starter(
    question: Question, genome: Genome, labels: Labels | None, jobs: int | None
) -> Starter:
    design, shipped = DESIGNS[question.command], read_shipped(question.command)
    twins = [Twin(**twin) for twin in shipped["twins"] if not is_species(genome, twin["species"])]
    if not twins:
        problem = "these files mix the genes of both species that the starter model learned from"
        raise genome.manifest.error(problem, "Give the files of one genome")
    marks = {domain for twin in twins for domain in shipped["enzyme_domains"][twin.species]}
    also = np.empty(0, int) if labels is None else labels.genes[:, 0]
    subject = design.describe(genome, marks, also, jobs)
    if marks and subject.terms is not None:
        found = len(marks & set(subject.terms.terms))
        if found < _LEAST_TERMS * len(marks):
            genome.note(
                f"The genome has only {found:,} of the {len(marks):,} enzyme domains that the "
                "starter model knows. If they come from a part of Pfam, other enzymes are missed, "
                "and the card's accuracy does not apply."
            )
    return Starter(design, subject, twins, shipped["card"], jobs)
