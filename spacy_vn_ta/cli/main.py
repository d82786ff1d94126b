"""The `spacy-vn-ta` command."""

import sys

import typer

from ..files import InputError
from .audit import audit
from .check_assets import check_assets
from .compare import compare
from .convert import convert
from .crossval import crossval
from .distill import distill
from .errors import errors
from .tag import tag
from .train import TAKES_OVERRIDES, fine_tune, ship, train
from .vectors import vectors

app = typer.Typer(
    help="Vietnamese and Tamil named entity recognition, with error analysis.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(convert)
app.command()(errors)
app.command()(compare)
app.command()(audit)
app.command()(tag)
app.command()(check_assets)
app.command(hidden=True)(ship)
for command in (train, fine_tune, distill):
    app.command(context_settings=TAKES_OVERRIDES)(command)
app.command()(vectors)
app.command()(crossval)


def main() -> None:
    # A console that cannot show Tamil should not lose the rest of a report.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="spacy-vn-ta")
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
