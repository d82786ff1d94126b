"""`spacy-vn-ta errors`."""

from pathlib import Path
from typing import Annotated

import typer

from ..files import InputError
from . import sides
from .convert import parse_renames
from .options import GpuId, Lang


def errors(
    gold: sides.Gold,
    lang: Lang,
    model: Annotated[
        str | None, typer.Option(help="A pipeline to run: vi, ta, a folder or a package.")
    ] = None,
    predicted: Annotated[
        Path | None, typer.Option(help="Predictions, in any format and tokenisation.")
    ] = None,
    train: Annotated[
        list[Path] | None, typer.Option(help="The training data, to tell unseen names.")
    ] = None,
    json: sides.JsonFile = None,
    html: sides.HtmlFile = None,
    docs: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Save Docs with error spans, as .spacy.")
    ] = None,
    gold_tokens: sides.GoldTokens = False,
    robustness: Annotated[
        bool,
        typer.Option("--robustness", help="Also score lower case, upper case and no diacritics."),
    ] = False,
    rename: sides.Rename = None,
    top: sides.Top = 10,
    format: sides.GoldFormat = None,
    annotations: sides.GoldAnnotations = None,
    column: sides.GoldColumn = None,
    predicted_column: sides.PredictedColumn = None,
    gpu_id: GpuId = -1,
) -> None:
    """Classify a system's errors, and show what to fix.

    With neither --model nor --predicted, GOLD is CoNLL that ends in gold and predicted columns.
    """
    if model and (predicted or predicted_column):
        raise InputError("--model", "give a pipeline or predictions, not both")
    if not model and (gold_tokens or robustness):
        raise InputError("--gold-tokens" if gold_tokens else "--robustness", "needs --model")
    corpus, renames = sides.Corpus(gold, lang, format, annotations, column), parse_renames(rename)
    if not (model or predicted or (column and predicted_column) or corpus.has_two_tag_columns()):
        corpus.read()  # A fault in the file is the likelier cause, and names its line.
        raise InputError(gold, "no column of predicted tags here: give --model or --predicted")

    from spacy.tokens import DocBin

    from ..analysis.errors import report_errors
    from ..analysis.marking import labelled_docs
    from ..reports.errors import print_errors, write_errors_page
    from ..reports.page import write_json

    inputs = [gold, annotations, predicted, Path(model) if model else None, *(train or ())]
    with sides.drafts([json, html, docs], inputs) as (json_draft, html_draft, docs_draft):
        reference = corpus.read_reference([] if model else [predicted or gold])
        parts = [sides.read_other(sides.Corpus(path, lang)) for path in train or ()]
        seen = [doc for part in parts for doc in part] or None
        if model:
            trial, outcome = sides.judge_pipeline(model, reference, gold_tokens, renames, gpu_id)
            report = trial.report(outcome, seen, robustness)
            system = f"{model} on {'gold tokens' if gold_tokens else 'raw text'}"
        else:
            path = predicted or gold
            outcome = sides.judge_file(path, corpus, reference, predicted_column, renames)
            report, system = report_errors(outcome, seen), path.name
        if json_draft:
            write_json(json_draft, report)
        if html_draft:
            subtitle = f"Gold: {gold.name}. Predicted: {system}."
            write_errors_page(html_draft, report, lang, subtitle=subtitle)
        if docs_draft:
            DocBin(docs=labelled_docs(outcome), store_user_data=True).to_disk(docs_draft)
    print_errors(report, top=top)
