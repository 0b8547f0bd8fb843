"""GO annotations, without the rows that restate a mutant's phenotype."""

import functools
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from genefate.formats.gaf import is_gaf, read_gaf
from genefate.formats.obo import ASPECT_LETTERS, Ontology, read_ontology
from genefate.formats.table import CELL_BREAK
from genefate.formats.tabular import SPREADSHEET_SUFFIXES
from genefate.genome.ids import UNKNOWN
from genefate.genome.memberships import Memberships
from genefate.genome.roles import GENE_TABLE_OPTIONS, Role, Source
from genefate.genome.tables import gene_rows, source_table

if TYPE_CHECKING:
    from genefate.genome.genome import Genome

ASPECTS = {"F": "function", "C": "component", "P": "process"}

# From mutants and genetic interactions; a curator's inference from other rows; and "no data".
_LEFT_OUT_EVIDENCE = ["IMP", "IGI", "HMP", "HGI", "IC", "ND"]
_EVIDENCE = [
    *_LEFT_OUT_EVIDENCE,
    *("EXP", "IDA", "IPI", "IEP", "HTP", "HDA", "HEP", "IBA", "IBD", "IKR", "IRD"),
    *("ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "TAS", "NAS", "IEA"),
]
_EVIDENCE_HEADINGS = ["evidence", "evidence_code", "GO term evidence code"]
_ROOTS = {"GO:0008150", "GO:0003674", "GO:0005575", "all"}


def merged_ontology(genome: "Genome") -> Ontology:
    merged = Ontology()
    for part in genome.load(ONTOLOGY).values():
        merged.names |= part.names
        merged.aspects |= part.aspects
        merged.parents |= part.parents
    return merged


def _read(genome: "Genome", source: Source) -> dict[str, Memberships]:
    """For each aspect, the genes' terms and all their ancestors."""
    is_table = source.path.suffix.lower() in SPREADSHEET_SUFFIXES or not is_gaf(source.path)
    rows = _table_rows(genome, source) if is_table else _gaf_rows(genome, source)
    ontology = merged_ontology(genome)
    listed = pl.col("term").replace_strict(ontology.aspects, default=None, return_dtype=pl.String)
    rows = rows.with_columns(aspect=pl.coalesce("aspect", listed))
    if rows["evidence"].null_count() > 0.1 * rows.height:
        genome.note(
            f"{source.path.name} lacks evidence codes, so its process terms are left out: many "
            "come from mutant phenotypes and would restate the label. A GAF file keeps the others."
        )
    if rows["aspect"].null_count() > 0.5 * rows.height:
        genome.note(
            f"Most terms of {source.path.name} are left out, as nothing says which are processes. "
            "Add go-basic.obo to the manifest as ontology."
        )
    rows = rows.filter(
        ~pl.col("evidence").is_in(_LEFT_OUT_EVIDENCE).fill_null(False),
        pl.col("evidence").is_not_null() | (pl.col("aspect") != "P"),
        ~pl.col("term").is_in(_ROOTS),
        pl.col("gene") != UNKNOWN,
    )
    return {
        name: _with_ancestors(len(genome.genes), rows.filter(aspect=aspect), ontology)
        for aspect, name in ASPECTS.items()
        if aspect in rows["aspect"]
    }


def _with_ancestors(gene_count: int, rows: pl.DataFrame, ontology: Ontology) -> Memberships:
    def lineage(term: str) -> list[str]:
        found, waiting = {term}, [term]
        while waiting:
            parents = set(ontology.parents.get(waiting.pop(), ())) - found
            found |= parents
            waiting += parents
        aspect = ontology.aspects.get(term)
        return [other for other in found - _ROOTS if ontology.aspects.get(other, aspect) == aspect]

    terms = rows["term"].unique().to_list()
    lineages = pl.DataFrame({"term": terms, "ancestor": list(map(lineage, terms))}).explode(
        "ancestor"
    )
    rows = (
        rows.select("gene", "term")
        .unique()
        .join(lineages, on="term")
        .select("gene", "ancestor")
        .unique()
    )
    return Memberships.from_rows(
        gene_count, rows["gene"].to_numpy(), rows["ancestor"].to_list(), ontology.names
    )


def _gaf_rows(genome: "Genome", source: Source) -> pl.DataFrame:
    rows = read_gaf(source.path)

    @functools.cache
    def gene(identifier: str, symbol: str, synonyms: str) -> int:
        found = map(genome.ids.find, [identifier, *synonyms.split("|")[:1], symbol])
        return next((position for position in found if position != UNKNOWN), UNKNOWN)

    genes = np.array(
        [gene(*names) for names in rows.select("id", "symbol", "synonyms").iter_rows()], np.int64
    )
    genome.record(source, rows["id"].to_list(), genes)
    return rows.select("term", "evidence", "aspect", gene=genes)


def _table_rows(genome: "Genome", source: Source) -> pl.DataFrame:
    table = source_table(source, _EVIDENCE_HEADINGS)
    _, genes = gene_rows(genome, source, table)
    terms = table.rows.str.extract_all(r"(?i)GO[:_]\d{7}")
    if not terms.list.len().sum():
        raise table.error("there is no GO term in this", "Write terms as in GO:0005634")
    cells = table.rows.str.to_uppercase()
    words = (
        cells.str.replace_all("[,;|]", CELL_BREAK)
        .str.split(CELL_BREAK)
        .list.eval(pl.element().str.strip_chars())
    )
    # Wherever its column stands, evidence is known by its codes. Anything else is no evidence.
    codes = words.list.eval(pl.element().filter(pl.element().is_in(_EVIDENCE)))
    aspect = table.find("aspect", "ontology", "GO domain", "category")
    rows = pl.DataFrame({"gene": genes, "term": terms, "codes": codes}).with_columns(
        aspect=pl.lit(None, pl.String) if aspect is None else table.text(aspect)
    )
    # A row is as suspect as the worst of its codes.
    worst = pl.col("codes").list.eval(pl.element().sort_by(pl.element().is_in(_LEFT_OUT_EVIDENCE)))
    rows = rows.filter(~cells.str.contains(rf"{CELL_BREAK}NOT\b")).select(
        "gene",
        "term",
        evidence=worst.list.last(),
        aspect=pl.col("aspect").str.to_lowercase().replace_strict(ASPECT_LETTERS, default=None),
    )
    term = pl.col("term").str.to_uppercase().str.replace("_", ":")
    return rows.explode("term").drop_nulls("term").with_columns(term)


GO = Role(
    "go",
    "a GAF file, or a table of genes and GO terms",
    "shared functions and locations",
    _read,
    GENE_TABLE_OPTIONS,
)
ONTOLOGY = Role(
    "ontology",
    "go-basic.obo",
    "names and ancestors of GO terms",
    lambda _, source: read_ontology(source.path),
    many=True,
)
