"""Time `genefate homology` and `genefate kaks`, beside the peers that are on the PATH.

python -m benchmarks.homology_speed yeast|arabidopsis_chr1|arabidopsis_raw|kaks|search
"""

import argparse
import os
import shutil
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import polars as pl

from benchmarks.homology_accuracy import REFERENCE, only
from benchmarks.measure import GENEFATE, GENOMES, measure
from genefate.formats.fasta import read_fasta
from genefate.formats.genetic_code import translate
from genefate.genome.sources.hits import HITS
from genefate.homology.search import search_within

ALIGNED_PAIRS, RAW_PAIRS = 100_000, 20_000
YN00_PAIRS, MAFFT_PAIRS = 12_000, 30


def write_fasta(path: str, records: list[tuple[str, str]]) -> None:
    with Path(path).open("w") as file:
        file.writelines(f">{name}\n{sequence}\n" for name, sequence in records)


def time_kaks(jobs: list[str]) -> None:
    """The reference alignments, repeated under new names."""
    sequences = read_fasta(REFERENCE / "yn00_aligned.fa.gz").sequences
    raw = [sequence.replace("-", "") for sequence in sequences]
    for name, pool, count in (("aligned", sequences, ALIGNED_PAIRS), ("raw", raw, RAW_PAIRS)):
        write_fasta("cds.fa", [(f"s{n}", pool[n % len(pool)]) for n in range(2 * count)])
        Path("pairs.tsv").write_text("".join(f"s{2 * n}\ts{2 * n + 1}\n" for n in range(count)))
        flags = ["--aligned"] * (name == "aligned")
        cost = measure(GENEFATE, "kaks", "cds.fa", "pairs.tsv", "-o", "out.tsv", *flags, *jobs)
        print(f"{count:,} {name} pairs: {cost}; {1000 * cost.cpu_seconds / count:.3f} ms a pair")
    if shutil.which("yn00"):
        pairs = list(zip(sequences[::2], sequences[1::2], strict=True))
        blocks = (f"2 {len(a)}\na  {a}\nb  {b}\n" for a, b in pairs * (YN00_PAIRS // len(pairs)))
        Path("pairs.phy").write_text("".join(blocks))
        options = f"seqfile = pairs.phy\noutfile = yn\nnoisy = 0\nndata = {YN00_PAIRS}\n"
        Path("yn00.ctl").write_text(options)
        print(f"yn00: {1000 * measure('yn00').cpu_seconds / YN00_PAIRS:.3f} ms a pair")
    if shutil.which("mafft"):
        seconds = 0.0
        for first in range(0, len(raw), len(raw) // MAFFT_PAIRS):
            write_fasta(
                "pair.fa", [(f"s{n}", translate(raw[first + n]).strip("*")) for n in (0, 1)]
            )
            seconds += measure("mafft", "--quiet", "--auto", "pair.fa").cpu_seconds
        print(f"MAFFT: {1000 * seconds / MAFFT_PAIRS:.0f} ms a pair")


def time_search(blastp_hits: Path | None) -> None:
    """On one core. blastp takes five minutes, so its table from an earlier run can be given."""
    genome = only("yeast", "annotation", "proteins")
    write_fasta("yeast.fa", list(zip(genome.genes, genome.proteins, strict=True)))
    search_within(genome.proteins[:100], 1e-5, jobs=1)
    started = time.process_time()
    found = {"genefate": search_within(genome.proteins, 1e-5, jobs=1)}
    print(f"genefate: {time.process_time() - started:.1f} s of CPU")

    def hits(path: Path) -> pl.DataFrame:
        return only("yeast", "annotation", hits=path).load_one(HITS)

    if shutil.which("diamond"):
        measure(*["diamond", "makedb", "--in", "yeast.fa", "-d", "diamond", "--quiet"])
        command = "diamond blastp -q yeast.fa -d diamond --very-sensitive -k0 -p1 -o d.tsv --quiet"
        print(f"DIAMOND: {measure(*command.split())}")
        found["DIAMOND"] = hits(Path("d.tsv")).filter(pl.col("evalue") <= 1e-5)
    if blastp_hits is None and shutil.which("blastp"):
        measure(*["makeblastdb", "-in", "yeast.fa", "-dbtype", "prot", "-out", "blast"])
        command = "blastp -query yeast.fa -db blast -evalue 1e-3 -outfmt 6 -out b.tsv"
        print(f"blastp: {measure(*command.split())}")
        blastp_hits = Path("b.tsv")
    for name, pairs in found.items() if blastp_hits else ():
        key = hits(blastp_hits)
        strong = key.filter(pl.col("evalue") < 1e-10)
        extra = pairs.join(key, ["a", "b"], "anti")
        print(
            f"{name}: {len(strong.join(pairs, ['a', 'b'])) / len(strong):.1%} of blastp's "
            f"{len(strong):,} pairs; {len(extra)} of its own {len(pairs):,} are not blastp's at "
            f"E < 1e-3, {(extra['evalue'] < 1e-10).sum()} of them at E < 1e-10"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what")
    parser.add_argument("--jobs")
    parser.add_argument("--blastp-hits", type=lambda path: Path(path).resolve())
    parser.add_argument("--output", type=os.path.abspath, default=None, help="keep the results")
    options = parser.parse_args()
    jobs = ["--jobs", options.jobs] if options.jobs else []
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        if options.what == "kaks":
            time_kaks(jobs)
        elif options.what == "search":
            time_search(options.blastp_hits)
        else:
            manifest = GENOMES / f"{options.what}.toml"
            cost = measure(GENEFATE, "homology", manifest, "-o", options.output or "out", *jobs)
            print(f"{options.what}: {cost}")


if __name__ == "__main__":
    main()
