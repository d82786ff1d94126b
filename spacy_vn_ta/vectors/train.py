"""From lines of text to a folder of vectors."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from safetensors.numpy import save
from spacy.language import Language
from spacy.vectors import Vectors

from ..text.keys import fold_case
from .files import SUBWORDS_FILE, TEXT_FILE
from .glove import train_glove
from .settings import NGRAM_RANGE, Progress, Settings, ignore_progress
from .spool import Spool, write_spool
from .structured import train_structured
from .vocabulary import NEUTRAL_SHARE, Vocabulary, build_vocabulary, capitalised_shares


class TooLittleText(ValueError):
    """No two words are frequent enough to train on."""


@dataclass(frozen=True)
class TrainedVectors:
    """rows: (keys, width). buckets: (buckets, width) for methods with subwords."""

    keys: list[str]
    rows: np.ndarray
    buckets: np.ndarray | None


def train_vectors(
    lines: Iterable[str], settings: Settings, progress: Progress = ignore_progress
) -> TrainedVectors:
    with TemporaryDirectory(prefix="spacy-vn-ta-") as scratch:
        spool = write_spool(lines, Path(scratch, "tokens"), settings, progress)
        vocabulary = build_vocabulary(spool, settings)
        if vocabulary.n_words < 2:
            raise TooLittleText(f"fewer than two words occur {settings.min_count} times or more")
        rows, buckets = run_method(spool, vocabulary, settings, progress)
        if settings.capitalisation:
            shares = capitalised_shares(spool, vocabulary)
            rows = np.hstack([rows, shares])
            if buckets is not None:
                added = (0, 0), (0, shares.shape[1])
                buckets = np.pad(buckets, added, constant_values=NEUTRAL_SHARE)
    return TrainedVectors(vocabulary.keys, rows, buckets)


def run_method(
    spool: Spool, vocabulary: Vocabulary, settings: Settings, progress: Progress
) -> tuple[np.ndarray, np.ndarray | None]:
    """The vocabulary's vectors, and the n-gram buckets if the method has them."""
    arguments = spool, vocabulary, settings, progress
    match settings.method:
        case "structured-skipgram":
            return train_structured(*arguments)
        case "glove":
            return train_glove(*arguments), None
        case "joint":
            return np.hstack([train_structured(*arguments)[0], train_glove(*arguments)]), None
        case "word2vec" | "fasttext":
            from .skipgram import train_skipgram  # gensim is slow to import.

            return train_skipgram(*arguments)


def write_vectors(vectors: TrainedVectors, nlp: Language, folder: Path) -> None:
    """Save `nlp` with these vectors, and beside it a word2vec text file and the buckets."""
    table = Vectors(strings=nlp.vocab.strings, data=np.ascontiguousarray(vectors.rows))
    for row, key in enumerate(vectors.keys):
        for spelling in _spellings(key):
            table.add(nlp.vocab.strings.add(spelling), row=row)
    nlp.vocab.vectors = table
    nlp.to_disk(folder)

    n_keys, width = vectors.rows.shape
    line = "%s" + " %.5f" * width + "\n"
    with (folder / TEXT_FILE).open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{n_keys} {width}\n")
        for key, values in zip(vectors.keys, vectors.rows, strict=True):
            file.write(line % (key, *values.tolist()))

    # Written even when empty, to replace the buckets of an earlier run into the same folder.
    subwords: dict[str, np.ndarray] = {}
    if vectors.buckets is not None:
        buckets = np.ascontiguousarray(vectors.buckets, np.float16)
        subwords = {"buckets": buckets, "ngram_range": np.array(NGRAM_RANGE, np.int64)}
    (folder / SUBWORDS_FILE).write_bytes(save(subwords))


def _spellings(key: str) -> list[str]:
    """spaCy's own layers look up a token's exact text, and would miss every capitalised word."""
    cased = () if "_" in key else (key.capitalize(), key.upper())
    return [key, *(spelling for spelling in cased if fold_case(spelling) == key)]
