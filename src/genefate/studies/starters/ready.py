"""Ready answers for Arabidopsis: a study's results, cut down to what it computed."""

import json
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from genefate.run.results import SUMMARY, Results
from genefate.studies.answers import ANSWERS, NONE, Answers

EXPLAINED_PARALOGS = 3

_KEPT = ("format_version", "genefate", "command", "study", "counts")
_METRICS = ("auroc", "auroc_interval", "rows", "positives")


class ReadyAnswers(Answers):
    @cached_property
    def gene_table(self) -> pl.DataFrame:
        return pl.DataFrame({"gene": self.genes}).with_columns(symbol=pl.lit(None, pl.String))


def write_ready(results: Results, labels: str, folder: Path) -> None:
    """Labels, symbols and positions are others' data, and stay out. `labels` credits them."""
    arrays = dict(np.load(results.folder / ANSWERS))
    genes = arrays["genes"]
    arrays |= {name: arrays[name][:0] for name in arrays if name.startswith("alias")}
    arrays["genes"] = np.asfortranarray(genes, np.min_scalar_type(genes.max()))
    arrays["label"][:] = NONE
    explained = _leading(genes, arrays.get("detail partner", arrays["score"]))
    explained |= arrays["call"] == 1
    arrays["reason effects"] = (
        np.sign(arrays["reason effects"]).astype(np.int8) * explained[:, None]
    )
    unused = arrays["reason effects"] == 0
    for name in ("columns", "values", "levels"):
        arrays[f"reason {name}"][unused] = 0
    arrays["reason columns"] = arrays["reason columns"].astype(np.int16)
    # Two figures are all that a score or a reason is good for, and they pack far better.
    for name in [name for name in arrays if name.startswith(("score", "detail", "reason values"))]:
        distinct, places = np.unique(arrays[name], return_inverse=True)
        pattern = ".3f" if genes.shape[1] == 1 and name == "score" else ".2f"
        pattern = ".2g" if name == "reason values" else pattern
        short = np.array([format(value, pattern) for value in distinct.tolist()], np.float32)
        arrays[name] = short[places].reshape(arrays[name].shape)
    full = results.summary
    summary = {key: full[key] for key in _KEPT} | {
        "files": [ANSWERS, SUMMARY],
        "tables": {},
        "labels": labels,
        "genome": {key: full["genome"][key] for key in ("name", "genes", "simulated")},
        "metrics": {key: full["metrics"][key] for key in _METRICS},
    }
    folder.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(folder / ANSWERS, **arrays)
    (folder / SUMMARY).write_text(json.dumps(summary, indent=1) + "\n", encoding="utf-8")


def _leading(genes: np.ndarray, merit: np.ndarray) -> np.ndarray:
    """The rows that are among the best few of one of their genes."""
    rows = pl.DataFrame({"gene": genes.ravel(), "merit": merit.repeat(genes.shape[1])})
    rank = pl.col("merit").rank("ordinal", descending=True).over("gene")
    is_leading = rows.select(rank <= EXPLAINED_PARALOGS).to_series().to_numpy()
    return is_leading.reshape(genes.shape).max(axis=1)
