import re
import tomllib
from pathlib import Path
from typing import Any

import click

import genefate
from genefate.cli.common import PATH, folder_option, jobs_option, say, seed_option


def _show_recipe(context: click.Context, _: click.Parameter, name: str | None) -> None:
    if name is not None:
        from genefate.learn.recipe import recipe_text

        click.echo(recipe_text(name), nl=False)
        context.exit()


def _read_changes(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for change in given:
        key, equals, text = (part.strip() for part in change.partition("="))
        if not equals:
            raise click.BadParameter(f"{change!r} is not OPTION=VALUE, as in folds=10")
        table, _dot, key = key.rpartition(".")
        own = changes.setdefault(table, {}) if table else changes
        if not isinstance(own, dict):
            raise click.BadParameter(f"{table} is set twice")
        own[key] = _value(text)
    return changes


def _value(text: str) -> Any:
    """As TOML writes it, except that words need no quotes and lists no brackets."""
    try:
        return tomllib.loads("value = " + re.sub(r"^\.(?=\d)", "0.", text))["value"]
    except tomllib.TOMLDecodeError:
        items = text.strip("[]").split(",")
        return text if items == [text] else [_value(item.strip()) for item in items]


@click.command("train")
@click.argument("table", type=PATH)
@folder_option
@click.option("--label", metavar="COLUMN", help="The column to predict.  [default: Class]")
@click.option("--positive", multiple=True, metavar="CLASS", help="The class to find; repeatable.")
@click.option("--negative", multiple=True, metavar="CLASS", help="The class to tell it from.")
@click.option("--regression", is_flag=True, help="Predict a quantity, not a class.")
@click.option("--test", "test_rows", type=PATH, metavar="FILE", help="Ids to keep out of training.")
@click.option("--features", type=PATH, metavar="FILE", help="Columns to use, one a line.")
@click.option("--categories", type=PATH, metavar="FILE", help="Table of feature and category.")
@click.option(
    "--recipe",
    metavar="NAME|FILE",
    help="cusack2021, chen2010, moore2020, campos2020, or a TOML file of your own.",
)
@click.option("--learner", metavar="NAME", help="Another learner, such as linear_svm or xgboost.")
@click.option(
    "--set",
    "changes",
    multiple=True,
    callback=_read_changes,
    metavar="OPTION=VALUE",
    help="Change an option of the recipe, as in folds=10 or settings.cost=0.1,1.",
)
@click.option(
    "--show-recipe",
    is_eager=True,
    expose_value=False,
    callback=_show_recipe,
    metavar="NAME",
    help="Print a recipe to copy and edit; `default` explains every option.",
)
@seed_option
@jobs_option
def command(table: Path, learner: str | None, changes: dict[str, Any], **options: Any) -> None:
    """Learn from any table of id, Class and features.

    Rows with an empty Class are scored. Add a `group` column to keep related rows in one fold.

    \b
    Examples:
      genefate train genes.tsv -o out
      genefate train genes.tsv --positive SM --negative GM --recipe moore2020 -o out
    """
    from genefate.report.train import train_summary

    changes = changes | ({"learner": learner} if learner else {})
    results = genefate.train(table, changes=changes, **options)
    say(*train_summary(results), f"Report: {results.report}")
    say(f"Next: genefate predict {results.folder / 'model.genefate'} NEW_TABLE -o DIR")
