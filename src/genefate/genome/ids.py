"""The one place that decides which gene a name means."""

import difflib
import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

UNKNOWN = -1

# How the names of transcripts, proteins and versions extend a gene's.
ISOFORM_SUFFIXES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"[.\-](p\d*|cds\d*|pep|protein)$",
        r"(\.t\d+|[.\-]mRNA[.\-]?\d+|-[RP][A-Z]{1,2}|_[TP]\d{2,3}|-T\d+|_i\d+|\.novel\d+)$",
        r"(?:(?<=\.\d)|(?<=\.\d\d))[a-z]$",
        r"\.\d{1,2}$",
    )
]
_PREFIX = re.compile(
    r"(?i)^((gene|transcript|protein|mrna|rna|cds)[:\-]|[a-z][\w/\-]*:|\d+\.(?=\D))"
)
_ACCESSION = re.compile(r"\D\d|\d\D")
_LONG_NUMBER = re.compile(r"\d{4}")

Alias = tuple[str, int]


class GeneIds:
    """Maps names to positions in `genes`.

    A name is tried as written, then in any case, then without prefixes and isoform suffixes. Ids
    go before each tier of `aliases`. A name of several genes matches none of them.
    """

    def __init__(self, genes: Sequence[str], aliases: Iterable[Iterable[Alias]] = ()) -> None:
        self.genes = list(genes)
        self.aliases = [list(tier) for tier in aliases]
        tiers = [[(gene, at) for at, gene in enumerate(genes)], *self.aliases]
        exact = [_unique(tier) for tier in tiers]
        folded = [_unique((name.casefold(), at) for name, at in tier) for tier in tiers]
        # An id in another case is surer than a synonym in this one.
        self._exact = _merged([*exact[:2]])
        self._late_exact = _merged(exact[2:])
        self._folded = _merged(folded[:2])
        self._late_folded = _merged(folded[2:])
        self._own = folded[0].keys()
        self._versionless: dict[str, int] | None = None

    def resolve(self, names: Iterable[str]) -> np.ndarray:
        """Each name's position, or `UNKNOWN`."""
        names = list(names)
        found = {name: self.find(name) for name in set(names)}
        return np.fromiter(map(found.__getitem__, names), np.int64, len(names))

    def find(self, name: str) -> int:
        for form in _forms(name.strip()):
            key = form.casefold()
            # NRT2.4 is no isoform of the gene whose symbol is NRT2.
            is_numbered = name.partition(f"{form}.")[2][:1].isdigit()
            if is_numbered and not _LONG_NUMBER.search(form) and key not in self._own:
                continue
            for position in (
                self._exact.get(form),
                self._folded.get(key),
                self._late_exact.get(form),
                self._late_folded.get(key),
            ):
                if position is not None:
                    return position
        stems = self._stems()
        keys = (form.casefold() for form in _forms(name.strip()))
        return next((stems[key] for key in keys if key in stems), UNKNOWN)

    def sharing(self, name: str) -> list[str]:
        """The genes that have this name among their aliases."""
        key = name.strip().casefold()
        found = {at for tier in self.aliases for alias, at in tier if alias.casefold() == key}
        return [self.genes[at] for at in sorted(found)]

    def near(self, name: str) -> list[str]:
        """Names that a slip of the keyboard could have turned into this one."""
        key = name.strip().casefold()
        names = {
            n.casefold(): n for n in [*self._late_exact, *self._exact] if abs(len(n) - len(key)) < 2
        }
        # One slip leaves one half of a name whole.
        half = len(key) // 2
        likely = [other for other in names if key[:half] in other or key[half:] in other]
        return [names[other] for other in difflib.get_close_matches(key, likely, 3, 0.75)]

    def _stems(self) -> dict[str, int]:
        """Names without their last number, if that is a version and not what tells genes apart."""
        if self._versionless is None:
            self._versionless = {}
            for tier in reversed(
                [zip(self.genes, range(len(self.genes)), strict=True), *self.aliases[:1]]
            ):
                stems = _unique(
                    (name[: suffix.start()].casefold(), at)
                    for name, at in tier
                    if (suffix := ISOFORM_SUFFIXES[-1].search(name)) and _LONG_NUMBER.search(name)
                )
                if sum(at == UNKNOWN for at in stems.values()) <= 0.01 * len(stems):
                    self._versionless |= stems
        return self._versionless


def without_prefix(name: str) -> str:
    return _PREFIX.sub("", name)


def _forms(name: str) -> Iterator[str]:
    """A name, then ever shorter names that it may stand for."""
    # Between bars, a word is a database or species, and may by chance be a gene's symbol too.
    fields = [f for f in name.split("|") if _ACCESSION.search(f)] if "|" in name else []
    for whole in [name, *fields]:
        for form in dict.fromkeys([whole, without_prefix(whole)]):
            while form:
                yield form
                suffix = next(filter(None, (s.search(form) for s in ISOFORM_SUFFIXES)), None)
                form = form[: suffix.start()] if suffix else ""


def _unique(aliases: Iterable[Alias]) -> dict[str, int]:
    found: dict[str, int] = {}
    for name, position in aliases:
        found[name] = position if found.get(name, position) == position else UNKNOWN
    return found


def _merged(tiers: Sequence[dict[str, int]]) -> dict[str, int]:
    return {name: position for tier in reversed(tiers) for name, position in tier.items()}
