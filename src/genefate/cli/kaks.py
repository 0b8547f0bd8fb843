from pathlib import Path
from typing import Any

import click

import genefate
from genefate.cli.common import PATH, file_option, jobs_option, say


@click.command("kaks")
@click.argument("cds", type=PATH)
@click.argument("pairs", type=PATH)
@click.option("--aligned", is_flag=True, help="The sequences are codon alignments already.")
@click.option(
    "--method",
    type=click.Choice(["yn00", "ng86"], case_sensitive=False),
    default="yn00",
    show_default=True,
    help="Yang and Nielsen 2000, or Nei and Gojobori 1986.",
)
@click.option(
    "--genetic-code", type=int, default=1, show_default=True, metavar="N", help="NCBI's number."
)
@file_option
@jobs_option
def command(cds: Path, pairs: Path, **options: Any) -> None:
    """Estimate Ka and Ks for pairs of coding sequences.

    CDS is a FASTA file, and PAIRS a table with two genes in each row.

    \b
    Example:
      genefate kaks cds.fa pairs.tsv -o kaks.tsv
    """
    table = genefate.kaks(cds, pairs, **options)
    say(f"{table['ks'].count():,} of {table.height:,} pairs have a Ks, in {options['output']}.")
    for note, rows in table.drop_nulls("note").group_by("note", maintain_order=True):
        say(f"  {note[0]}: {rows.height:,}, such as {' and '.join(rows.row(0)[:2])}")
    say("Next, for every pair of paralogs in a genome: genefate homology genome.toml -o out")
