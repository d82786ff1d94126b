"""`spacy-vn-ta audit`."""

from pathlib import Path
from typing import Annotated

import typer

from ..files import InputError
from . import sides
from .options import Lang


def audit(
    corpora: Annotated[
        list[Path],
        typer.Argument(
            metavar="CORPUS...",
            help="Such as train, dev and test: .spacy files, a folder of them, "
            "or what `convert` reads.",
        ),
    ],
    lang: Lang,
    json: sides.JsonFile = None,
    html: sides.HtmlFile = None,
    top: Annotated[int, typer.Option(min=0, help="How many findings to print.")] = 20,
    format: sides.GoldFormat = None,
    annotations: Annotated[
        list[Path] | None, typer.Option(help="The fire format's entities: one file per corpus.")
    ] = None,
    column: sides.GoldColumn = None,
) -> None:
    """Find inconsistent labels, and sentences that leak between splits. Needs no model."""
    paths = [file for path in corpora for file in sorted(path.glob("[!.]*.spacy")) or [path]]
    if annotations and len(annotations) != len(paths):
        raise InputError("--annotations", f"give one for each of the {len(paths)} corpora")
    names = _name_corpora(paths)

    from rich.console import Console

    from ..analysis.audit import audit_corpora
    from ..corpora import read_docs
    from ..reports.audit import print_audit, write_audit_page
    from ..reports.page import write_json

    with sides.drafts([json, html], [*paths, *(annotations or ())]) as (json_draft, html_draft):
        second_files = iter(annotations or ())
        report = audit_corpora(
            {
                name: read_docs(path, lang, format, next(second_files, None), column=column)
                for name, path in zip(names, paths, strict=True)
            }
        )
        if json_draft:
            write_json(json_draft, report)
        if html_draft:
            write_audit_page(html_draft, report, lang)
    print_audit(Console(), report, top)


def _name_corpora(paths: list[Path]) -> list[str]:
    """The shortest names that tell them apart."""
    whole = [path.resolve() for path in paths]
    for index, path in enumerate(whole):
        if path in whole[:index]:
            raise InputError(paths[index], "given twice, so all of it would count as leaked")
    stems = [path.stem for path in whole]
    return stems if len(set(stems)) == len(stems) else [path.as_posix() for path in paths]
