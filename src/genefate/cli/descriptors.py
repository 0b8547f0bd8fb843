from pathlib import Path
from typing import Any

import click

import genefate
from genefate.cli.common import PATH, file_option, jobs_option, say


@click.command("descriptors")
@click.argument("fasta", type=PATH)
@click.option("--families", metavar="A,B", help="Only these, such as AAC,Moran; all by default.")
@click.option(
    "--genetic-code",
    type=int,
    default=1,
    show_default=True,
    metavar="N",
    help="NCBI's number, for codon usage.",
)
@file_option
@jobs_option
def command(fasta: Path, families: str | None, **options: Any) -> None:
    """Compute descriptors of proteins or coding sequences.

    Proteins get protr's 9,920. DNA gets rDNAse's 196 and CodonW's 14.

    \b
    Example:
      genefate descriptors proteins.fa -o descriptors.tsv
    """
    chosen = families.replace(",", " ").split() if families else None
    written = genefate.compute_descriptors(fasta, families=chosen, **options)
    kind = "coding sequences" if written.is_dna else "proteins"
    say(f"Wrote {written.descriptors:,} descriptors of {written.sequences:,} {kind}.")
    if written.incomplete:
        say(f"{written.incomplete:,} are too short or too uniform for some, which are left blank.")
    say(f"Next: add a column headed Class, then genefate train {written.path} -o model")
