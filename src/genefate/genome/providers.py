"""What the names of the files from Ensembl, NCBI Datasets and Phytozome say."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from genefate.formats.text import plain_name, read_text
from genefate.run.errors import InputError, some

_ENSEMBL = re.compile(
    r"(?P<species>[A-Z][a-z]+_\w+)\.(?P<assembly>.+?)"
    r"\.(?:(?:dna(?:_[rs]m)?|cds|cdna|pep|ncrna)\..*fa|\d+(?:\.[a-z].*)?\.(?:gff3|gtf))"
)
_NCBI = re.compile(r"GC[AF]_\d{9}\.\d+")
_PHYTOZOME = re.compile(r"([A-Z][a-z]+[A-Za-z0-9_]*?_\d{2,4})_v?[A-Za-z]*\d.*\.(fa|gff3|txt)")
_NCBI_REPORT = "assembly_data_report.jsonl"

_GENOME = re.compile(r"\.dna(_[rs]m)?\.|(?<!_from)_genomic\.fna|(soft|hard)masked")
_CODING = re.compile(r"\.cds[._]|cds_from_genomic")
_HARD_MASKED = re.compile(r"\.dna_rm\.|hardmasked")
_NOT_EVIDENCE = re.compile(
    r"\.(jsonl?|gbff|gpff|html|xml|fai|gzi)$|^data_summary|defline|datareleasepolicy|repeatmasked"
)
_PART = r"\.(chr|chromosome|nonchromosomal|chr_patch_hapl_scaff|primary_assembly\.\w+|scaffold)\."
# Of the files that match a row's first pattern, those that match a later one give way, in turn.
_PREFERENCES = [
    (r"\.dna(_sm)?\.", [_PART + r"(?!fa$)|nonchromosomal", r"\.dna_sm\.", r"\.toplevel\."]),
    (r"\.(gff3?|gtf)$", [_PART, r"\.gtf$", r"\.gene\.gff3"]),
    (r"_\d+_[^_]*(?<!cds)(?<!protein)(?<!transcript)\.fa$", ["softmasked"]),
    (r"\.protein[._]", [r"\.protein\."]),
    (r"\.cds[._]", [r"\.cds\.fa"]),
    (r"\.faa$", ["translated_cds"]),
]


def role_by_name(path: Path) -> str | None:
    """For DNA whose content cannot tell: a genome in short contigs, or partial genes."""
    name = plain_name(path).name
    if _GENOME.search(name) or (path.parent.name == "assembly" and assembly_of(path)):
        return "genome_sequence"
    return "coding_sequences" if _CODING.search(name) else None


def assembly_of(path: Path) -> tuple[str, str] | None:
    """The provider, and its name for the assembly."""
    name = plain_name(path).name
    if found := _NCBI.match(name) or _NCBI.match(path.parent.name):
        return "NCBI", found[0]
    if found := _ENSEMBL.fullmatch(name):
        return "Ensembl", f"{found['species']}.{found['assembly']}"
    return ("Phytozome", found[1]) if (found := _PHYTOZOME.fullmatch(name)) else None


def passed_over(files: Sequence[Path]) -> dict[Path, str]:
    """Why some of a provider's files are not needed. Two assemblies are refused."""
    assemblies = {file: found for file in files if (found := assembly_of(file))}
    names = {file: plain_name(file).name.lower() for file in files}
    reasons = {file: "not evidence" for file in files if _NOT_EVIDENCE.search(names[file])}
    reasons |= {
        file: "its repeats are masked with N, which breaks genes"
        for file in files
        if _HARD_MASKED.search(names[file])
    }
    # NCBI delivers an assembly's GenBank and RefSeq copies together.
    refseq = {name[3:13] for _, name in assemblies.values() if name.startswith("GCF")}
    for file, (_, name) in assemblies.items():
        if name.startswith("GCA") and name[3:13] in refseq:
            reasons[file] = "the RefSeq (GCF) copy of this assembly is used"
    kept = {file: found for file, found in assemblies.items() if file not in reasons}
    for provider in {provider for provider, _ in kept.values()}:
        if len(own := sorted({name for one, name in kept.values() if one == provider})) > 1:
            raise InputError(
                f"these are the files of {len(own)} assemblies from {provider}: {some(own)}",
                "Name the files of one assembly; other species go in the manifest as [[species]]",
            )
    for kind, lesser in _PREFERENCES:
        rivals = [file for file in kept if re.search(kind, names[file]) and file not in reasons]
        for pattern in lesser:
            if better := [file for file in rivals if not re.search(pattern, names[file])]:
                reasons |= dict.fromkeys({*rivals} - {*better}, "another file here has the same")
                rivals = better
        if len(rivals) > 1 and all(re.search(_PART, names[file]) for file in rivals):
            raise InputError(
                f"these files each hold a part of the genome: {some(f.name for f in rivals)}",
                "Download the file of the whole genome, or join them with cat",
            )
    return reasons


def organism(files: Sequence[Path]) -> str | None:
    for file in files:
        if found := _ENSEMBL.fullmatch(plain_name(file).name):
            return found["species"].replace("_", " ")
        if file.name == _NCBI_REPORT:
            with suppress(ValueError, LookupError, TypeError):
                return str(json.loads(read_text(file).split("\n")[0])["organism"]["organismName"])
    return next((found[1] for found in map(assembly_of, files) if found), None)
