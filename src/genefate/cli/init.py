from pathlib import Path

import click

import genefate
from genefate.cli.common import PATH, say, say_table


@click.command("init")
@click.argument("paths", type=PATH, nargs=-1, required=True, metavar="FILE_OR_DIR...")
@click.option(
    "-o",
    "--output",
    type=PATH,
    default="genome.toml",
    show_default=True,
    metavar="FILE",
    help="Manifest to write.",
)
@click.option("--name", help="What reports call the genome; its species or folder by default.")
def command(paths: tuple[Path, ...], output: Path, name: str | None) -> None:
    """Recognise a genome's files and write their manifest.

    \b
    Example:
      genefate init downloads/ -o genome.toml
    """
    drafted = genefate.init_genome(*paths, output=output, name=name)
    say_table([(role, file.name) for file, role in drafted.used.items()])
    if drafted.left_out:
        say("", "Left out:", *(f"  {file.name}: {why}" for file, why in drafted.left_out.items()))
    say("", f"Wrote {output}. Next: genefate check {output}")
    say(f"With no labels: genefate essentiality {output} -o out")
