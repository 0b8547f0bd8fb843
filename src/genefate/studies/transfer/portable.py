"""A model that carries to other genomes, and needs none of its own species' files there."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from genefate.features.table import Feature, FeatureTable
from genefate.genome.genome import Genome
from genefate.learn.model import Assessment, Model
from genefate.learn.reasons import Typical, main_reasons, topic_numbers
from genefate.learn.recipe import Recipe, load_recipe
from genefate.learn.task import Task
from genefate.learn.training import Training, train
from genefate.run.errors import some
from genefate.studies.answers import NONE, Scores
from genefate.studies.question import Candidates
from genefate.studies.scoring import score_in_blocks
from genefate.studies.study import Study, origin
from genefate.studies.transfer.relatives import describe_relatives, opinions
from genefate.studies.transfer.shared import Normalised, as_portable, plain_name, reference_rows

PORTABLE = "portable"
DEFAULT_KINSHIP = 0.25

_LEAST_IMPORTANCE = 0.5


def portable_task(study: Study, names: Collection[str] | None = None) -> Task:
    """The study's rows by the features of these names, or all, normalised within its genome."""
    candidates, features = study.candidates, study.candidates.features.features
    columns = [at for at in study.columns if names is None or features[at].name in names]
    genes = np.vstack([reference_rows(study.genome, candidates), study.labels.genes])
    portable = as_portable(
        [features[at] for at in columns], candidates.features.values(genes)[:, columns]
    )
    values = Normalised(study.genome, candidates, portable).values(study.rows)
    table = FeatureTable(study.task.features.ids, values, portable)
    return replace(study.task, features=table, label_features=None, test_rows=None)


def train_portable(
    source: Study,
    task: Task,
    *,
    kinship: float = DEFAULT_KINSHIP,
    recipe: Recipe | None = None,
    seed: int,
    jobs: int | None,
) -> Training:
    """`kinship`, from 0 to 1, is how far a gene's relatives may overrule its features."""
    # The folds here only rank features and show that there is a signal, so one repeat will do.
    recipe = replace(load_recipe(recipe), repeats=1, test_share=0, compare=())
    recipe = replace(recipe, refits=0, learning_curve=(), sensitivity=0)
    task = replace(task, folds=None if task.folds is None else task.folds[:1])
    training = train(task, recipe=recipe, seed=seed, jobs=jobs)
    has_relatives = kinship > 0 and source.labels.genes.shape[1] == 1
    portable = {
        "kinship": kinship,
        "share": float(task.labels.mean()),
        "importance": dict(training.importance.select("feature", "importance").iter_rows()),
        "relatives": describe_relatives(source, jobs) if has_relatives else None,
    }
    model = training.model.with_provenance(origin(source) | {PORTABLE: portable})
    return replace(training, model=model)


class Portable:
    """A portable model in one genome. `names` are those of the columns in its reasons."""

    def __init__(
        self,
        model: Model,
        genome: Genome,
        candidates: Candidates,
        jobs: int | None,
        source: Genome | None = None,
    ) -> None:
        self.model, self.candidates = model, candidates
        self.normalised = Normalised(genome, candidates, model.features)
        relatives = model.provenance[PORTABLE]["relatives"]
        self.opinions = opinions(relatives, genome, source, jobs) if relatives else []
        species = model.provenance["genome"]
        voices = [Feature(f"{opinion.name} in {species}") for opinion in self.opinions]
        self.names = [feature.name for feature in [*model.features, *voices]]
        self._topics = topic_numbers([*model.features, *voices])

    def scores(self, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
        """`values` are the rows' normalised features."""
        return self._blended(rows, self.model.score(values))[0]

    def score_all(self, jobs: int | None) -> Scores:
        scores = score_in_blocks(self.candidates, self._assess, jobs)
        scores.calls[~self.candidates.within(self.model.provenance["reach"])] = NONE
        return scores

    def _blended(self, rows: np.ndarray, own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each opinion in turn draws the log odds towards its own. Also how far each moved them."""
        genes, kinship = self.candidates.genes[rows, 0], self.model.provenance[PORTABLE]["kinship"]
        scores, moves = own, np.empty((len(rows), len(self.opinions)))
        for at, opinion in enumerate(self.opinions):
            share = np.nan_to_num(opinion.share[genes])
            aim = scores + opinion.certainty[genes] * (share - scores)
            moves[:, at] = kinship * (_log_odds(aim) - _log_odds(scores))
            scores = expit(_log_odds(scores) + moves[:, at])
        return scores, moves

    def _assess(self, rows: np.ndarray) -> Assessment:
        model, values = self.model, self.normalised.values(rows)
        if not self.opinions:
            return model.assess(values)
        own, effects = model.scorer.explain(values)
        scores, moves = self._blended(rows, own)
        genes, portable = self.candidates.genes[rows, 0], model.provenance[PORTABLE]
        shares = np.column_stack([opinion.share[genes] for opinion in self.opinions])
        # An opinion that agrees with the features takes over part of their credit.
        usual, taken = portable["share"], portable["kinship"] * ~np.isnan(shares[:, 0])
        moves[:, 0] += taken * (_log_odds(own) - logit(usual))
        effects *= 1 - taken[:, None]
        middle = np.full(len(self.opinions), usual)
        typical = Typical(
            np.r_[model.typical.lower, middle],
            np.r_[model.typical.upper, middle],
            np.r_[model.typical.binary, np.zeros(len(middle), bool)],
        )
        calls = scores >= model.threshold
        reasons = main_reasons(
            np.hstack([effects, moves], dtype=np.float32),
            np.hstack([values, shares], dtype=np.float32),
            calls,
            typical,
            self._topics,
        )
        # Where relatives settle the score, unfamiliar features matter little.
        return Assessment(scores, calls, model.familiar(values) | (taken > 0.5), reasons)


def _log_odds(chances: np.ndarray) -> np.ndarray:
    return logit(np.clip(chances, 1e-4, 1 - 1e-4))


def open_portable(
    model: Model, genome: Genome, candidates: Candidates, jobs: int | None
) -> Portable:
    """A saved model in a genome, which may lack some of its evidence but not most."""
    portable = Portable(model, genome, candidates, jobs)
    importance = model.provenance[PORTABLE]["importance"]
    lacking = [model.features[at] for at in np.flatnonzero(portable.normalised.columns < 0)]
    lacking.sort(key=lambda feature: -importance[feature.name])
    if lost := sum(importance[feature.name] for feature in lacking):
        problem = (
            f"these files do not give {len(lacking):,} of the model's features, which have "
            f"{lost:.0%} of its importance: {some(map(plain_name, lacking), 3)}"
        )
        if 1 - lost < _LEAST_IMPORTANCE:
            kinds = some(dict.fromkeys(feature.source for feature in lacking), 8)
            raise genome.manifest.error(problem, f"Add evidence like the model's: {kinds}")
        genome.note(f"{problem[0].upper()}{problem[1:]}. They count as unknown.")
    return portable
