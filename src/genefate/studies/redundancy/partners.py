"""If a gene has a redundant partner, which of its paralogs is it?

The score cannot say: it learns from pairs of different families, most of them best hits. This
model sets each known partner against the other paralogs of the same gene. It is a conditional
logit that starts from "the closest sequence", and moves away as far as the known pairs demand.
"""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from scipy.optimize import minimize

from genefate.features.pairs import PairFeatures
from genefate.learn.evaluation import group_counts, interval
from genefate.run.parallel import blocks, parallel_map
from genefate.run.seeds import random_stream
from genefate.studies.question import Candidates
from genefate.studies.redundancy.planning import PARTNER
from genefate.studies.study import Study

_CLOSENESS = ("sequence identity", "sequence similarity", "hit strength, as -log10 E")
_HINTS = re.compile(
    r"reciprocal best match|whole-genome duplicates|tandem duplicates|nearness in .*"
    r"|expression correlation in all sets|share of domains in common"
)
# In log odds for each doubling of closeness, and how firmly the weights keep to their start.
_START, _FIRMNESS = 6.0, 100.0
_FOLDS, _RESAMPLES = 5, 1000
_ROWS_PER_BLOCK = 10_000


@dataclass(frozen=True)
class Choices:
    """One entry for each paralog of each gene with a known partner, gene by gene."""

    chooser: np.ndarray
    values: np.ndarray
    is_partner: np.ndarray

    def take(self, entries: np.ndarray) -> "Choices":
        return Choices(self.chooser[entries], self.values[entries], self.is_partner[entries])

    def hit_rates(self, merits: np.ndarray) -> np.ndarray:
        """For each gene, whether its best paralog is a partner; a share if several tie."""
        rows = pl.DataFrame({"gene": self.chooser, "merit": merits, "hit": self.is_partner})
        best = rows.filter(pl.col("merit") == pl.col("merit").max().over("gene"))
        return best.group_by("gene").agg(pl.mean("hit")).sort("gene")["hit"].to_numpy()


def with_partner_ranks(
    study: Study, *, seed: int, jobs: int | None
) -> tuple[Study, dict[str, Any] | None]:
    """The study with each pair's merit as a partner, and how well that ranks held-out families."""
    candidates = study.candidates
    values = _hints(candidates, jobs)
    if values is None:
        return study, None
    positive = study.task.labels == 1
    gene_groups = np.full(len(study.genome.genes), -1)
    gene_groups[study.labels.genes[positive]] = study.task.groups[positive, None]
    rows, sides = np.nonzero(gene_groups[candidates.genes] >= 0)
    chooser = candidates.genes[rows, sides]
    order = np.argsort(chooser, kind="stable")
    order = order[np.bincount(chooser)[chooser[order]] > 1]
    choices = Choices(
        chooser[order], values[rows[order]], np.isin(rows[order], study.rows[positive])
    )
    details = {**candidates.details, PARTNER: (values @ _fit(choices)).astype(np.float32)}
    study = replace(study, candidates=replace(candidates, details=details))
    return study, heldout_accuracy(choices, gene_groups, seed)


def _hints(candidates: Candidates, jobs: int | None) -> np.ndarray | None:
    """Candidates by log2 closeness, then by the other hints about their mean, in its spreads."""
    features = candidates.features
    assert isinstance(features, PairFeatures)
    names = [feature.name for feature in features.features]
    closeness = [names.index(name) for name in _CLOSENESS if name in names]
    if not closeness:
        return None
    columns = [closeness[0], *(at for at, name in enumerate(names) if _HINTS.fullmatch(name))]

    def describe(block: slice) -> np.ndarray:
        return features.values(candidates.genes[block], np.array(columns))

    parts = blocks(len(candidates), _ROWS_PER_BLOCK)
    values = np.vstack(list(parallel_map(describe, parts, jobs=jobs, step="Ranking partners")))
    others = np.ma.masked_invalid(values[:, 1:].astype(np.float64))
    spreads = np.where(
        ((others == 0) | (others == 1)).filled(True).all(axis=0), 1, others.std(axis=0)
    )
    others = ((others - others.mean(axis=0)) / spreads).filled(0)
    return np.column_stack([np.log2(np.fmax(values[:, 0], 0.01)), others])


def _fit(choices: Choices) -> np.ndarray:
    start = np.r_[_START, np.zeros(choices.values.shape[1] - 1)]
    if not len(choices.chooser):
        return start
    _, firsts, gene = np.unique(choices.chooser, return_index=True, return_inverse=True)
    # Closeness sets how sharp the choice is, which the known pairs may decide almost freely.
    firmness = np.r_[0.1, np.full(len(start) - 1, _FIRMNESS)]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        merits = choices.values @ weights
        odds = np.exp(np.maximum(merits - np.maximum.reduceat(merits, firsts)[gene], -200))
        everyone, partners = (
            np.add.reduceat(part, firsts) for part in (odds, odds * choices.is_partner)
        )
        pull = odds / everyone[gene] - odds * choices.is_partner / partners[gene]
        drift = weights - start
        misfit = np.log(everyone / partners).sum() + firmness @ drift**2 / 2
        return misfit, pull @ choices.values + firmness * drift

    return minimize(loss, start, jac=True, method="L-BFGS-B").x


def heldout_accuracy(choices: Choices, gene_groups: np.ndarray, seed: int) -> dict[str, Any] | None:
    present, groups = np.unique(gene_groups[choices.chooser], return_inverse=True)
    if len(present) < _FOLDS:
        return None
    random = random_stream(seed, "partners")
    folds = random.permutation(len(present))[groups] % _FOLDS
    merits = np.empty(len(folds))
    for fold in range(_FOLDS):
        merits[folds == fold] = choices.values[folds == fold] @ _fit(choices.take(folds != fold))
    model, closest = choices.hit_rates(merits), choices.hit_rates(choices.values[:, 0])
    counts = group_counts(len(present), _RESAMPLES, random)
    weights = counts[:, groups[np.unique(choices.chooser, return_index=True)[1]]]
    gains = weights @ (model - closest) / weights.sum(axis=1)
    return {
        "genes": len(model),
        "first": model.mean(),
        "closest_sequence": closest.mean(),
        "difference": gains[0],
        "difference_interval": interval(gains),
    }
