"""`spacy-vn-ta vectors`: train word vectors on plain text."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from ..files import InputError, atomic_output, read_lines
from ..vectors.settings import Method, Settings
from .options import Lang
from .progress import stage_bars


def vectors(
    texts: Annotated[
        list[Path],
        typer.Argument(
            metavar="TEXT...",
            help="Text files, plain or compressed, with a sentence, tweet or paragraph on each "
            "line; or .spacy corpora.",
            exists=True,
            dir_okay=False,
        ),
    ],
    output: Annotated[Path, Option(help="The folder to write.", file_okay=False)],
    lang: Lang,
    method: Annotated[
        Method, Option(help="Joint is structured skip-gram and GloVe side by side.")
    ] = Settings.method,
    dimension: Annotated[
        int, Option(min=1, max=2000, help="Width of a vector; joint has two.")
    ] = Settings.dimension,
    window: Annotated[
        int | None,
        Option(
            min=1, max=50, help="Tokens of context on each side.", show_default="2; 10 for GloVe"
        ),
    ] = Settings.window,
    epochs: Annotated[
        int, Option(min=1, help="Passes over the text; small texts need 20.")
    ] = Settings.epochs,
    min_count: Annotated[
        int, Option(min=1, help="Rarer words get no vector.")
    ] = Settings.min_count,
    max_words: Annotated[
        int, Option(min=2, help="Keep this many of the most frequent words.")
    ] = Settings.max_words,
    subwords: Annotated[
        bool, Option("--subwords", help="Give structured skip-gram fastText's character n-grams.")
    ] = False,
    buckets: Annotated[int, Option(min=1, help="Rows for character n-grams.")] = Settings.buckets,
    pairs: Annotated[
        int, Option(min=0, help="Also give vectors to this many pairs of adjacent words.")
    ] = 0,
    capitalisation: Annotated[
        bool, Option("--capitalisation", help="Add two columns: how often a key is capitalised.")
    ] = False,
    unaccented: Annotated[
        float, Option(min=0, max=1, help="The share of lines to repeat without diacritics.")
    ] = 0.0,
    segmented: Annotated[
        bool, Option("--segmented", help="Keep words joined by _ whole, for word-level models.")
    ] = False,
    exclude: Annotated[
        list[Path] | None,
        Option(
            help="Leave out lines that contain a sentence of this corpus. Repeatable.", exists=True
        ),
    ] = None,
    seed: Annotated[
        int, Option(min=0, max=2**32 - 1, help="Runs repeat exactly with --threads 1.")
    ] = 0,
    threads: Annotated[int | None, Option(min=1, show_default="all cores")] = None,
) -> None:
    """Train word vectors, for `--paths.vectors` and for gensim."""
    from joblib import cpu_count

    try:
        settings = Settings(
            method=method,
            dimension=dimension,
            window=window,
            epochs=epochs,
            min_count=min_count,
            max_words=max_words,
            subwords=subwords,
            buckets=buckets,
            pairs=pairs,
            capitalisation=capitalisation,
            unaccented=unaccented,
            segmented=segmented,
            seed=seed,
            threads=threads or cpu_count(),
        )
    except ValueError as error:
        raise typer.BadParameter(str(error)) from error

    from ..corpora import read_docs
    from ..corpora.held_out import index_sentences
    from ..loading import blank
    from ..vectors.files import TEXT_FILE
    from ..vectors.train import TooLittleText, train_vectors, write_vectors

    if output.is_dir() and any(output.iterdir()) and not (output / TEXT_FILE).exists():
        raise InputError(output, "this folder holds other files; name a new or empty one")
    held_out = index_sentences(exclude or [], lang)
    n_excluded = 0

    def lines_of(path: Path) -> Iterator[str]:
        if path.suffix == ".spacy":
            return (line for doc in read_docs(path, lang) for line in doc.text.splitlines())
        return (line for _, line in read_lines(path))

    def lines() -> Iterator[str]:
        nonlocal n_excluded
        for path in texts:
            for line in lines_of(path):
                if held_out.found_in(line):
                    n_excluded += 1
                else:
                    yield line

    with atomic_output(output, texts) as draft, stage_bars() as progress:
        try:
            trained = train_vectors(lines(), settings, progress)
        except TooLittleText as error:
            names = ", ".join(map(str, texts))
            raise InputError(names, f"{error}; add text or lower --min-count") from error
        write_vectors(trained, blank(lang), draft)
    if exclude:
        print(f"Left out {n_excluded:,} lines that contain a sentence of an excluded corpus.")
    print(f"Wrote {len(trained.keys):,} vectors of width {trained.rows.shape[1]} to {output}")
