from pathlib import Path

import click

import genefate
from genefate.cli.common import PATH, jobs_option, say, say_table, seed_option


@click.command("demo")
@click.option(
    "-o",
    "--output",
    type=PATH,
    default="genefate-demo",
    show_default=True,
    metavar="DIR",
    help="Folder to write.",
)
@seed_option
@jobs_option
def command(output: Path, seed: int, jobs: int | None) -> None:
    """Run every study on a small simulated genome.

    \b
    Example:
      genefate demo
    """
    studies = genefate.run_demo(output=output, seed=seed, jobs=jobs)
    say(
        f"Simulated a genome with planted signals. Its files, to copy from: {output / 'genome'}", ""
    )
    rows = [("study", "held-out AUROC", "report")]
    for name, results in studies.items():
        auroc = results.summary.get("metrics", {}).get("auroc")
        rows.append((name, "" if auroc is None else f"{auroc:.2f}", str(results.report)))
    say_table(rows)
    gene = studies["redundancy"].predictions["gene_a"][0]
    say("", f"Next: genefate query {gene} {output}")
