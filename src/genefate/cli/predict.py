from pathlib import Path

import click

import genefate
from genefate.cli.common import PATH, folder_option, jobs_option, say


@click.command("predict")
@click.argument("model", type=PATH)
@click.argument("source", type=PATH, metavar="(TABLE | genome.toml)")
@folder_option
@jobs_option
def command(model: Path, source: Path, output: Path, jobs: int | None) -> None:
    """Score a table or a genome with a saved model.

    \b
    Example:
      genefate predict out/model.genefate new_genes.tsv -o new
    """
    results = genefate.predict(model, source, output=output, jobs=jobs)
    if "target" in results.summary:
        from genefate.report.predict import counts_line

        say(counts_line(results))
        if seen := results.summary["counts"]["in_training"]:
            say(f"Note: the model was trained on {seen:,} of these ids, flattering their scores.")
        following = f"open {results.folder / 'predictions.tsv'}"
    else:
        following = f"genefate query GENE {results.folder}"
    say(f"Report: {results.report}", f"Next: {following}")
