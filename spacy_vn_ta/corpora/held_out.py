"""The sentences of dev and test corpora, to keep out of unlabelled text."""

from collections.abc import Iterable
from pathlib import Path

from ..text.overlap import SentenceIndex, sentence_texts
from .reading import read_docs


def index_sentences(corpora: Iterable[Path], lang: str) -> SentenceIndex:
    return SentenceIndex(text for path in corpora for text in sentence_texts(read_docs(path, lang)))
