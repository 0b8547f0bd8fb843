"""The manifest's `[homology]` table."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from genefate.genome.genome import Genome

_CHOICES = {
    "search": ("builtin", "diamond"),
    "clustering": ("markov", "single_linkage"),
    "kaks": ("yn00", "ng86"),
}
_CHEN_EVALUE = 1e-4


@dataclass(frozen=True)
class Settings:
    search: str = "builtin"
    evalue: float = 1e-5
    clustering: str = "markov"
    kaks: str = "yn00"
    outgroup: str | None = None
    event_borders: Sequence[float] = ()


def homology_settings(genome: Genome) -> Settings:
    given = {key.lower(): value for key, value in genome.settings.items()}
    error, keys = genome.manifest.error, [field.name for field in fields(Settings)]
    choices = _CHOICES | {"outgroup": tuple(other.name for other in genome.species)}
    for key, value in given.items():
        if key not in keys:
            raise error(
                f"{key!r} is not a key of [homology]", f"Choose from {', '.join(keys)}", key
            )
        if key == "evalue":
            if not _is_positive(value) or value > 1:
                raise error(f"evalue is {value!r}", "Give a number above 0 and up to 1", key)
            continue
        if key == "event_borders":
            if not isinstance(value, list) or not all(map(_is_positive, value)):
                raise error(
                    f"{key} is {value!r}", "Give a list of Ks values, as in [1.7, 3.3]", key
                )
            given[key] = sorted(value)
            continue
        spellings = {_spelling(choice): choice for choice in choices[key]}
        if _spelling(value) not in spellings:
            remedy = f"Choose from {', '.join(choices[key]) or 'the [[species]], after adding one'}"
            raise error(f"{key} is {value!r}", remedy, key)
        given[key] = spellings[_spelling(value)]
    if given.get("clustering") == "single_linkage":
        given.setdefault("evalue", _CHEN_EVALUE)
    return Settings(**given)


def _is_positive(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and value > 0


def _spelling(word: object) -> str:
    return str(word).lower().replace(" ", "_").replace("-", "_")
