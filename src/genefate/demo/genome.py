"""A small simulated genome, in which the answers follow from hidden traits that the files hint at.

Families grow by duplication. A copy drifts from its parent in sequence, expression and partners,
and two copies are redundant, up to chance, while they have drifted little. Lone genes with high
expression and many partners tend to be essential, and specialised enzymes respond to stress.
"""

from dataclasses import dataclass, field

import numpy as np

from genefate.features.protein import RESIDUES
from genefate.run.seeds import random_stream

TISSUES = ["root", "stem", "leaf", "flower", "pollen", "embryo", "seed", "seedling"]
TREATMENTS = ["cold", "heat", "salt", "drought", "wounding", "infection"]
CHROMOSOMES = 5

_FAMILIES = 420
PROCESSES = 30


@dataclass
class Gene:
    family: int
    process: int
    protein: np.ndarray
    levels: np.ndarray
    responses: np.ndarray
    role: np.ndarray  # hidden: where the gene's function lies
    chromosome: int
    place: float
    name: str = ""
    partners: set[int] = field(default_factory=set)

    @property
    def sequence(self) -> str:
        return "M" + "".join(RESIDUES[residue] for residue in self.protein)


def simulate_genes(seed: int) -> list[Gene]:
    """The genes in their order along the chromosomes."""
    random = random_stream(seed, "demo genes")
    genes: list[Gene] = []
    for family in range(_FAMILIES):
        members = [_founder(family, random)]
        for _ in range(min(random.geometric(0.35) - 1, 8)):
            members.append(_duplicate(members[random.integers(len(members))], random))
        genes += members
    genes.sort(key=lambda gene: (gene.chromosome, gene.place))
    for number, gene in enumerate(genes):
        gene.name = f"SIM{gene.chromosome}G{10 * (number + 1):05d}"
    return genes


def chance_of_redundancy(first: Gene, second: Gene) -> float:
    drift = np.linalg.norm(first.role - second.role)
    return float(1 / (1 + np.exp(5 * (drift - 1.1))))


def chance_of_lethality(gene: Gene, copies: int) -> float:
    need = gene.levels.mean() - 5 + 0.4 * (len(gene.partners) - 5) - 1.5 * np.log2(copies)
    return float(1 / (1 + np.exp(-need)))


def is_specialised(process: int) -> bool:
    return process < PROCESSES // 3


def _founder(family: int, random: np.random.Generator) -> Gene:
    process = int(random.integers(PROCESSES))
    return Gene(
        family,
        process,
        protein=random.integers(len(RESIDUES), size=random.integers(120, 400)),
        levels=random.normal(5, 1.5) + random.normal(0, 1.5, len(TISSUES)),
        responses=random.normal(0.7 * is_specialised(process), 1, len(TREATMENTS)),
        role=np.zeros(8),
        chromosome=int(random.integers(CHROMOSOMES)) + 1,
        place=random.random(),
        partners=set(random.integers(4 * _FAMILIES, size=random.integers(2, 9)).tolist()),
    )


def _duplicate(parent: Gene, random: np.random.Generator) -> Gene:
    age = random.uniform(0.05, 0.45)
    # Old copies have mostly drifted further, but age alone does not tell.
    drift = 0.6 * (2.5 * age + random.exponential(0.7))
    direction = random.normal(size=len(parent.role))
    changed = random.random(len(parent.protein)) < age
    is_tandem = random.random() < 0.2
    kept = {partner for partner in sorted(parent.partners) if random.random() > drift / 2.5}
    return Gene(
        parent.family,
        process=parent.process if random.random() > drift / 4 else int(random.integers(PROCESSES)),
        protein=np.where(
            changed, random.integers(len(RESIDUES), size=len(changed)), parent.protein
        ),
        levels=parent.levels + random.normal(0, 1.2 * drift, len(TISSUES)),
        responses=parent.responses + random.normal(0, 0.7 * drift, len(TREATMENTS)),
        role=parent.role + drift * direction / np.linalg.norm(direction),
        chromosome=parent.chromosome if is_tandem else int(random.integers(CHROMOSOMES)) + 1,
        place=parent.place + 1e-9 * random.random() if is_tandem else random.random(),
        partners=kept | set(random.integers(4 * _FAMILIES, size=2).tolist()),
    )
