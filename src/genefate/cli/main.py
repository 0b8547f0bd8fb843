"""The `genefate` command. Every module here that defines `command` is a subcommand."""

import importlib
import pkgutil
from typing import Any

import click

from genefate import cli
from genefate.cli.common import printable
from genefate.run.errors import InputError
from genefate.run.progress import show_progress


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with show_progress():
                return super().invoke(ctx)
        except InputError as error:
            raise _Refusal(printable(str(error))) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            remedy = "Check the path, its permissions and the free disk space"
            raise _Refusal(printable(f"{where}{error.strerror or error}. {remedy}.")) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="genefate")
def main() -> None:
    """Predict what genes do from a genome's ordinary files.

    New here? Run `genefate demo`.
    """


for _module in pkgutil.iter_modules(cli.__path__, f"{cli.__name__}."):
    if _module.name != __name__:
        _command = getattr(importlib.import_module(_module.name), "command", None)
        if _command is not None:
            main.add_command(_command)
