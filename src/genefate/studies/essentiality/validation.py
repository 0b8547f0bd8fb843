"""How the ranking fares in a screen: with conditional genes, and against an independent list."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import stats

from genefate.formats.phenotypes import PHENOTYPE_HEADINGS
from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN
from genefate.genome.roles import Source
from genefate.run.errors import AnyPath, InputError
from genefate.stats.metrics import auroc
from genefate.studies.answers import NONE, Scores
from genefate.studies.essentiality.phenotypes import read_phenotypes
from genefate.studies.essentiality.question import ESSENTIALITY
from genefate.studies.labels import NO_LABEL, coded, id_columns, read_label_table

_TOP = 100
_CURVE_POINTS = 400
_WORDS = dict.fromkeys(["1", "yes", "true", "hit", *ESSENTIALITY.positive], 1) | dict.fromkeys(
    ["0", "no", "false", *ESSENTIALITY.negative], 0
)


@dataclass(frozen=True)
class Screen:
    """The genes that an independent experiment tested, and which of them it found lethal."""

    path: Path
    genes: np.ndarray
    lethal: np.ndarray


def read_screen(genome: Genome, path: AnyPath) -> Screen:
    """One lethal row makes a hit. With a bare list of hits, every gene counts as tested."""
    table = read_label_table(ESSENTIALITY, path, ["label", "class", *PHENOTYPE_HEADINGS])
    if table.find(*PHENOTYPE_HEADINGS) is not None:
        records = read_phenotypes(genome, path).records
        assert records is not None
        genes, lethal = genome.ids.resolve(records["gene"]), records["lethal"].to_numpy() > 0
    else:
        [column] = id_columns(genome, ESSENTIALITY, table)
        rows = genome.match(Source("validation", "validation", table.path), table.text(column))
        genes, hits = np.arange(len(genome.genes)), rows
        if len(table.names) > 1:
            outcome = 1 - column if len(table.names) == 2 else table.require("label", "class")
            found = coded(table, outcome, _WORDS, "Write 1 or lethal, or else 0 or viable")
            genes = np.unique(rows[(rows != UNKNOWN) & (found != NO_LABEL)])
            hits = rows[found == 1]
        lethal = np.isin(genes, hits)
    if lethal.all() or not lethal.any():
        problem = f"{'every' if lethal.any() else 'no'} gene of this screen is lethal"
        raise InputError(
            problem, "List only the hits, in one column, or give both kinds", path=path
        )
    return Screen(table.path, genes, lethal)


def validate(screen: Screen, scores: Scores) -> tuple[dict[str, Any], pl.DataFrame]:
    """The share of hits among the genes above each score and below it, and its fit."""
    score, lethal = scores.scores[screen.genes], screen.lethal
    # Genes of one score enter together, so that the order of the files plays no part.
    levels, level_of = np.unique(score, return_inverse=True)
    genes, hits = np.bincount(level_of), np.bincount(level_of, lethal)
    above = genes[::-1].cumsum()[::-1]
    from_top = hits[::-1].cumsum()[::-1] / above
    curves = pl.DataFrame(
        {
            "score": levels,
            "genes_above": above,
            "from_top": from_top,
            "from_bottom": hits.cumsum() / genes.cumsum(),
        }
    )
    calls, unlabelled = scores.calls[screen.genes], scores.labels[screen.genes] == NONE
    figures = {
        "file": screen.path.name,
        "genes": len(lethal),
        "lethal": int(lethal.sum()),
        "auroc": auroc(lethal, score),
        "auroc_unlabelled": auroc(lethal[unlabelled], score[unlabelled])
        if 0 < lethal[unlabelled].sum() < unlabelled.sum()
        else None,
        "lethal_among_called": _share(lethal[calls == 1]),
        "lethal_among_rejected": _share(lethal[calls == 0]),
    }
    if len(levels) > 2 and np.ptp(from_top):
        fit = stats.linregress(score, from_top[level_of])
        adjusted = 1 - (1 - fit.rvalue**2) * (len(score) - 1) / (len(score) - 2)
        figures["fit"] = {
            "slope": fit.slope,
            "intercept": fit.intercept,
            "pearson": fit.rvalue,
            "adjusted_r_squared": adjusted,
        }
    # The highest scores are few and far apart, so all of them are kept.
    spaced = np.linspace(0, len(levels) - 1, _CURVE_POINTS).astype(int)
    kept = np.union1d(spaced, np.searchsorted(levels, np.linspace(0, levels[-1], _CURVE_POINTS)))
    return figures, curves[kept].reverse().with_columns(pl.selectors.float().round(5))


def top_picks(scores: Scores, conditional: np.ndarray) -> pl.DataFrame:
    """What the highest scoring genes of known class are, without and with the conditional ones."""
    classes = scores.labels.copy()
    classes[conditional] = 2
    rows = []
    for among, kinds in {
        "essential and non-essential": (0, 1),
        "conditional too": (0, 1, 2),
    }.items():
        known = np.flatnonzero(np.isin(classes, kinds))
        top = known[np.argsort(-scores.scores[known], kind="stable")[:_TOP]]
        viable, essential, between = np.bincount(classes[top], minlength=3).tolist()
        rows.append(
            {
                "among": among,
                "top": len(top),
                "essential": essential,
                "conditional": between,
                "non_essential": viable,
                "precision": round(essential / len(top), 4),
                "chance": round(float(np.mean(classes[known] == 1)), 4),
            }
        )
    return pl.DataFrame(rows if len(conditional) else rows[:1])


def _share(flags: np.ndarray) -> float | None:
    return float(flags.mean()) if len(flags) else None
