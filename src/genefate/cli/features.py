from pathlib import Path

import click

import genefate
from genefate.cli.common import PATH, file_option, jobs_option, say


@click.command("features")
@click.argument("manifest", type=PATH)
@click.option("--pairs", type=PATH, metavar="FILE", help="Describe these pairs, not single genes.")
@file_option
@jobs_option
def command(manifest: Path, pairs: Path | None, output: Path, jobs: int | None) -> None:
    """Write the features of every gene, or of listed pairs, as a table.

    \b
    Example:
      genefate features genome.toml --pairs pairs.tsv -o features.tsv
    """
    columns = genefate.compute_features(
        manifest, pairs=pairs, output=output, jobs=jobs
    ).collect_schema()
    count, rows = (len(columns) - 2, "pair") if pairs else (len(columns) - 1, "gene")
    say(f"Wrote {count:,} features of each {rows} to {output}. An empty cell is unknown.")
