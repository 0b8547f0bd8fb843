"""Applying a study's saved model to a genome."""

import numpy as np

from genefate.genome.genome import Genome
from genefate.learn.model import Model
from genefate.report.page import Page, write_report
from genefate.report.study import applied_sections, study_notes
from genefate.run.errors import AnyPath, InputError, some
from genefate.run.results import Results, results_folder
from genefate.studies.answers import NONE
from genefate.studies.redundancy.question import REDUNDANCY
from genefate.studies.scoring import score_candidates, write_scores
from genefate.studies.study import describe_genome

QUESTIONS = {question.command: question for question in [REDUNDANCY]}


def predict_genome(
    model_path: AnyPath, manifest: AnyPath, *, output: AnyPath, jobs: int | None = None
) -> Results:
    model = Model.load(model_path)
    question = QUESTIONS.get(model.provenance.get("study", ""))
    if question is None:
        remedy = "Give it a table with the columns that it was trained on"
        raise InputError("this model was trained on a table, not a genome", remedy, path=model_path)
    options = {"model": model_path, "source": manifest}
    with results_folder(output, command="predict", options=options) as draft:
        genome = Genome.open(manifest)
        candidates = question.candidates(genome, jobs)
        places = {feature.name: at for at, feature in enumerate(candidates.features.features)}
        columns = np.array([places.get(name, -1) for name in model.names])
        if lacking := [model.features[at] for at in model.needed if columns[at] < 0]:
            raise genome.manifest.error(
                f"the model needs {len(lacking):,} features that these files do not give: "
                f"{some(feature.name for feature in lacking)}",
                f"Add the sources that it was trained on, under the same names: "
                f"{some(dict.fromkeys(feature.source for feature in lacking), 12)}",
            )
        scores = score_candidates(candidates, model, columns, jobs)
        scores.calls[~candidates.within(model.provenance["reach"])] = NONE
        write_scores(draft, question, genome, candidates, scores, model.names)
        draft.add_inputs([model_path])
        describe_genome(draft, genome)
        subtitle = f"{genome.name}, by a model trained on {model.provenance['genome']}"
        sections = applied_sections(draft, question.rows, question.positive[0])
        write_report(
            draft, Page(f"Predicted {question.command}", subtitle, sections, study_notes(draft))
        )
    return draft
