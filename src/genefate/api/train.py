"""`genefate train`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from genefate.learn import feature_tests, training
from genefate.learn.output import write_training
from genefate.learn.predictions import call_counts, heldout_rows, scored_rows
from genefate.learn.recipe import load_recipe
from genefate.learn.screening import column_notes
from genefate.learn.table_task import TableTask, read_table_task
from genefate.report.page import write_report
from genefate.report.train import train_page
from genefate.run.errors import AnyPath
from genefate.run.results import Draft, Results, results_folder

_MOST_CLASSES_TESTED = 10


def train(
    table: AnyPath,
    *,
    output: AnyPath,
    recipe: AnyPath | None = None,
    changes: Mapping[str, Any] | None = None,
    label: str | None = None,
    positive: str | Sequence[str] = (),
    negative: str | Sequence[str] = (),
    regression: bool = False,
    test_rows: AnyPath | None = None,
    features: AnyPath | None = None,
    categories: AnyPath | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Results:
    """Learn from any table, measure the model on held-out rows, and score every row.

    The table has ids first, a `Class` column (or the one named `label`), and features. It may add
    `group` and `fold_1, fold_2, ...`. `positive` and `negative` name classes; rows of another
    class, or of none, are only scored. `recipe` is a built-in name or a TOML file, and `changes`
    replaces some of its options, as in `{"learner": "linear_svm"}`. The files `test_rows` and
    `features` list ids to keep out of training and columns to use; `categories` is a table of
    `feature, category`.
    """
    protocol = load_recipe(recipe).changed(changes or {})
    files = {"test_rows": test_rows, "features": features, "categories": categories}
    reading: dict[str, Any] = files | {
        "label": label,
        "positive": [positive] if isinstance(positive, str) else list(positive),
        "negative": [negative] if isinstance(negative, str) else list(negative),
        "regression": regression,
    }
    options = {"table": table, **reading, "recipe": asdict(protocol)}
    with results_folder(output, command="train", options=options, seed=seed) as draft:
        data = read_table_task(table, **reading)
        trained = training.train(data.task, recipe=protocol, seed=seed, jobs=jobs)
        target = {"table": Path(table).name, "label": data.label_name}
        if data.classes is not None:
            target["positive"] = " or ".join(data.classes.positive)
            target["negative"] = " or ".join(data.classes.negative)
        seen = np.unique(trained.heldout["row"])
        provenance = target | {"training_rows": [data.task.features.ids[row] for row in seen]}
        write_training(draft, trained, data.ids.filter(data.labelled), provenance)
        predictions = _predictions(data, trained, jobs)
        draft.write_table("predictions", predictions)
        draft.summary["counts"] = call_counts(predictions)
        _write_feature_tests(draft, data, jobs)
        draft.add_inputs([table, recipe, *files.values()])
        draft.summary["target"] = target
        draft.summary["training_notes"] = [*trained.notes, *data.notes]
        odd = trained.analyses.get("odd_columns")
        problems = ("empty", "constant", "infinite")
        draft.summary["column_notes"] = [] if odd is None else column_notes(odd, *problems)
        write_report(draft, train_page(draft))
    return draft


def _predictions(data: TableTask, trained: training.Training, jobs: int | None) -> pl.DataFrame:
    labels = pl.Series("label", data.task.labels, pl.Float64)
    known = heldout_rows(trained).with_columns(labels if data.task.regression else labels.cast(int))
    others = scored_rows(trained.model, data.features.values[~data.labelled], jobs)
    position = np.argsort(np.argsort(~data.labelled, kind="stable"))
    table = data.ids.hstack(pl.concat([known, others], how="diagonal")[position])
    if data.classes is not None and data.classes.positive + data.classes.negative != ["1", "0"]:
        names = pl.Series("class", [*data.classes.names, None])
        table = table.with_columns(names[data.classes.member % len(names)])
    table = table.select(pl.exclude("reasons"), "reasons")
    return table.sort("score", descending=True, maintain_order=True)


def _write_feature_tests(draft: Draft, data: TableTask, jobs: int | None) -> None:
    classes, task = data.classes, data.task
    test = feature_tests.regression_tests if classes is None else feature_tests.two_class_tests
    draft.write_table("analyses/feature_tests", test(task.features, task.labels, jobs))
    if classes is not None and 2 < len(classes.names) <= _MOST_CLASSES_TESTED:
        tests = feature_tests.many_class_tests(data.features, classes.member, classes.names, jobs)
        draft.write_table("analyses/class_tests", tests)
