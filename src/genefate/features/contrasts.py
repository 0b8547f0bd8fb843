"""Fold changes from the samples of an expression set and their sample sheet."""

import warnings
from importlib.metadata import PackageNotFoundError, version

import numpy as np

from genefate.formats.sample_sheet import Design
from genefate.genome.genome import Genome
from genefate.genome.roles import Source
from genefate.genome.sources.expression import Expression
from genefate.run.cache import Arrays, cached
from genefate.run.parallel import core_count

_SIGNIFICANCE = 0.05


def fold_changes(genome: Genome, source: Source, data: Expression, jobs: int | None) -> Expression:
    """Each condition against its control: by DESeq2 for counts with replicates, else plainly."""
    design = data.design
    assert design is not None
    names = [f"{condition} against {control}" for condition, control in design.controls.items()]
    if data.counts is None or len(set(design.conditions)) == len(design.conditions):
        if data.counts is not None:
            genome.note(f"{source.name} has no replicates, so its fold changes are not tested.")
        return Expression(_differences(data.values, design), names, is_change=True)
    try:
        key = [data.counts, design, version("pydeseq2")]
    except PackageNotFoundError as error:
        problem = "counts with a sample sheet need PyDESeq2, which is not installed"
        remedy = "Install it with pip install 'genefate[counts]', or give fold changes"
        raise genome.manifest.error(problem, remedy, "samples") from error
    counts = data.counts
    tested = cached("contrasts", key, lambda: _deseq(counts, design, jobs))
    return Expression(tested["changes"], names, is_change=True, significant=tested["significant"])


def _differences(values: np.ndarray, design: Design) -> np.ndarray:
    conditions = np.array(design.conditions)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        means = {name: np.nanmean(values[:, conditions == name], axis=1) for name in conditions}
    return np.column_stack([means[name] - means[other] for name, other in design.controls.items()])


def _deseq(counts: np.ndarray, design: Design, jobs: int | None) -> Arrays:
    import pandas as pd
    from pydeseq2.dds import DeseqDataSet
    from pydeseq2.default_inference import DefaultInference
    from pydeseq2.ds import DeseqStats

    # Users' names for conditions need not be valid in a formula.
    codes = {name: f"c{at}" for at, name in enumerate(dict.fromkeys(design.conditions))}
    samples = [f"s{at}" for at in range(len(design.conditions))]
    genes = np.flatnonzero(counts.sum(axis=1) > 0)
    changes = np.full((len(counts), len(design.controls)), np.nan, np.float32)
    changes[counts.sum(axis=1) == 0] = 0
    significant = np.zeros(changes.shape, bool)
    inference = DefaultInference(n_cpus=core_count(jobs))
    with warnings.catch_warnings(action="ignore"):
        data = DeseqDataSet(
            counts=pd.DataFrame(counts[genes].T.round().astype(int), samples, genes.astype(str)),
            metadata=pd.DataFrame({"condition": [codes[c] for c in design.conditions]}, samples),
            design="~condition",
            inference=inference,
            quiet=True,
        )
        data.deseq2()
        for at, (name, control) in enumerate(design.controls.items()):
            contrast = ["condition", codes[name], codes[control]]
            test = DeseqStats(data, contrast, alpha=_SIGNIFICANCE, inference=inference, quiet=True)
            test.summary()
            changes[genes, at] = test.results_df["log2FoldChange"]
            significant[genes, at] = test.results_df["padj"] < _SIGNIFICANCE
    return {"changes": changes, "significant": significant}
