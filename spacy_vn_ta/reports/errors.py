"""An error report in the terminal and as a page."""

from pathlib import Path

from rich.console import Console

from ..analysis.cases import MERGE, SPLIT
from ..analysis.classify import CORRECT, ERROR_TYPES, SIDE_TYPES
from . import error_tables as tables
from .browser import browser_data
from .error_tables import Report
from .findings import findings
from .page import write_page
from .sheet import Sheet, percent, print_sheets

_PAGE_ROWS = 15


def print_errors(report: Report, console: Console | None = None, *, top: int = 10) -> None:
    """Print a report from `analyze_errors`. `top` is the length of its lists."""
    matrix = tables.confusion(report)
    sheets = [
        tables.scores(report),
        *_paper_tables(report),
        tables.gains(report),
        tables.confused_pairs(report, top) if matrix.wide else matrix,
        tables.slices(report),
        tables.robustness(report),
        tables.calibration(report),
        *_range_words(report, top),
        tables.frequent("Most frequent errors", report["most_frequent"][:top], list(SIDE_TYPES)),
        tables.confident(report, top),
    ]
    totals = "; ".join(f"{name}: {value}" for name, value in _figures(report).items())
    notes = (f"Note: {note}" for note in report["notes"])
    print_sheets(console or Console(), sheets, [totals, *findings(report), *notes])


def write_errors_page(path: str | Path, report: Report, lang: str, *, subtitle: str = "") -> None:
    """Write a report from `analyze_errors` as one offline HTML file."""
    charts = (tables.gains, tables.scores, tables.slices, tables.robustness, tables.calibration)
    write_page(
        Path(path),
        "errors.html",
        lang=lang,
        subtitle=subtitle,
        figures=_figures(report),
        findings=list(findings(report)),
        notes=report["notes"],
        charts=[chart(report) for chart in charts],
        confusion=tables.confusion(report),
        details=[*_range_words(report, _PAGE_ROWS), *_paper_tables(report)],
        browser=browser_data(report["errors"], list(SIDE_TYPES), [*ERROR_TYPES, SPLIT, MERGE]),
    )


def _paper_tables(report: Report) -> list[Sheet]:
    kinds = (tables.side_summary, tables.side_details)
    return [table(report, side) for side in SIDE_TYPES for table in kinds]


def _range_words(report: Report, limit: int) -> list[Sheet]:
    return [tables.range_words(report, change, limit) for change in ("added", "dropped")]


def _figures(report: Report) -> dict[str, str]:
    return {
        "F1": percent(report["f1"]),
        "Precision": percent(report["precision"]),
        "Recall": percent(report["recall"]),
        "Found exactly": f"{report['gold'][CORRECT]:,} of {sum(report['gold'].values()):,}",
        "Splits": f"{report['splits']:,}",
        "Merges": f"{report['merges']:,}",
    }
