"""Labels for pairs from mutants in three or more genes."""

import re
from itertools import combinations

import numpy as np

from genefate.formats.tabular import read_table
from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN
from genefate.genome.roles import Source
from genefate.run.errors import AnyPath
from genefate.studies.labels import NO_LABEL, Labels, coded
from genefate.studies.redundancy.definitions import CLASS_REMEDY, SEVERITY, Definition
from genefate.studies.redundancy.phenotypes import Trios

_MOST_GENES = 12

Severities = dict[frozenset[int], int]


def with_higher_order(
    genome: Genome, labels: Labels, trios: Trios, definition: Definition, path: AnyPath
) -> Labels:
    """Add the pairs that have no double mutant of their own."""
    known: Severities = {}
    for (a, b), singles, double in zip(
        trios.genes(genome).tolist(), trios.singles, trios.double, strict=True
    ):
        for genes, severity in (([a], singles[0]), ([b], singles[1]), ([a, b], double)):
            _record(known, genes, severity)
    pairs = higher_order_pairs(known, _read_mutants(genome, path), definition)
    added = np.array(list(pairs), np.int64).reshape(-1, 2)
    genome.note(f"Higher-order mutants gave labels to {len(pairs):,} more pairs of genes.")
    return labels.joined(genome, added, np.array(list(pairs.values()), np.int64))


def higher_order_pairs(
    known: Severities, mutants: Severities, definition: Definition
) -> dict[tuple[int, int], int]:
    """Each mutant is set against the worst known mutant in only some of its genes.

    If it is worse, as the definition asks of a double against its singles, the genes that it adds
    are redundant with each of its others. If one single mutant is already as severe, that gene is
    redundant with none of them. Pairs on which two mutants disagree get no label.
    """
    everything = known | mutants
    votes: dict[tuple[int, int], set[int]] = {}
    for genes, severity in mutants.items():
        parts = (
            frozenset(part)
            for size in range(1, len(genes))
            for part in combinations(sorted(genes), size)
        )
        lower = {part: everything[part] for part in parts if part in everything}
        if not lower:
            continue
        worst = max(lower, key=lambda part: (lower[part], len(part)))
        is_worse = (
            definition.labels(np.array(lower[worst]), np.array(severity), np.array(False)) == 1
        )
        for a, b in combinations(sorted(genes), 2):
            if frozenset((a, b)) in known:
                continue
            if is_worse and not {a, b} <= worst:
                votes.setdefault((a, b), set()).add(1)
            elif max(lower.get(frozenset([gene]), NO_LABEL) for gene in (a, b)) >= severity:
                votes.setdefault((a, b), set()).add(0)
    return {pair: min(said) for pair, said in votes.items() if len(said) == 1}


def _read_mutants(genome: Genome, path: AnyPath) -> Severities:
    table = read_table(path, expected=["genes", "class"])
    severities = coded(table, table.require("class", "phenotype"), SEVERITY, CLASS_REMEDY)
    listed = [re.findall(r"[^\s,;+/]+", cell) for cell in table.text("genes")]
    genome.match(
        Source("labels", "higher-order mutants", table.path),
        (name for names in listed for name in names),
    )
    mutants: Severities = {}
    for row, (names, severity) in enumerate(zip(listed, severities, strict=True)):
        if not 3 <= len(names) <= _MOST_GENES:
            remedy = f"List 3 to {_MOST_GENES} in one cell, with commas between them"
            raise table.error(f"the mutant has {len(names)} genes", remedy, row)
        _record(mutants, genome.ids.resolve(names).tolist(), severity)
    return mutants


def _record(known: Severities, genes: list[int], severity: int) -> None:
    """Of several alleles' phenotypes, the worst counts."""
    if UNKNOWN not in genes and severity != NO_LABEL:
        known[frozenset(genes)] = max(int(severity), known.get(frozenset(genes), 0))
