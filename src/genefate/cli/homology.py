from pathlib import Path
from typing import Any

import click

import genefate
from genefate.cli.common import PATH, folder_option, jobs_option, say


@click.command("homology")
@click.argument("manifest", type=PATH)
@folder_option
@jobs_option
def command(manifest: Path, **options: Any) -> None:
    """Find families, duplication modes, Ka/Ks and orthologs.

    \b
    Example:
      genefate homology genome.toml -o out
    """
    results = genefate.find_homology(manifest, **options)
    counts = results.summary["counts"]
    say(
        f"{results.summary['genome']}: {counts['genes_in_families']:,} of {counts['genes']:,} "
        f"genes are in {counts['families']:,} families of two or more.",
        f"{counts['pairs']:,} pairs of paralogs, {counts['pairs_with_ks']:,} of them with a Ks, "
        f"and {counts['blocks']:,} collinear blocks.",
    )
    say(*(f"  {mode}: {pairs:,}" for mode, pairs, _ in results.table("analyses/modes").rows()))
    for note in results.summary["notes"]:
        say(f"Note: {note}")
    say(f"Next: open {results.report}, or sort {results.folder / 'pairs.tsv'} by mode and Ks.")
