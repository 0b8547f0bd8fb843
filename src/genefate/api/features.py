"""`genefate features`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from genefate.features.genes import COMMON_EVIDENCE, GeneFeatures, gather
from genefate.features.pairs import PairFeatures
from genefate.formats.table import first_true
from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN
from genefate.run.errors import AnyPath
from genefate.run.files import whole_file, write_tsv
from genefate.run.parallel import blocks
from genefate.run.progress import track
from genefate.studies.labels import id_columns, read_label_table
from genefate.studies.question import RowFeatures
from genefate.studies.redundancy.question import REDUNDANCY

_ROWS_PER_BLOCK = 10_000


def compute_features(
    manifest: AnyPath,
    *,
    pairs: AnyPath | None = None,
    output: AnyPath | None = None,
    jobs: int | None = None,
) -> pl.LazyFrame:
    """Every gene's features, or those of the `pairs` in a table, one row for each of its rows.

    With `output` they are written there in blocks, and the frame reads that file. Unknown is null.
    """
    genome = Genome.open(manifest)
    genes = np.arange(len(genome.genes))[:, None] if pairs is None else _listed_pairs(genome, pairs)
    evidence = gather(genome, COMMON_EVIDENCE, jobs)
    features: RowFeatures = GeneFeatures(evidence) if pairs is None else PairFeatures(evidence)
    ids = ["gene"] if pairs is None else list(REDUNDANCY.id_columns)
    names = [feature.name for feature in features.features]
    if not names:
        remedy = "Add proteins, expression or other evidence; `genefate check` lists the kinds"
        raise genome.manifest.error("no file here describes the genes", remedy)

    def parts() -> Iterator[pl.DataFrame]:
        for block in track(blocks(len(genes), _ROWS_PER_BLOCK), "Computing features"):
            rows = pl.DataFrame(
                dict(zip(ids, map(pl.Series(genome.genes).gather, genes[block].T), strict=True))
            )
            yield rows.hstack(
                pl.DataFrame(features.values(genes[block]), names, orient="row").fill_nan(None)
            )

    if output is None:
        return pl.concat(parts()).lazy()
    with whole_file(output, inputs=[*genome.manifest.files, pairs or manifest]) as scratch:
        write_tsv(scratch, parts())
    schema = dict.fromkeys(ids, pl.String()) | dict.fromkeys(names, pl.Float32())
    return pl.scan_csv(Path(output), separator="\t", schema=schema, glob=False)


def _listed_pairs(genome: Genome, path: AnyPath) -> np.ndarray:
    table = read_label_table(REDUNDANCY, path, [])
    names = [table.text(column) for column in id_columns(genome, REDUNDANCY, table)]
    genes = np.column_stack([genome.ids.resolve(column) for column in names])
    if (cell := first_true(genes.ravel() == UNKNOWN)) is not None:
        row, side = divmod(cell, 2)
        problem = f"{names[side][row]!r} matches no single gene"
        raise table.error(problem, "Correct or delete the row, or add aliases to the manifest", row)
    return genes
