"""`spacy-vn-ta compare`."""

from pathlib import Path
from typing import Annotated

import typer

from ..files import InputError
from ..loading import LANGUAGES
from . import sides
from .convert import parse_renames
from .options import GpuId, Lang


def compare(
    gold: sides.Gold,
    first: Annotated[str, typer.Argument(help="The baseline: a pipeline or a prediction file.")],
    second: Annotated[str, typer.Argument(help="The system to set against it: likewise.")],
    lang: Lang,
    json: sides.JsonFile = None,
    html: sides.HtmlFile = None,
    gold_tokens: sides.GoldTokens = False,
    rename: sides.Rename = None,
    top: sides.Top = 10,
    seed: Annotated[int, typer.Option(min=0, help="The seed of the bootstrap.")] = 0,
    format: sides.GoldFormat = None,
    annotations: sides.GoldAnnotations = None,
    column: sides.GoldColumn = None,
    predicted_column: sides.PredictedColumn = None,
    gpu_id: GpuId = -1,
) -> None:
    """Set two systems side by side: errors fixed and newly made, and whether F1 really differs."""
    from ..analysis.comparison import report_changes
    from ..reports.comparison import print_comparison, write_comparison_page
    from ..reports.page import write_json

    corpus, renames = sides.Corpus(gold, lang, format, annotations, column), parse_renames(rename)
    files = {name: Path(name) for name in (first, second) if not _is_pipeline(name)}
    if gold_tokens and {first, second} == files.keys():
        raise InputError("--gold-tokens", "needs a pipeline")
    inputs = [gold, annotations, Path(first), Path(second)]
    with sides.drafts([json, html], inputs) as (json_draft, html_draft):
        reference = corpus.read_reference(files.values())
        before, after = (
            sides.judge_file(files[name], corpus, reference, predicted_column, renames)
            if name in files
            else sides.judge_pipeline(name, reference, gold_tokens, renames, gpu_id)[1]
            for name in (first, second)
        )
        report = report_changes(before, after, seed)
        if json_draft:
            write_json(json_draft, report)
        if html_draft:
            subtitle = f"Gold: {gold.name}. First: {first}. Second: {second}."
            write_comparison_page(html_draft, report, lang, subtitle=subtitle)
    print_comparison(report, top=top)


def _is_pipeline(name: str) -> bool:
    """A name that is neither a file nor like one is taken for an installed pipeline."""
    path = Path(name)
    return (
        name in LANGUAGES or (path / "config.cfg").is_file() or not (path.exists() or path.suffix)
    )
