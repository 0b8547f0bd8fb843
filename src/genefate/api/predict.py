"""`genefate predict`."""

from pathlib import Path

import polars as pl

from genefate.formats.fasta import is_fasta
from genefate.formats.tabular import SPREADSHEET_SUFFIXES, read_table
from genefate.learn import tables
from genefate.learn.model import MODEL_FILE, Model
from genefate.learn.predictions import call_counts, scored_rows
from genefate.report.page import write_report
from genefate.report.predict import predict_page
from genefate.run.errors import AnyPath
from genefate.run.results import Results, results_folder


def predict(
    model: AnyPath, source: AnyPath, *, output: AnyPath, jobs: int | None = None
) -> Results:
    """Score a table's rows, or a genome given by its manifest or FASTA file, with a saved model.

    `model` is a `model.genefate` or the results folder that holds one. A table has ids first and
    the model's features under their names, in any order; other columns are ignored.
    """
    model_path = Path(model) / MODEL_FILE if Path(model).is_dir() else Path(model)
    suffix = Path(source).suffix.lower()
    if suffix == ".toml" or (suffix not in SPREADSHEET_SUFFIXES and is_fasta(source)):
        from genefate.api.studies import predict_genome

        return predict_genome(model_path, source, output=output, jobs=jobs)
    options = {"model": model, "source": source}
    with results_folder(output, command="predict", options=options) as draft:
        loaded = Model.load(model_path)
        table = read_table(source, expected=loaded.names, header=True)
        ids = tables.read_ids(table)
        values = tables.model_values(table, loaded.names, loaded.needed)
        scored = scored_rows(loaded, values, jobs)
        draft.summary["target"] = {
            key: loaded.provenance.get(key) for key in ("table", "label", "positive")
        }
        seen = pl.Series("in_training", tables.row_names(ids)).is_in(
            loaded.provenance.get("training_rows", [])
        )
        predictions = ids.hstack(scored)
        if seen.any():
            predictions.insert_column(predictions.width - 1, seen)
        draft.write_table(
            "predictions", predictions.sort("score", descending=True, maintain_order=True)
        )
        draft.summary["counts"] = call_counts(scored) | {"in_training": seen.sum()}
        draft.summary["threshold"] = loaded.threshold
        draft.add_inputs([model_path, source])
        write_report(draft, predict_page(draft))
    return draft
