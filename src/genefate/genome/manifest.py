"""`genome.toml`: the user's files, each by its role."""

import difflib
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genefate.formats.fasta import is_fasta
from genefate.formats.genetic_code import CODES
from genefate.formats.text import SAVE_AS_UTF8, UNREADABLE, plain_name, read_text
from genefate.genome.recognition import recognise_fasta
from genefate.genome.roles import Accepted, Role, Source, all_roles
from genefate.genome.sources.sequences import FIND_CODING
from genefate.run.errors import AnyPath, InputError

FORMAT_VERSION = 1

_SETTINGS: Mapping[str, Accepted] = {
    "format_version": int,
    "name": str,
    "simulated": bool,
    "genetic_code": int,
    "homology": dict,
}
_TYPE_WORDS = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "list": "a list in [ ]",
    "dict": "a table in { }",
}


@dataclass(frozen=True)
class Manifest:
    path: Path
    name: str
    sources: list[Source]
    species: list["Manifest"]
    homology: Mapping[str, Any]
    genetic_code: int = 1
    simulated: bool = False

    @property
    def files(self) -> list[Path]:
        own = [self.path, *(source.path for source in self.sources)]
        return list(
            dict.fromkeys([*own, *(path for other in self.species for path in other.files)])
        )

    def error(self, problem: str, remedy: str, near: object = None) -> InputError:
        """An error at the first line that mentions `near`."""
        return _error(self.path, problem, remedy, near)


def read_manifest(path: AnyPath) -> Manifest:
    if Path(path).is_dir():
        remedy = f"Write one with: genefate init {path} -o genome.toml"
        raise InputError("this is a folder, not a manifest", remedy, path=path)
    if is_fasta(path):
        return _fasta_manifest(Path(path))
    text = read_text(path)
    try:
        entries = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        raise InputError(
            f"this is not valid TOML ({str(error).partition(' (at')[0]})",
            'Write entries as proteins = "folder/file.fa", with straight quotes and forward '
            "slashes, or let `genefate init` write the manifest",
            path=path,
            line=int(line[1]) if line else None,
        ) from error
    return _manifest(Path(path), entries, Path(path).stem)


def _fasta_manifest(path: Path) -> Manifest:
    role = recognise_fasta(path)
    if role not in ("proteins", "coding_sequences"):
        raise InputError("this holds DNA, not proteins or coding sequences", FIND_CODING, path=path)
    return Manifest(path, plain_name(path).stem, [Source(role, role, path)], [], {})


def _manifest(path: Path, entries: dict[str, Any], default_name: str) -> Manifest:
    entries = _known(path, entries, [*_SETTINGS, "species", *all_roles()])
    _check_values(path, entries, _SETTINGS)
    if entries.get("format_version", 1) > FORMAT_VERSION:
        raise _error(path, "this is for a newer genefate", "Upgrade genefate", "format_version")
    if entries.get("genetic_code", 1) not in CODES:
        remedy = f"Use one of NCBI's numbers: {', '.join(map(str, CODES))}"
        raise _error(path, "there is no such genetic code", remedy, "genetic_code")
    sources: list[Source] = []
    for key, role in all_roles().items():
        listed = _as_list(entries.get(key, []))
        if len(listed) > 1 and not role.many:
            raise _error(path, f"{key} takes one file, not {len(listed)}", "Join them", key)
        for entry in listed:
            sources.append(_source(path, role, entry, {source.name for source in sources}))
    if not sources:
        remedy = "Add some, or let `genefate init` write the manifest"
        raise _error(path, f"no files are listed for {entries.get('name', default_name)}", remedy)
    species = []
    for number, entry in enumerate(_as_list(entries.get("species", [])), 1):
        if not isinstance(entry, dict):
            remedy = "Start each with [[species]], then give its name and files"
            raise _error(path, "a species is not a table", remedy, "species")
        species.append(_manifest(path, entry, f"species {number}"))
    return Manifest(
        path,
        entries.get("name", default_name),
        sources,
        species,
        entries.get("homology", {}),
        entries.get("genetic_code", 1),
        entries.get("simulated", False),
    )


def _source(path: Path, role: Role[Any], entry: Any, taken: Collection[str]) -> Source:
    accepted = {"file": str, "name": str, **role.options}
    options = _known(path, entry if isinstance(entry, dict) else {"file": entry}, accepted)
    _check_values(path, options, accepted)
    if "file" not in options:
        raise _error(path, f"an entry of {role.key} has no file", 'Add file = "..."', role.key)
    written = options.pop("file")
    file = path.parent / Path(written.strip()).expanduser()
    if not file.exists():
        remedy = SAVE_AS_UTF8 if UNREADABLE in written else "Paths start at the manifest's folder"
        raise _error(path, f"there is no file {file}", remedy, written)
    if options.get("name") in taken:
        raise _error(path, "two files have the same name", "Rename one", options["name"])
    name = wanted = options.pop("name", plain_name(file).stem if role.many else role.key)
    number = 1
    while name in taken:
        name = f"{wanted} {(number := number + 1)}"
    return Source(role.key, name, file, options)


def _known(path: Path, entries: dict[str, Any], keys: Collection[str]) -> dict[str, Any]:
    """The entries under the accepted spelling of their keys."""
    known = {}
    for written, value in entries.items():
        key = re.sub(r"[ \-]", "_", written.lower())
        if key in known:
            raise _error(path, f"{key} is given twice", "Keep one", written)
        if key not in keys:
            if close := difflib.get_close_matches(key, keys, 1, 0.8):
                remedy = f"Write {close[0]} if you meant that"
            elif key in all_roles():
                remedy = "Move it above the first line in [brackets]"
            else:
                remedy = f"Choose from {', '.join(keys)}"
            raise _error(path, f"{written!r} is not a known key here", remedy, written)
        known[key] = value
    return known


def _check_values(path: Path, entries: dict[str, Any], accepted: Mapping[str, Accepted]) -> None:
    for key in (key for key in entries if key in accepted):
        value, kind = entries[key], accepted[key]
        if isinstance(kind, tuple):
            entries[key] = str(value).lower().replace(" ", "_")
            wanted = "" if entries[key] in kind else f"one of {', '.join(kind)}"
        else:
            names = [part.__name__ for part in getattr(kind, "__args__", [kind])]
            fits = type(value).__name__ in names or (type(value) is int and "float" in names)
            wanted = "" if fits else " or ".join(_TYPE_WORDS[name] for name in names)
        if wanted:
            raise _error(path, f"{key} is {value!r}", f"Give {wanted}", key)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _error(path: Path, problem: str, remedy: str, near: object = None) -> InputError:
    word = re.compile(rf"^[^#]*(?<![\w.]){re.escape(str(near))}(?![\w.])")
    lines = read_text(path).splitlines() if near is not None else []
    line = next((number for number, text in enumerate(lines, 1) if word.search(text)), None)
    return InputError(problem, remedy, path=path, line=line)
