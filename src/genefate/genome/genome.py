"""A genome: its genes, and each of its files matched to them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import polars as pl

from genefate.formats.table import MISSING
from genefate.genome.catalogue import Catalogue, build_catalogue, catalogue_of_names
from genefate.genome.ids import UNKNOWN, GeneIds
from genefate.genome.manifest import Manifest, read_manifest
from genefate.genome.roles import Role, Source, all_roles
from genefate.genome.sources.sequences import CODING_SEQUENCES, PROTEINS, one_isoform_per_gene
from genefate.genome.splicing import spliced_isoforms
from genefate.run.errors import AnyPath, InputError, some

Loaded = TypeVar("Loaded")

# Fewer matches than this share, of both a source's ids and the genes, are accidents.
_ACCIDENTAL_SHARE = 0.01
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(rf"(?i)\d\d?-{_MONTH}(-\d+)?|{_MONTH}-\d\d|\d{{4}}-\d\d-\d\d( 00:00:00)?")


@dataclass(frozen=True)
class Match:
    """How a source's distinct ids fared, and which genes they cover."""

    matched: int
    lost: list[str]
    covered: np.ndarray

    @property
    def dates(self) -> list[str]:
        """Lost ids that look like gene names which a spreadsheet turned into dates."""
        return [name for name in self.lost if _DATE.fullmatch(name)]


class Genome:
    """Everything here is aligned with `genes`, and read on first use."""

    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.name = manifest.name
        self.settings = manifest.homology
        self.matches: dict[Source, Match] = {}
        self.notes: list[str] = []
        self.memo: dict[Any, Any] = {}  # what higher layers derived from this genome
        self._loaded: dict[Source, Any] = {}

    @staticmethod
    def open(path: AnyPath) -> "Genome":
        """From a manifest, or a FASTA file of proteins or coding sequences in its place."""
        return Genome(read_manifest(path))

    @cached_property
    def catalogue(self) -> Catalogue:
        return build_catalogue(self.manifest) or catalogue_of_names(
            _names_in_sources(self.manifest)
        )

    @property
    def ids(self) -> GeneIds:
        return self.catalogue.ids

    @property
    def genes(self) -> list[str]:
        """The protein-coding genes."""
        return self.ids.genes

    @property
    def positions(self) -> pl.DataFrame | None:
        """`chromosome, start, end, strand`, null for a gene that the annotation lacks."""
        return self.catalogue.positions

    @property
    def proteins(self) -> list[str]:
        """One per gene, without a final stop, and `""` where unknown."""
        return self._sequences[0]

    @property
    def coding_sequences(self) -> list[str]:
        """One per gene, of the protein's isoform where the files share it; `""` where unknown."""
        return self._sequences[1]

    @cached_property
    def species(self) -> list["Genome"]:
        return [Genome(manifest) for manifest in self.manifest.species]

    def sources(self, role: Role[Any]) -> list[Source]:
        return [source for source in self.manifest.sources if source.role == role.key]

    def load(self, role: Role[Loaded]) -> dict[Source, Loaded]:
        """Each file of a role, as its `read` returns it."""
        return {source: self.read(role, source) for source in self.sources(role)}

    def read(self, role: Role[Loaded], source: Source) -> Loaded:
        if source not in self._loaded:
            self._loaded[source] = role.read(self, source)
        return self._loaded[source]

    def load_one(self, role: Role[Loaded]) -> Loaded | None:
        return next(iter(self.load(role).values()), None)

    def note(self, text: str) -> None:
        """Record something that reports should say about this genome's files."""
        if text not in self.notes:
            self.notes.append(text)

    def match(self, source: Source, names: Iterable[str]) -> np.ndarray:
        """Each name's gene position or -1. Call once per source, as it records what was lost."""
        names = list(names)
        return self.record(source, names, self.ids.resolve(names))

    def match_pairs(
        self, source: Source, first: Iterable[str], second: Iterable[str]
    ) -> tuple[np.ndarray, np.ndarray]:
        a, b = self.match(source, [*first, *second]).reshape(2, -1)
        return a, b

    def record(self, source: Source, names: list[str], genes: np.ndarray) -> np.ndarray:
        """As `match`, for a source that has several ways to find its genes."""
        found = dict(zip(names, genes.tolist(), strict=True))
        lost = [n for n, gene in found.items() if gene == UNKNOWN and n.lower() not in MISSING]
        covered = np.zeros(len(self.genes), bool)
        covered[genes[genes != UNKNOWN]] = True
        match = Match(sum(gene != UNKNOWN for gene in found.values()), lost, covered)
        if match.matched <= _ACCIDENTAL_SHARE * min(len(lost), len(self.genes)):
            share = (
                f"only {match.matched} of its {len(found):,} ids"
                if match.matched
                else "none of its ids"
            )
            raise InputError(
                f"{share} match a gene. It has {some(lost or found, 3)}, where the genome has "
                f"{some(self.genes, 3)}",
                "Check that it is for this species and annotation, or add a table that links the "
                "two kinds of id to the manifest as aliases",
                path=source.path,
            )
        self.matches[source] = match
        if match.dates:
            self.note(
                f"In {source.path.name}, a spreadsheet has turned gene names into dates "
                f"({some(match.dates)}), so those rows are not used. Format the column as text."
            )
        return genes

    @cached_property
    def _sequences(self) -> tuple[list[str], list[str]]:
        proteins, coding = self.load_one(PROTEINS), self.load_one(CODING_SEQUENCES)
        if coding is None:
            coding = spliced_isoforms(self, has_proteins=proteins is not None)
        return one_isoform_per_gene(len(self.genes), proteins, coding, self.manifest.genetic_code)


class _NameCollector(Genome):
    """Stands in while a genome has no list of genes, to learn which ids its sources hold."""

    class Collected(Exception):
        pass

    @cached_property
    def catalogue(self) -> Catalogue:
        return catalogue_of_names([])

    def record(self, source: Source, names: list[str], genes: np.ndarray) -> np.ndarray:
        raise self.Collected(names)


def _names_in_sources(manifest: Manifest) -> list[str]:
    """The ids of the first source that names genes, trying those that span the genome first."""
    spanning = ["families", "hits", "expression", "domains"]
    for source in sorted(manifest.sources, key=lambda s: [*spanning, s.role].index(s.role)):
        try:
            all_roles()[source.role].read(
                _NameCollector(replace(manifest, sources=[source])), source
            )
        except _NameCollector.Collected as collected:
            return list(collected.args[0])
    raise manifest.error("no file lists the genes", "Add the proteins or the annotation")
