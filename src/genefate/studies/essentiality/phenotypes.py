"""Labels from lethal and viable records, by the essentiality score of Campos and others 2020."""

import numpy as np
import polars as pl

from genefate.formats.phenotypes import ALLELE_HEADINGS, PHENOTYPE_HEADINGS, allele_genes, outcomes
from genefate.formats.table import Table
from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN
from genefate.genome.roles import Source
from genefate.run.errors import AnyPath, some
from genefate.studies.essentiality.labels import CONDITIONAL, Known
from genefate.studies.essentiality.question import ESSENTIALITY
from genefate.studies.labels import Labels, id_columns, read_label_table
from genefate.studies.question import name_ranks

_ESSENTIAL_ABOVE, _NON_ESSENTIAL_BELOW = 0.9, 0.1


def read_phenotypes(genome: Genome, path: AnyPath) -> Known:
    table = read_label_table(ESSENTIALITY, path, [*ALLELE_HEADINGS, *PHENOTYPE_HEADINGS])
    column = table.find(*PHENOTYPE_HEADINGS)
    if column is None and len(table.names) == 2:
        column = 1 - id_columns(genome, ESSENTIALITY, table)[0]
    phenotypes = table.text("phenotype" if column is None else column)
    lethal = outcomes(phenotypes)
    if not lethal.count():
        problem = f"no phenotype is lethal or viable. They are {some(phenotypes.unique().sort())}"
        raise table.error(problem, "Write lethal, inviable or viable, or give a list as --labels")
    table, lethal = table.take(lethal.is_not_null().to_numpy()), lethal.drop_nulls()
    records = _gene_records(genome, table)
    records = records.with_columns(lethal=lethal[records["row"]], line=table.lines[records["row"]])
    genes = (
        records.filter(pl.col("position") != UNKNOWN)
        .group_by("position")
        .agg(pl.col("line").min(), lethal=pl.sum("lethal"), viable=(~pl.col("lethal")).sum())
        .with_columns(score=(pl.col("lethal") / (pl.col("lethal") + pl.col("viable"))) ** 2)
    )
    genes = genes[np.argsort(name_ranks(genome)[genes["position"]])]
    positions, scores = genes["position"].to_numpy(), genes["score"].to_numpy()
    essential = scores > _ESSENTIAL_ABOVE
    conditional = ~essential & (scores >= _NON_ESSENTIAL_BELOW)
    strangers = records.filter(position=UNKNOWN).unique("name", keep="first", maintain_order=True)
    set_aside = strangers.select(
        pl.col("line").cast(pl.Int64),
        genes="name",
        reason=pl.lit("with a name that matches no single gene"),
    )
    labels = Labels(
        table.path,
        positions[:, None],
        essential.astype(np.int64),
        genes["line"].to_numpy(),
        set_aside,
    )
    classes = np.select([essential, conditional], ["essential", CONDITIONAL], "non-essential")
    listed = genes.select(
        pl.Series("gene", genome.genes)[positions],
        "lethal",
        "viable",
        pl.col("score").round(4).alias("essentiality_score"),
        pl.Series("class", classes),
    )
    return Known.split(genome, labels, conditional, listed)


def _gene_records(genome: Genome, table: Table) -> pl.DataFrame:
    """The `row`, `name` and `position` of each gene that a record is about."""
    source = Source("phenotypes", "phenotypes", table.path)
    records = allele_genes(table)
    if records is None:
        names = table.text(id_columns(genome, ESSENTIALITY, table)[0]).alias("name")
        records = names.to_frame().with_row_index("row")
        return records.with_columns(position=genome.match(source, names))
    # Drivers and markers from other species are written as Scer\GAL4.
    records = records.filter(~pl.col("name").str.contains("\\", literal=True))
    symbols = records["name"].to_list()
    # Letter case tells fly genes apart, and the table names thousands that are in no genome.
    known = {*genome.genes, *(name for tier in genome.ids.aliases for name, _ in tier)}
    genes = np.where([name in known for name in symbols], genome.ids.resolve(symbols), UNKNOWN)
    return records.with_columns(position=genome.record(source, symbols, genes))
