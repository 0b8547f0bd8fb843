"""A starter model is the mean of two twins, each learned in one species.

Between kingdoms, strongly shrunk linear models carried better than trees or kernels did.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from genefate.features.table import Feature
from genefate.studies.starters.evidence import PROTEINS
from genefate.studies.starters.references import relatedness
from genefate.studies.starters.subjects import Design, Subject

_SHRINKAGE = 0.1  # scikit-learn's C, times the number of rows
_RELATIVE_SCORE = 60
_OWN_LABEL = 0.4


@dataclass(frozen=True)
class Twin:
    """Weights of features and of terms, and a score for each entry of the species' sketch.

    `slope` and `intercept` turn merit into log odds, and merit above `threshold` is a call.
    `reach` is how remote the labelled pairs were.
    """

    species: str
    weights: dict[str, float]
    terms: dict[str, float]
    relatives: list[float]
    reach: list[float]
    slope: float = 1
    intercept: float = 0
    threshold: float = 0


@dataclass(frozen=True)
class Verdict:
    """Each row's merit is the sum of its `effects`, and has a spread of 1 within the genome.

    The columns are the subject's features, then the `opinions` of terms and relatives.
    """

    features: list[Feature]
    opinions: np.ndarray
    effects: np.ndarray
    slope: float
    intercept: float
    threshold: float

    @property
    def merit(self) -> np.ndarray:
        return self.effects.sum(axis=1, dtype=np.float64)

    @property
    def scores(self) -> np.ndarray:
        return expit(self.intercept + self.slope * self.merit)


def train_twin(
    design: Design, subject: Subject, rows: np.ndarray, labels: np.ndarray, jobs: int | None
) -> Twin:
    def fit(values: np.ndarray | sparse.csr_array, c: float) -> LogisticRegression:
        with threadpool_limits(1):
            return LogisticRegression(C=c, max_iter=1000, tol=1e-6).fit(values[rows], labels)

    weights = fit(subject.standard.astype(np.float64), _SHRINKAGE / len(rows)).coef_[0]
    weights = (weights / np.abs(weights).max()).round(4).tolist()
    names = [feature.name for feature in subject.features]
    reach = subject.candidates.reach(rows)
    twin = Twin(subject.genome.name, dict(zip(names, weights, strict=True)), {}, [], reach)
    # Terms and relatives know the training labels by heart, so the features alone set the odds.
    plain = judge(design, subject, [twin], design.kinds, jobs).merit
    odds = fit(plain[:, None], 1e4)
    if subject.terms is not None:
        terms = _unit_rows(subject.terms.matrix)
        found = zip(subject.terms.terms, fit(terms, 2).coef_[0].round(3).tolist(), strict=True)
        twin = replace(twin, terms={term: weight for term, weight in found if weight})
        if design.relatives_weight:
            everything = sparse.hstack([0.1 * subject.standard, terms], format="csr")
            scores = _standardised(fit(everything, 1).decision_function(everything))
            scores[rows] += _OWN_LABEL * _standardised(labels)
            twin = replace(twin, relatives=scores.round(1).tolist())
    merit = judge(design, subject, [twin], design.kinds, jobs).merit if twin.terms else plain
    return replace(
        twin,
        slope=round(float(odds.coef_[0, 0]), 4),
        intercept=round(float(odds.intercept_[0]), 4),
        threshold=round(float(np.quantile(merit[rows], 1 - labels.mean())), 4),
    )


def judge(
    design: Design,
    subject: Subject,
    twins: Sequence[Twin],
    kinds: Collection[str],
    jobs: int | None,
) -> Verdict:
    """From the evidence of these `kinds` alone."""
    features, reference = list(subject.features), subject.reference
    own, opinions, weights = np.zeros(len(features)), [], []
    for twin in twins:
        known = np.array(
            [twin.weights.get(f.name, 0) * (f.category in kinds) for f in features[: len(own)]]
        )
        own += known / ((subject.standard[reference] @ known).std() or 1)
        if twin.terms and subject.terms is not None and design.term_kind in kinds:
            known = np.array([twin.terms.get(term, 0) for term in subject.terms.terms])
            scores = _unit_rows(subject.terms.matrix) @ known
            scores = (scores - scores[reference].mean()) / (scores[reference].std() or 1)
            name = "domains" if design.term_kind == "domains" else "GO terms"
            features.append(
                Feature(f"score of its {name} in {twin.species}", design.term_kind, topic=name)
            )
            opinions.append(np.where(subject.terms.sizes > 0, scores, np.nan))
            weights.append(design.term_weight)
        if twin.relatives:
            features.append(
                Feature(f"score of its relatives in {twin.species}", PROTEINS, topic="relatives")
            )
            opinions.append(_relatives_scores(subject, twin, jobs))
            weights.append(design.relatives_weight)
    others = np.array(opinions, np.float32).reshape(-1, len(subject.candidates)).T
    effects = np.hstack([subject.standard, np.nan_to_num(others)]) * np.r_[own, weights].astype(
        np.float32
    )
    effects -= effects[reference].mean(axis=0)
    effects /= effects[reference].sum(axis=1).std() or 1
    scale = np.mean([[twin.slope, twin.intercept, twin.threshold] for twin in twins], axis=0)
    return Verdict(features, others, effects, *scale.tolist())


def _relatives_scores(subject: Subject, twin: Twin, jobs: int | None) -> np.ndarray:
    """The mean over each gene's hits, led by the best and shrunk where they are few or weak."""
    score = pl.col("score")
    hits = relatedness(subject.genome, jobs)[twin.species].hits.filter(score >= _RELATIVE_SCORE)
    weights = hits.select((score / score.max().over("gene")) ** 4 * (1 - 50 / score)).to_series()
    values = np.array(twin.relatives)[hits["entry"].to_numpy()] * weights.to_numpy()
    total, summed = (
        np.bincount(hits["gene"], own, len(subject.candidates)) for own in (weights, values)
    )
    return summed / np.where(total, total + 0.3, np.nan)


def _unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(
        sparse.diags_array(np.maximum(matrix.sum(axis=1), 1) ** -0.5) @ matrix, dtype=np.float64
    )


def _standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / values.std()
