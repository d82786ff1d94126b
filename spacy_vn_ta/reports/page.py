"""Reports as files: one offline HTML page, or JSON."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..files import atomic_output


def write_page(path: Path, template: str, inputs: Iterable[Path] = (), **context: Any) -> None:
    """Render a template that extends `base.html`, which needs `lang`. All values are escaped."""
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    _write(path, environment.get_template(template).render(context), inputs)


def write_json(path: Path, report: Any, inputs: Iterable[Path] = ()) -> None:
    _write(path, json.dumps(report, ensure_ascii=False, indent=1) + "\n", inputs)


def _write(path: Path, text: str, inputs: Iterable[Path]) -> None:
    with atomic_output(path, inputs) as draft:
        draft.write_text(text, encoding="utf-8")
