"""`spacy-vn-ta crossval`: the Tamil paper's evaluation."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from ..files import InputError
from .options import Lang
from .progress import stage_bars
from .sides import JsonFile, drafts

if TYPE_CHECKING:
    from ..vectors.table import VectorTable

_PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


def crossval(
    corpus: Annotated[
        Path, typer.Argument(help="The annotated corpus to split into folds.", exists=True)
    ],
    lang: Lang,
    vectors: Annotated[
        list[Path], Option(help="A vector file or folder. Repeat to compare several.", exists=True)
    ],
    window: Annotated[
        list[int] | None,
        Option(
            min=0, max=5, help="Tokens on each side: 0 is unigram. Repeatable.", show_default="1"
        ),
    ] = None,
    folds: Annotated[int, Option(min=2, max=100)] = 5,
    cost: Annotated[float, Option(min=1e-6, max=1000, help="The SVM's C.")] = 1.0,
    test: Annotated[
        Path | None, Option(help="Also fit on the whole corpus and score this one.", exists=True)
    ] = None,
    labels: Annotated[
        int | None,
        Option(min=1, help="Show this many of the commonest labels.", show_default="all"),
    ] = None,
    json: JsonFile = None,
    picture: Annotated[
        Path | None,
        Option(help="Draw the confusion matrices to this .png, .svg or .pdf.", dir_okay=False),
    ] = None,
    seed: Annotated[int, Option(help="Decides the folds.")] = 0,
) -> None:
    """Cross-validate `svm_ner`: token accuracy, scores by tag, and confusion matrices."""
    if picture and picture.suffix.lower() not in _PICTURE_SUFFIXES:
        raise InputError(picture, f"a picture's name ends in {', '.join(_PICTURE_SUFFIXES)}")

    from rich.console import Console
    from thinc.api import ConfigValidationError

    from ..corpora import read_docs
    from ..reports.page import write_json
    from ..reports.tokens import draw_confusion, print_token_report
    from ..training.crossval import Split, evaluate, make_folds, prepare
    from ..vectors.files import read_vectors

    vectors, windows = list(dict.fromkeys(vectors)), sorted(set(window or [1]))
    names_differ = len({path.name for path in vectors} - {""}) == len(vectors)
    texts = prepare(read_docs(corpus, lang))
    try:
        parts = {"crossval": make_folds(texts, folds, seed)}
    except ValueError as error:
        raise InputError(corpus, str(error)) from error
    if test:
        parts["test"] = [Split(texts, prepare(read_docs(test, lang)))]

    def score(table: "VectorTable", size: int) -> dict[str, Any]:
        try:
            return {p: evaluate(own, table, window=size, cost=cost) for p, own in parts.items()}
        except ConfigValidationError as error:
            raise InputError(corpus, f"cannot train on a fold: {error.desc}") from error

    systems: list[dict[str, Any]] = []
    with drafts([json, picture], [corpus, test, *vectors]) as (json_draft, picture_draft):
        with stage_bars() as progress:
            for path in vectors:
                table, name = read_vectors(path), path.name if names_differ else str(path)
                for size in windows:
                    progress("Fitting", len(systems), len(vectors) * len(windows))
                    systems.append({"vectors": name, "window": size, **score(table, size)})
            progress("Fitting", len(systems), len(systems))
        print_token_report(Console(), systems, labels)
        if json_draft:
            write_json(json_draft, {"folds": folds, "cost": cost, "systems": systems})
        if picture_draft:
            draw_confusion(systems, labels, picture_draft)
