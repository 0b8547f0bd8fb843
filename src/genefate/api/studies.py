"""Applying a study's saved model to a genome."""

from collections.abc import Callable

import numpy as np

from genefate.genome.genome import Genome
from genefate.learn.model import Model
from genefate.report.page import Page, write_report
from genefate.report.study import applied_sections, study_notes
from genefate.run.errors import AnyPath, InputError, some
from genefate.run.results import Results, results_folder
from genefate.studies.answers import NONE, Scores
from genefate.studies.essentiality.question import ESSENTIALITY, EVERY_FEATURE, WITH_EVERY_FEATURE
from genefate.studies.metabolism.question import METABOLISM
from genefate.studies.metabolism.study import restore
from genefate.studies.question import Candidates, Question
from genefate.studies.redundancy import cusack
from genefate.studies.redundancy.question import REDUNDANCY
from genefate.studies.scoring import score_candidates, write_scores
from genefate.studies.study import describe_genome
from genefate.studies.transfer.portable import PORTABLE, open_portable
from genefate.studies.transfer.run import BORROWED_FROM

Derived = Callable[[np.ndarray], np.ndarray]
Restore = Callable[[Model, Genome, int | None], tuple[Candidates, Derived]]

QUESTIONS = {question.command: question for question in [ESSENTIALITY, REDUNDANCY, METABOLISM]}
QUESTIONS[EVERY_FEATURE] = WITH_EVERY_FEATURE
QUESTIONS[cusack.STUDY] = cusack.CUSACK
# The studies that can make their features from labels again, from what their models record.
RESTORERS: dict[str, Restore] = {METABOLISM.command: restore}


def predict_genome(
    model_path: AnyPath, manifest: AnyPath, *, output: AnyPath, jobs: int | None = None
) -> Results:
    model = Model.load(model_path)
    question = _question(model, model_path)
    options = {"model": model_path, "source": manifest}
    with results_folder(output, command="predict", options=options) as draft:
        genome = Genome.open(manifest)
        if PORTABLE in model.provenance:
            portable = open_portable(model, genome, question.candidates(genome, jobs), jobs)
            candidates, scores, names = (
                portable.candidates,
                portable.score_all(jobs),
                portable.names,
            )
        else:
            (candidates, scores), names = _score(question, model, genome, jobs), model.names
        write_scores(draft, question, genome, candidates, scores, names)
        draft.add_inputs([model_path])
        describe_genome(draft, genome)
        subtitle = f"{genome.name}, by a model trained on {model.provenance['genome']}"
        sections = applied_sections(draft, question.rows, question.positive[0])
        write_report(
            draft, Page(f"Predicted {question.command}", subtitle, sections, study_notes(draft))
        )
    return draft


def _question(model: Model, path: AnyPath) -> Question:
    provenance = model.provenance
    question = QUESTIONS.get(provenance.get("study", ""))
    if question is None:
        remedy = "Give it a table with the columns that it was trained on"
        raise InputError("this model was trained on a table, not a genome", remedy, path=path)
    if BORROWED_FROM in provenance:
        problem = f"this model needs the files and labels of {provenance[BORROWED_FROM]}"
    elif provenance.get("derived_features") and question.command not in RESTORERS:
        problem = f"this model has features made from the labels of {provenance['genome']}"
    else:
        return question
    remedy = f"Run genefate {question.command} on the genome, with --from and --from-labels"
    raise InputError(f"{problem}, which it does not hold", remedy, path=path)


def _score(
    question: Question, model: Model, genome: Genome, jobs: int | None
) -> tuple[Candidates, Scores]:
    own = len(model.features) - model.provenance.get("derived_features", 0)
    if own < len(model.features):
        candidates, derived = RESTORERS[question.command](model, genome, jobs)
    else:
        candidates, derived = question.candidates(genome, jobs), None
    places = {feature.name: at for at, feature in enumerate(candidates.features.features)}
    columns = np.array([places.get(name, -1) for name in model.names[:own]])
    if lacking := [model.features[at] for at in model.needed if at < own and columns[at] < 0]:
        raise genome.manifest.error(
            f"the model needs {len(lacking):,} features that these files do not give: "
            f"{some(feature.name for feature in lacking)}",
            f"Add the sources that it was trained on, under the same names: "
            f"{some(dict.fromkeys(feature.source for feature in lacking), 12)}",
        )
    scores = score_candidates(candidates, model, columns, jobs, derived)
    scores.calls[~candidates.within(model.provenance["reach"])] = NONE
    return candidates, scores
