"""What `errors` and `compare` share: their options, the gold, the systems and the outputs."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

import typer

from ..files import InputError, atomic_output
from ..loading import load_pipeline
from .progress import stage_bars

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from ..analysis.joined import JoinedDocs
    from ..analysis.outcome import Outcome
    from ..pipeline.evaluation import Trial

_Format = Literal["vlsp2016", "vlsp2018", "fire", "conll", "jsonl"]
_LINES_SAMPLED = 2000

Gold = Annotated[Path, typer.Argument(help="The gold: a .spacy file, or what `convert` reads.")]
GoldFormat = Annotated[
    _Format | None, typer.Option(help="The gold's format, if it cannot be told.")
]
GoldAnnotations = Annotated[Path | None, typer.Option(help="The fire format's gold entities.")]
GoldColumn = Annotated[
    int | None, typer.Option(help="The gold tags' column in CoNLL, from 1; -1 is the last.")
]
PredictedColumn = Annotated[
    int | None, typer.Option(help="The predicted tags' column in CoNLL. By default, the last.")
]
GoldTokens = Annotated[
    bool,
    typer.Option("--gold-tokens", help="Give pipelines the gold's tokens instead of raw text."),
]
Rename = Annotated[
    list[str] | None, typer.Option(help="Predicted labels to rename: PERSON=PER,GPE=LOC.")
]
Top = Annotated[int, typer.Option(min=0, max=50, help="The length of the terminal's lists.")]
JsonFile = Annotated[Path | None, typer.Option(dir_okay=False, help="Write the report as JSON.")]
HtmlFile = Annotated[Path | None, typer.Option(dir_okay=False, help="Write it as an offline page.")]


class Corpus(NamedTuple):
    """A gold corpus as the options name it."""

    path: Path
    lang: str
    format: str | None = None
    annotations: Path | None = None
    column: int | None = None

    def read(self) -> list["Doc"]:
        from ..corpora import read_docs

        return read_docs(self.path, self.lang, self.format, self.annotations, column=self.column)

    def read_reference(self, predictions: Iterable[Path]) -> "JoinedDocs":
        """Of a CoNLL file that also holds predictions, the gold is the column before the last."""
        from ..analysis.joined import JoinedDocs

        shared = any(path.resolve() == self.path.resolve() for path in predictions)
        use_pair = shared and self.column is None and self.has_two_tag_columns()
        reference = JoinedDocs((self._replace(column=-2) if use_pair else self).read())
        if not reference.annotated.any():
            raise InputError(self.path, "no text with entity annotation to serve as gold")
        return reference

    def has_two_tag_columns(self) -> bool:
        from ..corpora.columns import split_cells
        from ..text.tags import is_tag

        format, lines = _first_file(self.path)
        rows = [cells for _, line in lines[:_LINES_SAMPLED] if len(cells := split_cells(line)) > 2]
        before_last = [cells[-2] for cells in rows]
        # In CoNLL 2003's layout that column holds chunks.
        mostly_tags = 2 * sum(map(is_tag, before_last)) > len(rows) and "B-NP" not in before_last
        return (self.format or format) == "conll" and mostly_tags


def read_other(corpus: Corpus) -> list["Doc"]:
    """Any corpus but the gold, without the reader's hints at options that are the gold's."""
    try:
        return corpus.read()
    except InputError as error:
        cause = re.sub(r": (give|choose one with) --.*", ": run `convert` on it first", error.cause)
        cause = cause.replace("--column", "--predicted-column")
        raise InputError(error.path, cause, error.line) from error


def judge_file(
    path: Path, gold: Corpus, reference: "JoinedDocs", column: int | None, rename: Mapping[str, str]
) -> "Outcome":
    """The outcome of a prediction file, which for FIRE is a second file of annotations."""
    from ..analysis import TextMismatch
    from ..analysis.outcome import Outcome

    format = _first_file(path)[0]
    if gold.annotations and format in ("fire", None) and path.suffix.lower() != ".spacy":
        predictions = gold._replace(annotations=path)
    else:
        # Never "the column with entities": where nothing was predicted, that is the gold's.
        last = -1 if format == "conll" else None
        predictions = Corpus(path, gold.lang, column=column or last)
    try:
        return Outcome(reference, read_other(predictions), rename)
    except TextMismatch as error:
        raise InputError(path, str(error)) from error


def judge_pipeline(
    name: str, reference: "JoinedDocs", gold_tokens: bool, rename: Mapping[str, str], gpu_id: int
) -> tuple["Trial", "Outcome"]:
    from ..analysis import TextMismatch
    from ..pipeline.evaluation import Trial

    trial = Trial(load_pipeline(name, gpu_id), gold_tokens=gold_tokens, rename=rename, track=_track)
    try:
        return trial, trial.run(reference)
    except TextMismatch as error:
        raise InputError(name, f"this pipeline changes its input; {error}") from error


@contextmanager
def drafts(
    outputs: Sequence[Path | None], inputs: Iterable[Path | None]
) -> Iterator[list[Path | None]]:
    """A scratch path for each output asked for, all checked first and all written or none."""
    given = [path for path in inputs if path]
    sources = [*given, *(file for path in given for file in path.rglob("*"))]
    wanted = [path.resolve() for path in outputs if path]
    for path in wanted:
        if wanted.count(path) > 1:
            raise InputError(path, "two outputs have this name")
    with ExitStack() as stack:
        yield [path and stack.enter_context(atomic_output(path, sources)) for path in outputs]


def _first_file(path: Path) -> tuple[str | None, list[tuple[int, str]]]:
    """The format and the lines of the first file whose format can be told."""
    from ..corpora.formats import guess_format
    from ..corpora.reading import is_docbin
    from ..corpora.sources import text_files

    for name, stream in () if is_docbin(path) else text_files(path):
        if format := guess_format(name, lines := list(stream)):
            return format, lines
    return None, []


def _track(docs: Sequence["Doc"], name: str) -> Iterator["Doc"]:
    with stage_bars() as report:
        for done, doc in enumerate(docs, 1):
            yield doc
            report(f"Tagging ({name})", done, len(docs))
