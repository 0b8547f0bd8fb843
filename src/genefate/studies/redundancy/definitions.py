"""Definitions of redundancy, from the phenotype classes of single and double mutants."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from genefate.formats.text import read_text
from genefate.run.errors import AnyPath, InputError
from genefate.studies.labels import NO_LABEL, word_key

# Mild to severe. A class goes by any of its words.
CLASSES = (
    ("0", "none", "wild type", "WT", "normal"),
    ("1A", "conditional", "CND"),
    ("1B", "cellular", "biochemical", "CLB"),
    ("1C", "morphological", "MRP"),
    ("2", "lethal", "ESN"),
)
SEVERITY = {word: severity for severity, words in enumerate(CLASSES) for word in words}
CLASS_REMEDY = "Use one of " + ", ".join(f"{words[0]} or {words[1]}" for words in CLASSES)

_BUILT_IN = Path(__file__).with_suffix(".toml")


@dataclass(frozen=True)
class Definition:
    name: str
    single: tuple[int, ...]
    double: tuple[int, ...]
    enhanced: bool = False

    def labels(self, single: np.ndarray, double: np.ndarray, enhanced: np.ndarray) -> np.ndarray:
        """From the worse single mutant's severity and the double's.

        A pair that is redundant only by another definition is neither class, and has `NO_LABEL`.
        """
        worse = double > single
        meets = worse & np.isin(single, self.single) & np.isin(double, self.double)
        unknown = (single == NO_LABEL) | (double == NO_LABEL)
        return np.select(
            [enhanced & self.enhanced, unknown, meets, worse], [1, NO_LABEL, 1, NO_LABEL], 0
        )


def built_in_definitions() -> dict[str, Definition]:
    entries = tomllib.loads(read_text(_BUILT_IN))
    return {name: _definition(name, entry, _BUILT_IN) for name, entry in entries.items()}


def load_definition(choice: AnyPath | None) -> Definition:
    """By its name, or from a TOML file with `single`, `double` and perhaps `enhanced`."""
    built_in = built_in_definitions()
    for name, definition in built_in.items():
        if name.lower() == str(choice or "default").lower():
            return definition
    path = Path(str(choice))
    if not path.is_file():
        remedy = f"Choose from {', '.join(built_in)}, or give a TOML file"
        raise InputError(f"there is no definition {str(choice)!r}", remedy)
    try:
        return _definition(path.stem, tomllib.loads(read_text(path)), path)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"this is not valid TOML ({error})", "Correct it", path=path) from error


def _definition(name: str, entry: dict[str, Any], path: Path) -> Definition:
    enhanced = entry.get("enhanced", False)
    sides = [entry.get("single"), entry.get("double")]
    if entry.keys() - {"single", "double", "enhanced"} or not (
        isinstance(enhanced, bool) and all(isinstance(side, list) for side in sides)
    ):
        remedy = 'Write it as single = ["0"], double = ["1C", "2"] and, if wanted, enhanced = true'
        raise InputError("this is not a definition of redundancy", remedy, path=path)
    severity = {word_key(word): level for word, level in SEVERITY.items()}
    for word in (*entry["single"], *entry["double"]):
        if word_key(str(word)) not in severity:
            raise InputError(f"{word!r} is not a phenotype class", CLASS_REMEDY, path=path)
    single, double = (
        tuple(severity[word_key(str(word))] for word in entry[side])
        for side in ("single", "double")
    )
    return Definition(name, single, double, enhanced)
