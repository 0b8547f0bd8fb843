from pathlib import Path

import click

import genefate
from genefate.cli.common import PATH, say, say_table


@click.command("check")
@click.argument("manifest", type=PATH)
def command(manifest: Path) -> None:
    """Count the ids that match a gene in each of a manifest's files.

    \b
    Example:
      genefate check genome.toml
    """
    check = genefate.check_genome(manifest)
    say(f"{check.name}: {check.genes:,} genes", "")
    rows = [
        (
            source,
            role,
            f"{matched:,}",
            f"{lost:,}",
            f"{covered / check.genes:.0%}" if ": " not in source else "",
            examples,
        )
        for source, role, _, matched, lost, covered, examples in check.sources.iter_rows()
    ]
    say_table(
        [("source", "role", "ids matched", "ids lost", "of genes", "lost, for example"), *rows]
    )
    for note in check.notes:
        say("", f"Note: {note}")
    if check.missing.height:
        say("", "Not in the manifest, and all optional:")
        say(*(f"  {role}: {file}; for {adds}" for role, file, adds in check.missing.iter_rows()))
    say("", f"Next: genefate redundancy {manifest} -o out, with --labels if you have known pairs")
