"""A comparison of two systems in the terminal and as a page."""

from pathlib import Path

from rich.console import Console

from ..analysis.classify import ERROR_TYPES
from ..analysis.comparison import CHANGED, FIXED, MIN_UNITS, NEW, SIDES
from .browser import browser_data
from .error_tables import Report, frequent
from .page import write_page
from .sheet import Sheet, percent, points, print_sheets, type_name


def print_comparison(report: Report, console: Console | None = None, *, top: int = 10) -> None:
    """Print a report from `compare_systems`. `top` is the length of its lists."""
    sheets = [
        _scores(report),
        _changes(report),
        frequent("Errors most often fixed", report["most_fixed"][:top], SIDES),
        frequent("Errors most often newly made", report["most_new"][:top], SIDES),
    ]
    notes = (f"Note: {note}" for note in report["notes"])
    print_sheets(console or Console(), sheets, [*_conclusion(report), *notes])


def write_comparison_page(
    path: str | Path, report: Report, lang: str, *, subtitle: str = ""
) -> None:
    """Write a report from `compare_systems` as one offline HTML file."""
    changes = report["changes"].values()
    figures = {
        "F1, first": percent(report["first"]["f1"]),
        "F1, second": percent(report["second"]["f1"]),
        "Difference": points(report["f1_difference"]),
        "Errors fixed": f"{sum(change['fixed'] for change in changes):,}",
        "New errors": f"{sum(change['new'] for change in changes):,}",
    }
    write_page(
        Path(path),
        "comparison.html",
        lang=lang,
        subtitle=subtitle,
        figures=figures,
        findings=_conclusion(report),
        notes=report["notes"],
        charts=[_changes(report), _scores(report)],
        browser=browser_data(report["differences"], SIDES, [FIXED, NEW, CHANGED, *ERROR_TYPES]),
    )


def _scores(report: Report) -> Sheet:
    systems = (report["first"], report["second"])
    labels = sorted({label for system in systems for label in system["labels"]})
    pairs = [(name, [s["labels"].get(name, {}).get("f1", 0) for s in systems]) for name in labels]
    pairs += [
        (f"All: {name}", [system[name.lower()] for system in systems])
        for name in ("precision", "recall", "F1")
    ]
    rows = [[name, percent(a), percent(b), points(b - a)] for name, (a, b) in pairs]
    return Sheet("Scores (%)", ["F1 by label", "First", "Second", "Difference"], rows)


def _changes(report: Report) -> Sheet:
    rows = [[type_name(name), *counts.values()] for name, counts in report["changes"].items()]
    rows.append(["All errors", *map(sum, zip(*(row[1:] for row in rows), strict=True))])
    columns = ["Error type", "First", "Fixed", "New", "Retyped", "Second"]
    note = "First − fixed + new + retyped = second. Retyped errors remain, under another type."
    return Sheet("Errors fixed and newly made", columns, rows, note)


def _conclusion(report: Report) -> list[str]:
    interval = report["bootstrap"]
    measured = (
        f"F1 changes by {points(report['f1_difference'])} points; 95% interval "
        f"{points(interval['low'])} to {points(interval['high'])} "
        f"(paired bootstrap; {interval['unit']}s: {interval['units']:,})."
    )
    if interval["units"] < MIN_UNITS:
        return [measured, "There is too little text for the interval to be trusted."]
    if interval["low"] <= 0 <= interval["high"]:
        return [measured, "The interval includes zero: this text does not show which is better."]
    better = "second" if interval["low"] > 0 else "first"
    return [measured, f"The {better} system is better on text like this."]
