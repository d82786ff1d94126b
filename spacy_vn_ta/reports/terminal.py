"""Terminal tables in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

# Control codes, and the marks that reverse the direction of what follows.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(value: object) -> Text:
    """A value on one line, with no markup or control code in force."""
    return Text(_CONTROL.sub("\ufffd", " ".join(str(value).split())))


def print_table(
    console: Console,
    title: str,
    columns: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    text_columns: int = 1,
) -> None:
    """The first `text_columns` are set left and the rest right. No rows, no table."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, column in enumerate(columns):
        justify = "left" if index < text_columns else "right"
        table.add_column(plain(column), justify=justify, overflow="fold")  # type: ignore[arg-type]
    for row in rows:
        table.add_row(*(f"{cell:,}" if isinstance(cell, int) else plain(cell) for cell in row))
    if table.rows:
        console.print(plain(title), style="bold")
        console.print(table)
        console.print()
