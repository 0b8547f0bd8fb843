"""Genes that neither the annotation nor the sequences have."""

from genefate.genome.roles import GENE_TABLE_OPTIONS, Role, Source
from genefate.genome.tables import column_position, source_table


def listed_genes(source: Source) -> list[str]:
    table = source_table(source)
    names = table.text(column_position(table, source.options.get("gene", 1)))
    return [name for name in names if name]


GENES = Role(
    "genes",
    "any table with gene ids in its first column",
    "genes that the annotation and the sequences lack",
    lambda genome, source: genome.match(source, listed_genes(source)),
    GENE_TABLE_OPTIONS,
    many=True,
)
