from pathlib import Path
from typing import Any

import click

import genefate
from genefate.cli.common import PATH, folder_option, input_option, jobs_option, seed_option
from genefate.cli.transfer import say_transfer, transfer_options


@click.command("redundancy")
@click.argument("manifest", type=PATH)
@input_option("--labels", "Table of gene_a, gene_b and label.")
@input_option("--phenotypes", "Table of gene_a, gene_b, single_a, single_b and double.")
@click.option(
    "--definition",
    metavar="NAME|FILE",
    help="How phenotypes become labels: RD1 to RD9, or your own.",
)
@input_option("--higher-order", "Table of genes and class, for mutants in three or more genes.")
@input_option(
    "--single-mutants", "Genes with a phenotype, which their closest paralog does not mask."
)
@input_option("--fitness", "Single and double mutant individuals, for redundancy as a degree.")
@input_option("--fitness-sets", "The two genes of each set in that table.")
@click.option("--trait", metavar="COLUMN", help="Its column of fitness; `fitness` by default.")
@click.option("--context", metavar="WORD", help="Use only the expression sets or samples named so.")
@transfer_options
@click.option("--recipe", metavar="NAME|FILE", help="A paper's protocol: cusack2021 or chen2010.")
@folder_option
@seed_option
@jobs_option
def command(manifest: Path, **options: Any) -> None:
    """Predict which paralogs back each other up.

    \b
    Examples:
      genefate redundancy proteins.fa -o out
      genefate redundancy genome.toml --phenotypes mutants.tsv -o out
    """
    from genefate.report.redundancy import redundancy_summary

    results = genefate.predict_redundancy(manifest, **options)
    say_transfer(results, "pairs", "redundant", *redundancy_summary(results))
