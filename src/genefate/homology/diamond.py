"""The search, by a DIAMOND that the user has installed."""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from genefate.homology.pairs import NO_HITS
from genefate.run.errors import InputError
from genefate.run.parallel import core_count


def diamond_hits(
    queries: Sequence[str], targets: Sequence[str], evalue: float, *, best: int, jobs: int | None
) -> pl.DataFrame:
    """`a` in `queries`, `b` in `targets` and `evalue`, for each query's `best` hits; 0 is all."""
    program = shutil.which("diamond")
    if program is None:
        remedy = 'Install DIAMOND 2, or remove search = "diamond" to use the built-in search'
        raise InputError("the manifest asks for diamond, which is not on the PATH", remedy)
    with tempfile.TemporaryDirectory() as scratch:
        for name, proteins in {"queries.fa": queries, "targets.fa": targets}.items():
            records = (f">{number}\n{text}\n" for number, text in enumerate(proteins) if text)
            Path(scratch, name).write_text("".join(records))
        for arguments in (
            "makedb --in targets.fa --db targets",
            f"blastp --query queries.fa --db targets --very-sensitive --evalue {evalue} "
            f"--max-target-seqs {best} --outfmt 6 qseqid sseqid evalue --out hits.tsv",
        ):
            command = [program, *arguments.split(), "--threads", str(core_count(jobs))]
            run = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
            if run.returncode:
                problem = f"diamond failed ({run.stderr.strip().rpartition(chr(10))[2]})"
                raise InputError(problem, 'Install DIAMOND 2, or remove search = "diamond"')
        table = Path(scratch, "hits.tsv").read_bytes()
    if not table:
        return NO_HITS
    return pl.read_csv(table, separator="\t", has_header=False, schema=NO_HITS.schema)
