"""Drafting a manifest from the files that a user has."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import tomli_w

from genefate.formats.fasta import read_fasta
from genefate.formats.text import existing_file, plain_name
from genefate.genome.genome import Genome
from genefate.genome.ids import UNKNOWN, GeneIds
from genefate.genome.manifest import FORMAT_VERSION, Manifest
from genefate.genome.recognition import KNOWN_ANSWERS, recognise
from genefate.genome.roles import Source, all_roles
from genefate.genome.sources.annotation import read_annotation
from genefate.run.errors import AnyPath, InputError, some
from genefate.run.progress import track

MOST_FILES = 2_000

_DEFINING = ("annotation", "proteins", "coding_sequences")


@dataclass(frozen=True)
class Drafted:
    """The manifest's `path`, each used file's role, and why each other file was left out."""

    path: Path
    used: dict[Path, str]
    left_out: dict[Path, str]

    def text(self, name: str) -> str:
        entries: dict[str, list[str]] = defaultdict(list)
        for file, role in self.used.items():
            entries[role].append(self._relative(file))
        roles = all_roles()
        single = {role: files[0] for role, files in entries.items() if not roles[role].many}
        lines = [tomli_w.dumps({"format_version": FORMAT_VERSION, "name": name, **single})]
        for role in (role for role in entries if role not in single):
            lines += [f"[[{role}]]\n{tomli_w.dumps({'file': file})}" for file in entries[role]]
        if self.left_out:
            lines.append(
                "# Left out. Any table can be listed under [[gene_tables]] or [[pair_tables]]."
            )
            lines += [
                f"#   {self._relative(file)!r}: {' '.join(why.split())}"
                for file, why in self.left_out.items()
            ]
        return "\n".join(lines).rstrip() + "\n"

    def _relative(self, file: Path) -> str:
        return Path(
            os.path.relpath(file.parent.resolve() / file.name, self.path.parent.resolve())
        ).as_posix()


def draft_manifest(paths: Iterable[AnyPath], target: Path) -> Drafted:
    found: dict[str, list[Path]] = defaultdict(list)
    left_out = {}
    for file in track(_files(paths), "Recognising files"):
        try:
            role = recognise(file)
        except InputError as error:
            left_out[file] = f"not recognised ({error.problem})"
            continue
        if role in all_roles():
            found[str(role)].append(file)
        else:
            left_out[file] = (
                "known answers, for --labels or --phenotypes"
                if role == KNOWN_ANSWERS
                else "not recognised"
            )
    for role in (role for role in _DEFINING if len(found.get(role, ())) > 1):
        fullest = _fullest(role, found[role])
        left_out |= {
            file: f"{fullest.name} has the same genes" for file in found[role] if file != fullest
        }
        found[role] = [fullest]
    sources = [Source(role, role, file) for role, files in found.items() for file in files]
    genome = Genome(Manifest(target, "", sources, [], {}))
    used: dict[Path, str] = {}
    for source in sorted(sources, key=lambda source: source.role not in _DEFINING):
        role_ = all_roles()[source.role]
        try:
            if not role_.many and source.role in used.values():
                raise InputError(f"{source.role} takes one file", "")
            role_.read(genome, source)
            used[source.path] = source.role
        except InputError as error:
            if source.role in _DEFINING or (error.path != source.path and error.path is not None):
                raise
            left_out[source.path] = f"{error.problem}. {error.remedy}".strip(". ")
    if not used:
        raise InputError(
            f"no file was recognised among {some(file.name for file in left_out) or 'those given'}",
            "Give at least the proteins (FASTA) or the annotation (GFF3 or GTF)",
        )
    return Drafted(target, used, dict(sorted(left_out.items())))


def _files(paths: Iterable[AnyPath]) -> list[Path]:
    files = []
    for path in map(Path, paths):
        for file in path.rglob("*") if path.is_dir() else [existing_file(path)]:
            hidden = any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
            if file.is_file() and not hidden and file.suffix != ".toml":
                files.append(file)
            if len(files) > MOST_FILES:
                problem = f"there are over {MOST_FILES:,} files here"
                raise InputError(problem, "Name the genome's files or their folder", path=path)
    return sorted(set(files))


def _fullest(role: str, files: Sequence[Path]) -> Path:
    """Of several files for one role, such as a GFF3 and a GTF, the one with most entries."""

    def names(file: Path) -> list[str]:
        if role != "annotation":
            return read_fasta(file).ids
        return read_annotation(Source(role, role, file)).genes.filter("coding")["gene"].to_list()

    listed = {file: names(file) for file in files}
    fullest = max(files, key=lambda file: (len(listed[file]), "gff" in plain_name(file).suffix))
    ids = GeneIds(listed[fullest])
    for file in files:
        if (ids.resolve(listed[file]) == UNKNOWN).mean() > 0.5:
            raise InputError(
                f"{fullest} and {file} both hold {role.replace('_', ' ')}, of different genes",
                "Name the files of one assembly; other species go in the manifest as [[species]]",
            )
    return fullest
