"""Reports as files: one offline HTML page, or JSON."""

import json
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..files import atomic_output


def write_page(path: Path, template: str, **context: Any) -> None:
    """Render a template that extends `base.html`, which needs `lang`. All values are escaped."""
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    _write(path, environment.get_template(template).render(context))


def write_json(path: Path, report: Any) -> None:
    _write(path, json.dumps(report, ensure_ascii=False, indent=1) + "\n")


def _write(path: Path, text: str) -> None:
    with atomic_output(path) as draft:
        draft.write_text(text, encoding="utf-8")
