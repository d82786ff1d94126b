"""The `spacy-vn-ta` command."""

import sys

import typer

from ..files import InputError
from .convert import convert
from .tag import tag
from .vectors import vectors

app = typer.Typer(
    help="Vietnamese and Tamil named entity recognition, with error analysis.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(convert)
app.command()(tag)
app.command()(vectors)


def main() -> None:
    try:
        app(prog_name="spacy-vn-ta")
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
