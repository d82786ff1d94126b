"""Finding a corpus's sentences in other text, so that test data stays out of training."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from spacy.tokens import Doc

from .batch import split_sentences
from .keys import lookup_key
from .tokenizer import split_tokens

# Shorter sentences turn up in unrelated text by chance.
MIN_WORDS = 5


class SentenceIndex:
    """Sentences compared by the keys of their words: case, spacing and punctuation don't count."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._by_opening: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for sentence in sentences:
            keys = _word_keys(sentence)
            if len(keys) >= MIN_WORDS:
                self._by_opening[tuple(keys[:MIN_WORDS])].add(_padded(keys))

    def found_in(self, text: str) -> bool:
        """Whether the text contains one of the sentences whole."""
        if not self._by_opening:
            return False
        keys = _word_keys(text)
        runs = zip(*(keys[skipped:] for skipped in range(MIN_WORDS)), strict=False)
        openings = self._by_opening.keys() & runs
        joined = _padded(keys) if openings else ""
        return any(
            sentence in joined for opening in openings for sentence in self._by_opening[opening]
        )


def sentence_texts(docs: Iterable[Doc]) -> Iterator[str]:
    """Every sentence, and every Doc of several too, since a tweet's may each be too short."""
    for doc in docs:
        sentences = [sentence.text for sentence in split_sentences(doc)]
        yield from sentences
        if len(sentences) > 1:
            yield " ".join(sentences)


def _padded(keys: list[str]) -> str:
    return f" {' '.join(keys)} "


def _word_keys(text: str) -> list[str]:
    return " ".join(map(_chunk_keys, text.split())).split()


@lru_cache(maxsize=1 << 18)
def _chunk_keys(chunk: str) -> str:
    return " ".join(key for key in map(lookup_key, split_tokens(chunk)) if key[:1].isalnum())
