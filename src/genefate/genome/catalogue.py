"""Which genes a genome has, from its annotation and sequences, and what else they are called."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import polars as pl

from genefate.formats.fasta import Fasta, read_fasta
from genefate.formats.gene_models import GeneModels
from genefate.formats.table import MISSING
from genefate.genome.fasta_names import gene_names, hidden_isoform_share, record_genes, record_names
from genefate.genome.ids import UNKNOWN, Alias, GeneIds, without_prefix
from genefate.genome.roles import Source
from genefate.genome.sources.aliases import alias_rows
from genefate.genome.sources.annotation import read_annotation
from genefate.genome.sources.gene_lists import listed_genes
from genefate.run.errors import InputError, some

if TYPE_CHECKING:
    from genefate.genome.manifest import Manifest

# Recent copies make up to a twentieth of a genome look like isoforms.
_MOST_ISOFORMS = 0.15


@dataclass(frozen=True)
class Catalogue:
    ids: GeneIds
    symbols: dict[int, str] = field(default_factory=dict)
    positions: pl.DataFrame | None = None
    models: GeneModels | None = None  # the whole annotation, pseudogenes and RNA genes too
    fasta: dict[Source, Fasta] = field(default_factory=dict)


def build_catalogue(manifest: "Manifest") -> Catalogue | None:
    """The annotation's coding genes, then any others that have a sequence or are listed."""

    def sources(*roles: str) -> list[Source]:
        return [source for role in roles for source in manifest.sources if source.role == role]

    annotation = sources("annotation")
    catalogue = _annotated(read_annotation(annotation[0])) if annotation else Catalogue(GeneIds([]))
    tables = [alias_rows(source) for source in sources("aliases")]
    catalogue = _with_aliases(catalogue, tables)
    fasta = {source: read_fasta(source.path) for source in sources("coding_sequences", "proteins")}
    # NCBI's coding sequences name the genes of its proteins. Otherwise the larger file leads.
    for records in sorted(
        fasta.values(), key=lambda f: ("[protein_id=" not in f.headers[0], -len(f.headers))
    ):
        catalogue = _with_aliases(_with_sequences(catalogue, records), tables)
    for source in sources("genes"):
        catalogue = _with_aliases(_with_genes(catalogue, gene_names(listed_genes(source))), tables)
    if not catalogue.ids.genes:
        return None
    positions = catalogue.positions
    if positions is not None:
        positions = pl.concat(
            [positions, positions.clear(len(catalogue.ids.genes) - len(positions))]
        )
    return replace(catalogue, positions=positions, fasta=fasta)


def catalogue_of_names(names: Sequence[str]) -> Catalogue:
    known = [name for name in dict.fromkeys(names) if name.lower() not in MISSING]
    return _with_genes(Catalogue(GeneIds([])), gene_names(known))


def _annotated(models: GeneModels) -> Catalogue:
    genes = models.genes.filter("coding").with_row_index("position")
    names = models.names.join(genes.select("key", "position"), on="key", maintain_order="left")
    tiers: list[list[Alias]] = [[], []]
    for name, synonym, position in names.select("name", "synonym", "position").iter_rows():
        tiers[synonym] += [(form, position) for form in {name, without_prefix(name)}]
        if "/" in name:
            tiers[1] += [(part, position) for part in name.split("/")]
    symbols = genes.filter(pl.col("symbol") != pl.col("gene")).select("position", "symbol")
    return Catalogue(
        GeneIds(genes["gene"].to_list(), tiers),
        dict(symbols.iter_rows()),
        genes.select("chromosome", "start", "end", "strand"),
        models,
    )


def _with_sequences(catalogue: Catalogue, fasta: Fasta) -> Catalogue:
    found = record_genes(catalogue.ids, fasta)
    strangers = [record for record, gene in enumerate(found) if gene == UNKNOWN]
    known = len(catalogue.ids.genes)
    if known and len(set(found) - {UNKNOWN}) < 0.5 * min(known, len(strangers)):
        raise InputError(
            f"{len(strangers):,} of its {len(found):,} sequences match no gene. It has "
            f"{some(fasta.headers[at].split()[0] for at in strangers[:3])}, "
            f"where the genome has {some(catalogue.ids.genes[:3])}",
            "Use files from one release of one assembly, or add a table that links the two kinds "
            "of id to the manifest as aliases",
            path=fasta.path,
        )
    if catalogue.models is not None:
        others = GeneIds(catalogue.models.genes.filter(~pl.col("coding"))["gene"].to_list())
        non_coding = record_genes(others, fasta) if strangers and others.genes else found
        strangers = [record for record in strangers if non_coding[record] == UNKNOWN]
    new = gene_names(
        [fasta.headers[at] for at in strangers], [fasta.sequences[at] for at in strangers]
    )
    if not known and (
        (any(" isoform X2" in header for header in fasta.headers) and len(set(new)) == len(new))
        or hidden_isoform_share(fasta, new) > _MOST_ISOFORMS
    ):
        raise InputError(
            "it holds several isoforms of some genes, and its headers do not say of which",
            "Add the annotation (GFF3 or GTF) that came with it, put gene=NAME in each header, or "
            "keep one sequence for each gene",
            path=fasta.path,
        )
    catalogue = _with_genes(catalogue, new)
    found[strangers] = catalogue.ids.resolve(new)
    ids, names, synonyms = catalogue.ids, [], []
    for header, gene in zip(fasta.headers, found.tolist(), strict=True):
        if gene != UNKNOWN:
            sure, other = record_names(header)
            names += [(name, gene) for name in sure if name != ids.genes[gene]]
            synonyms += [(name, gene) for name in other]
    return _with_names(catalogue, names, synonyms)


def _with_genes(catalogue: Catalogue, names: Sequence[str]) -> Catalogue:
    ids = catalogue.ids
    new = [name for name in dict.fromkeys(names) if ids.find(name) == UNKNOWN]
    return replace(catalogue, ids=GeneIds([*ids.genes, *new], ids.aliases)) if new else catalogue


def _with_aliases(
    catalogue: Catalogue, tables: Sequence[Sequence[Sequence[list[str]]]]
) -> Catalogue:
    """Each row's names go to the gene that the first of its known names means.

    A column that lists several names in some row holds former names, which count for less.
    """
    for rows in tables if catalogue.ids.genes else ():
        names, synonyms = [], []
        symbols: dict[int, str] = {}
        lists = [max(map(len, column)) > 1 for column in zip(*rows, strict=True)][1:]
        current = {name for _, *cells in rows for name in _names_in(cells, lists, False)}
        for symbol, *cells in rows:
            own, former = (_names_in(cells, lists, is_list) for is_list in (False, True))
            known = [*own, *(name for name in former if name not in current)]
            gene = next((g for g in map(catalogue.ids.find, known) if g != UNKNOWN), UNKNOWN)
            if gene != UNKNOWN:
                symbols |= {gene: symbol[0]} if symbol else {}
                names += [(name, gene) for name in own]
                synonyms += [(name, gene) for name in former]
        catalogue = _with_names(
            replace(catalogue, symbols=symbols | catalogue.symbols), names, synonyms
        )
    return catalogue


def _names_in(cells: Sequence[list[str]], lists: Sequence[bool], is_list: bool) -> list[str]:
    return [
        name for cell, kind in zip(cells, lists, strict=True) if kind == is_list for name in cell
    ]


def _with_names(catalogue: Catalogue, names: list[Alias], synonyms: list[Alias]) -> Catalogue:
    ids = catalogue.ids
    tiers = zip(ids.aliases or [[], []], [names, synonyms], strict=True)
    return replace(catalogue, ids=GeneIds(ids.genes, [dict.fromkeys([*a, *b]) for a, b in tiers]))
