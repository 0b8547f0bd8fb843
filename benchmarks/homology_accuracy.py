"""Duplicate pairs and families against published ones.

python -m benchmarks.homology_accuracy [--yeast-hits BLASTP.tsv]
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measure import GENOMES, SHARED
from genefate.formats.tabular import read_table
from genefate.genome.genome import Genome
from genefate.genome.manifest import read_manifest
from genefate.genome.roles import Source
from genefate.homology.paralogs import find_paralogs

REFERENCE = SHARED / "data" / "reference"


def only(name: str, *roles: str, hits: Path | None = None) -> Genome:
    """A benchmark genome with some of its files, and no other species."""
    manifest = read_manifest(GENOMES / f"{name}.toml")
    sources = [source for source in manifest.sources if source.role in roles]
    sources += [Source("hits", "hits", hits)] if hits else []
    return Genome(replace(manifest, sources=sources, species=[]))


def agreement(genome: Genome, mode: str, file: str, columns: tuple[int, int]) -> dict[str, float]:
    """A reference pair whose genes the genome lacks counts as missed."""
    table = read_table(REFERENCE / file)
    first, second = (table.text(column).str.replace(r"\.\d+$", "") for column in columns)
    listed = {frozenset(pair) for pair in zip(first, second, strict=True)}
    known = {frozenset(genome.ids.resolve(pair).tolist()) for pair in listed}
    pairs = find_paralogs(genome).pairs.filter(pl.col("mode") == mode)
    right = len(known & set(map(frozenset, pairs.select("a", "b").rows())))
    return {
        f"{mode} recall": right / len(listed),
        f"{mode} precision": right / len(pairs),
        f"{mode} F1": 2 * right / (len(listed) + len(pairs)),
    }


def arabidopsis_scores(*roles: str) -> dict[str, float]:
    genome = only("arabidopsis", "annotation", *(roles or ["hits"]))
    return {
        **agreement(genome, "wgd", "arabidopsis_wgd_pairs.tsv.gz", (0, 2)),
        **agreement(genome, "tandem", "arabidopsis_tandem_pairs.tsv.gz", (0, 2)),
    }


def yeast_scores(hits: Path | None) -> dict[str, float]:
    genome = only("yeast", "annotation", "proteins", hits=hits)
    return agreement(genome, "wgd", "yeast_wgd_pairs.csv", (0, 1))


def family_scores(*roles: str) -> dict[str, float]:
    from sklearn.metrics import adjusted_rand_score

    found, plaza = (
        find_paralogs(only("arabidopsis", "annotation", "proteins", *more)).family
        for more in (roles, ("hits", "families"))
    )
    return {
        "agreement with PLAZA": adjusted_rand_score(plaza, found),
        "largest": np.sum(found == 0),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--yeast-hits", type=Path, help="blastp's table of the yeast proteins")
    parser.add_argument("--search", action="store_true", help="search Arabidopsis's proteins too")
    options = parser.parse_args()
    runs = {
        "Arabidopsis, given hits": arabidopsis_scores,
        "Arabidopsis, given hits and proteins": lambda: (
            arabidopsis_scores("hits", "proteins") | family_scores("hits")
        ),
        "yeast, built-in search": lambda: yeast_scores(None),
    }
    if options.yeast_hits:
        runs["yeast, given hits"] = lambda: yeast_scores(options.yeast_hits)
    if options.search:
        runs["Arabidopsis, built-in search"] = lambda: (
            arabidopsis_scores("proteins") | family_scores()
        )
    for name, run in runs.items():
        print(f"{name}: " + ", ".join(f"{key} {value:.3g}" for key, value in run().items()))


if __name__ == "__main__":
    main()
