"""The audit in the terminal and as a page."""

from pathlib import Path
from textwrap import shorten
from typing import Any

from rich.console import Console
from rich.padding import Padding

from ..analysis.audit.findings import KINDS
from .page import write_page
from .terminal import plain, print_table

_VARIANTS_SHOWN = 4


def print_audit(console: Console, report: dict[str, Any], top: int) -> None:
    corpora, findings = report["corpora"], report["findings"]
    print_table(
        console,
        "Corpora",
        ["Corpus", "Sentences", "Entities", "Sentences also in another"],
        ([name, row["sentences"], row["entities"], row["leaked"]] for name, row in corpora.items()),
    )
    counts = ([KINDS[kind], count] for kind, count in report["counts"].items())
    print_table(console, "Findings", ["Kind", "Count"], counts)
    for finding in findings[:top]:
        title = f"{finding['rank']}. {KINDS[finding['kind']]}: {_brief(finding['subject'])}"
        console.print(plain(title), style="bold")
        for variant in finding["variants"][:_VARIANTS_SHOWN]:
            spread = ", ".join(f"{name} {count:,}" for name, count in variant["corpora"].items())
            line = f"{variant['pattern']} ({spread}) at {_where(variant['locations'][0])}"
            console.print(Padding.indent(plain(line), 4))
        if (more := len(finding["variants"]) - _VARIANTS_SHOWN) > 0:
            console.print(f"    and {more} more", highlight=False)
    if len(findings) > top:
        console.print(
            f"\n{len(findings) - top:,} more: see --top, --html or --json.", highlight=False
        )


def write_audit_page(path: Path, report: dict[str, Any], lang: str) -> None:
    write_page(path, "audit.html", report=report, kinds=KINDS, lang=lang)


def _brief(text: str) -> str:
    return shorten(text, 70, placeholder="…")


def _where(location: dict[str, Any]) -> str:
    if location["file"] and location["line"]:
        return f"{location['file']}:{location['line']}"
    return f"{location['corpus']}, doc {location['doc']}, character {location['start']}"
