"""Records of mutant phenotypes: FlyBase's two tables, or any table of gene and phenotype."""

import polars as pl

from genefate.formats.table import Table

ALLELE_HEADINGS = ["allele_symbol", "genotype_symbols"]
PHENOTYPE_HEADINGS = ["phenotype", "phenotype_name", "phenotypes", "viability", "observable"]

_NEGATED = r"\b(non|not)[\W_]*"
_DEAD = rf"inviable|unviable|{_NEGATED}viable"
_ALIVE = rf"{_NEGATED}(lethal|essential)"


def outcomes(phenotypes: pl.Series) -> pl.Series:
    """True for a lethal record, false for a viable one, and null for any other."""
    # FlyBase ends a record with the other alleles of the cross, whose names may hold any word.
    text = pl.lit(phenotypes).str.to_lowercase().str.replace(r"[,(] ?with .*", "")
    has = text.str.contains
    outcome = (
        pl.when(has(r"synthetic"))
        .then(None)
        .when(has(_ALIVE))
        .then(False)
        .when(has(rf"{_DEAD}|lethal|^essential$"))
        .then(True)
        .when(has("viable"))
        .then(False)
    )
    return pl.select(outcome).to_series()


def allele_genes(table: Table) -> pl.DataFrame | None:
    """For a FlyBase table, `row` and the `name` of each gene that has an allele in it."""
    column = table.find(*ALLELE_HEADINGS)
    if column is None:
        return None
    # A symbol may itself hold brackets, as su(w[a]) does, and an allele spaces or slashes.
    alleles = table.text(column).str.extract_all(r"(?:[^\s/\[\]]|\[[^\]]*\])+").alias("name")
    names = alleles.list.eval(
        pl.element().filter(pl.element().str.ends_with("]")).str.replace(r"\[[^\[]*$", "")
    )
    rows = names.to_frame().with_row_index("row").explode("name").drop_nulls()
    return rows.unique(maintain_order=True)
