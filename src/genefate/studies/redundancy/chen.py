"""The labels, attributes and contexts of Chen and others 2010."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from genefate.features.evolution import known_paralogs, pair_closeness
from genefate.formats.tabular import read_table
from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN
from genefate.genome.roles import Source
from genefate.genome.sources.expression import EXPRESSION
from genefate.genome.tables import GENE_HEADINGS, gene_rows
from genefate.run.errors import AnyPath, some
from genefate.studies.labels import Labels
from genefate.studies.question import name_ranks, row_keys
from genefate.studies.study import Study

RECIPE = "chen2010"

_ATTRIBUTES = re.compile(
    r"sequence (identity|similarity)|hit strength.*|Ka|share of domains in common"
    r"|relative difference in (isoelectric point|protein weight in kDa)"
    r"|expression correlation in .*"
)


def with_closest_paralogs(
    genome: Genome, labels: Labels, tested: np.ndarray, path: AnyPath, jobs: int | None
) -> Labels:
    """A gene with a single-mutant phenotype is not redundant with its closest paralog.

    Genes with a label, and `tested` pairs, are passed over, as a double mutant says more.
    """
    table = read_table(path, expected=GENE_HEADINGS)
    genes = gene_rows(genome, Source("labels", "single mutants", table.path), table)[1]
    if (paralogs := known_paralogs(genome, jobs)) is None:
        return labels
    pairs = paralogs.pairs.select(
        "a", "b", closeness=np.nan_to_num(pair_closeness(paralogs.pairs)[1])
    )
    both = pl.concat([pairs, pairs.select(a="b", b="a", closeness="closeness")])
    both = both.filter(pl.col("a").is_in(genes[genes != UNKNOWN]))
    both = both.with_columns(rank=name_ranks(genome)[both["b"].to_numpy()])
    closest = both.sort("closeness", "rank", descending=[True, False]).unique(
        "a", keep="first", maintain_order=True
    )
    found = closest.select("a", "b").to_numpy()
    found = found[
        ~np.isin(found, labels.genes).any(axis=1) & ~np.isin(row_keys(found), row_keys(tested))
    ]
    return labels.joined(genome, found, np.zeros(len(found), np.int64))


def with_attributes(study: Study) -> Study:
    """Only what the paper measured: sequences, domains and correlation in each expression set."""
    kept = np.array([bool(_ATTRIBUTES.fullmatch(name)) for name in study.task.features.names])
    if not kept.any():
        raise study.genome.manifest.error(
            f"{RECIPE} has nothing to learn from", "Add proteins or expression"
        )
    return replace(study, task=study.task.with_columns(kept), columns=study.columns[kept])


def in_context(genome: Genome, context: str) -> Genome:
    """The genome with only the expression sets, or else samples, whose names have this word."""
    sources, offered = [], []
    for source, data in genome.load(EXPRESSION).items():
        # A name of its own keeps a saved model from being applied to all of the set's samples.
        renamed = replace(source, name=f"{source.name} ({context})")
        samples = [sample for sample in data.samples if context.lower() in sample.lower()]
        if context.lower() in f"{source.name} {source.options.get('category', '')}".lower():
            sources.append(renamed)
        elif samples and data.design is None:
            sources.append(replace(renamed, options={**source.options, "columns": samples}))
        offered.append(source.name)
    if not sources:
        raise genome.manifest.error(
            f"no expression set, category or sample has {context!r} in its name",
            f"The sets are {some(offered, 12)}" if offered else "Add expression sets",
        )
    genome = Genome(
        replace(
            genome.manifest,
            sources=[*(s for s in genome.manifest.sources if s.role != EXPRESSION.key), *sources],
        )
    )
    genome.note(
        f"Expression is taken only from {some(source.name for source in sources)}. "
        "The labels are not limited to this context."
    )
    return genome
