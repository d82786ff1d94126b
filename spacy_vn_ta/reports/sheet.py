"""A table of a report, described once for both the terminal and the page."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from rich.console import Console

from .terminal import plain, print_table


class Sheet(NamedTuple):
    """text_columns: how many columns hold text, the rest being figures.

    The page alone shows `note`, and draws `bars`, one per row, from 0 to 1.
    A `wide` table takes the page's whole width.
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    note: str = ""
    text_columns: int = 1
    bars: Sequence[float] = ()
    wide: bool = False


def print_sheets(console: Console, sheets: Iterable[Sheet], lines: Iterable[str]) -> None:
    """The lines come last, where they stay in view."""
    for sheet in sheets:
        print_table(
            console, sheet.title, sheet.columns, sheet.rows, text_columns=sheet.text_columns
        )
    for line in lines:
        console.print(plain(line), soft_wrap=True)


def percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.2f}"


def points(difference: float) -> str:
    return f"{100 * difference:+.2f}"


def type_name(error_type: str) -> str:
    """`WRONG_TAG` as "Wrong tag"."""
    return error_type.replace("_", " ").capitalize()


def scaled(values: Sequence[float]) -> list[float]:
    """Bars of which the longest is full."""
    return [value / (max(values) or 1) for value in values]
