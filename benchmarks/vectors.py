"""The speed of `spacy-vn-ta vectors`: python benchmarks/vectors.py TEXT [--threads N]"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, get_args

import typer
from joblib import cpu_count

from spacy_vn_ta.files import read_lines
from spacy_vn_ta.vectors.settings import Method, Settings, ignore_progress
from spacy_vn_ta.vectors.skipgram import make_model, write_keys
from spacy_vn_ta.vectors.spool import Spool, write_spool
from spacy_vn_ta.vectors.train import run_method, train_vectors
from spacy_vn_ta.vectors.vocabulary import Vocabulary, build_vocabulary


def main(text: Path, threads: int = cpu_count(), epochs: int = Settings.epochs) -> None:
    """Time reading against each method's training, and structured skip-gram against gensim."""
    settings = Settings(threads=threads, epochs=epochs)
    # Loads the kernels and the tokenizer's pattern, so that neither is timed.
    train_vectors(["a b c"] * 10, replace(settings, method="joint"))
    with TemporaryDirectory() as scratch:
        start = perf_counter()
        lines = (line for _, line in read_lines(text))
        spool = write_spool(lines, Path(scratch, "tokens"), settings, ignore_progress)
        vocabulary = build_vocabulary(spool, settings)
        reading = perf_counter() - start
        n_tokens = int(vocabulary.counts.sum())
        print(f"{n_tokens:,} tokens, {epochs} epochs, {threads} threads")
        print(f"Reading, tokenising and counting: {reading:.1f} s")

        training = {}
        for method in get_args(Method):
            own = replace(settings, method=method)
            training[method] = took = _seconds(run_method, spool, vocabulary, own, ignore_progress)
            print(f"{method}: {took:.1f} s; reading adds {reading / took:.0%} (target: under 50%)")

        ours = n_tokens * epochs / training["structured-skipgram"]
        print(f"Structured skip-gram: {ours:,.0f} words/s")
        # By default gensim draws a narrower window for each word, and so trains on fewer pairs.
        for shrink, name in ((False, "the same window (target: 2x)"), (True, "shrinking windows")):
            theirs = n_tokens * epochs / _time_gensim(spool, vocabulary, settings, shrink)
            print(f"gensim skip-gram, {name}: {theirs:,.0f} words/s; ours is {ours / theirs:.2f}x")


def _time_gensim(spool: Spool, vocabulary: Vocabulary, settings: Settings, shrink: bool) -> float:
    model = make_model(vocabulary, replace(settings, method="word2vec"))
    model.shrink_windows = shrink
    path, total = str(write_keys(spool, vocabulary, settings.seed)), int(vocabulary.counts.sum())
    return _seconds(
        lambda: model.train(corpus_file=path, total_words=total, epochs=settings.epochs)
    )


def _seconds(function: Callable, *arguments: Any) -> float:
    start = perf_counter()
    function(*arguments)
    return perf_counter() - start


if __name__ == "__main__":
    typer.run(main)
