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
from genefate.genome.providers import organism, passed_over
from genefate.genome.recognition import GENE_SUMMARY, KNOWN_ANSWERS, OTHER_DNA, recognise
from genefate.genome.roles import Source, all_roles
from genefate.genome.sources.annotation import ANNOTATION, read_annotation
from genefate.genome.sources.genome_sequence import GENOME_SEQUENCE
from genefate.genome.sources.sequences import FIND_CODING
from genefate.genome.splicing import spliced_isoforms
from genefate.run.errors import AnyPath, InputError, some
from genefate.run.progress import track

MOST_FILES = 2_000

_DEFINING = ("annotation", "proteins", "coding_sequences")
_ARCHIVES = {".zip", ".tar", ".tgz"}
_WHY_NOT = {
    KNOWN_ANSWERS: "known answers, for --labels or --phenotypes",
    OTHER_DNA: "DNA that is not coding sequences, such as transcripts",
}


@dataclass(frozen=True)
class Drafted:
    """The manifest's `path` and `sources`, and why each other file was left out."""

    path: Path
    name: str
    sources: list[Source]
    left_out: dict[Path, str]

    @property
    def used(self) -> dict[Path, str]:
        """Each used file's role or roles."""
        roles = defaultdict(list)
        for source in self.sources:
            roles[source.path].append(source.role)
        return {file: ", ".join(own) for file, own in roles.items()}

    def text(self) -> str:
        plain, tables = {"format_version": FORMAT_VERSION, "name": self.name}, []
        for source in self.sources:
            file, many = self._relative(source.path), all_roles()[source.role].many
            if many or source.options:
                heading = f"[[{source.role}]]" if many else f"[{source.role}]"
                tables.append(f"{heading}\n{tomli_w.dumps({'file': file, **source.options})}")
            else:
                plain[source.role] = file
        lines = [tomli_w.dumps(plain), *tables]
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


def draft_manifest(paths: Iterable[AnyPath], target: Path, name: str | None) -> Drafted:
    files = _files(paths)
    left_out = passed_over(files)
    sources = _recognised([file for file in files if file not in left_out], left_out)
    genome = Genome(Manifest(target, "", sources, [], {}))
    used: list[Source] = []
    for source in sorted(sources, key=lambda source: source.role not in _DEFINING):
        role = all_roles()[source.role]
        try:
            if not role.many and any(other.role == source.role for other in used):
                raise InputError(f"{source.role} takes one file", "")
            if role is GENOME_SEQUENCE and not any(one.role in _DEFINING[1:] for one in used):
                _check_splicing(genome)
            genome.read(role, source)
            used.append(source)
        except InputError as error:
            is_needed = role is GENOME_SEQUENCE and all(one.role == "annotation" for one in used)
            if is_needed or source.role in _DEFINING or error.path not in (source.path, None):
                raise
            left_out[source.path] = f"{error.problem}. {error.remedy}".strip(". ")
    if not used:
        remedy = "Give at least the proteins (FASTA) or the annotation (GFF3 or GTF)"
        raise InputError(
            "no file can be used: "
            + (some(f"{file.name} ({why})" for file, why in left_out.items()) or "there are none"),
            FIND_CODING if _WHY_NOT[OTHER_DNA] in left_out.values() else remedy,
        )
    for source in used:
        left_out.pop(source.path, None)
    name = name or organism(files) or used[0].path.resolve().parent.name
    return Drafted(target, name, used, dict(sorted(left_out.items())))


def _recognised(files: Sequence[Path], left_out: dict[Path, str]) -> list[Source]:
    found: dict[str, list[Path]] = defaultdict(list)
    for file in track(files, "Recognising files"):
        if _ARCHIVES & set(file.suffixes):
            left_out[file] = "an archive: unpack it first"
            continue
        try:
            role = str(recognise(file))
        except InputError as error:
            left_out[file] = f"not recognised ({error.problem})"
            continue
        if role in all_roles() or role == GENE_SUMMARY:
            found[role].append(file)
        else:
            left_out[file] = _WHY_NOT.get(role, "not recognised")
    for role in (role for role in _DEFINING if len(found.get(role, ())) > 1):
        fullest = _fullest(role, found[role])
        left_out |= {
            file: f"{fullest.name} has the same genes" for file in found[role] if file != fullest
        }
        found[role] = [fullest]
    summaries = [
        Source(role, role, file, {"gene": "locusName"})
        for file in found.pop(GENE_SUMMARY, [])
        for role in ("domains", "go")
    ]
    return [Source(role, role, file) for role, own in found.items() for file in own] + summaries


def _check_splicing(genome: Genome) -> None:
    """Where the proteins must come from the chromosomes, those must fit the annotation."""
    if len(files := [source.path.name for source in genome.sources(GENOME_SEQUENCE)]) > 1:
        raise InputError(
            f"there are {len(files)} genome sequences here: {some(files)}",
            "Name the files of one assembly; other species go in the manifest as [[species]]",
        )
    if not genome.sources(ANNOTATION):
        raise InputError(f"{files[0]} holds chromosomes, but there is no annotation", FIND_CODING)
    spliced_isoforms(genome, has_proteins=False)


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
