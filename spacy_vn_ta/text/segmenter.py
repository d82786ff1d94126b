"""Vietnamese words by longest match over the words of the training corpus."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .keys import normal_form
from .tokenizer import make_tokenizer, split_tokens

_MAX_SYLLABLES = 6
# Rarer names stay in syllables, so that training shows the model how unknown names will look.
_MIN_NAME_COUNT = 20
_form = lru_cache(maxsize=1 << 16)(normal_form)


def create_word_segmenter() -> Callable[[Language], "WordSegmenter"]:
    """Registered as `spacy_vn_ta.WordSegmenter.v1`."""
    return WordSegmenter


class WordSegmenter:
    """Joins our tokenizer's syllables into words, which it learns when the pipeline initialises."""

    def __init__(self, nlp: Language) -> None:
        self.vocab = nlp.vocab
        self.syllables = make_tokenizer(nlp)
        self._set_words([])

    def __call__(self, text: str) -> Doc:
        tokens = list(self.syllables(text))
        forms = [_form(token.text[:100]) for token in tokens]
        # Matches pass over blanks, so that `Hà_Nội` and a doubled space join alike.
        kept = [i for i, token in enumerate(tokens) if forms[i] or "\n" in token.text]
        kept_forms = [forms[i] for i in kept]
        last_of, position = {}, 0
        while position < len(kept):
            length = max(self._matches(kept_forms, position), default=1)
            last_of[kept[position]] = kept[position + length - 1]
            position += length

        words, spaces, first = [], [], 0
        while first < len(tokens):
            last = tokens[last_of.get(first, first)]
            words.append(text[tokens[first].idx : last.idx + len(last)])
            spaces.append(bool(last.whitespace_))
            first = last.i + 1
        return Doc(self.vocab, words=words, spaces=spaces)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Learn the runs of syllables that the corpus joins more often than not."""
        split = lru_cache(maxsize=None)(lambda t: list(filter(None, map(_form, split_tokens(t)))))
        references = dict.fromkeys(example.reference for example in get_examples())
        sentences = [[split(token.text) for token in doc] for doc in references]
        joined = Counter(_key(word) for words in sentences for word in words if len(word) > 1)
        self._set_words(joined)
        occurrences: Counter[str] = Counter()
        for words in sentences:
            forms = [form for word in words for form in word]
            edges, position = {0}, 0
            for word in words:
                edges.add(position := position + len(word))
            for start in edges - {len(forms)}:
                for length in self._matches(forms, start):
                    if start + length in edges:
                        occurrences[_key(forms[start : start + length])] += 1
        self._set_words(
            key
            for key, count in joined.items()
            if 2 * count >= occurrences[key] and (key.islower() or count >= _MIN_NAME_COUNT)
        )

    def _set_words(self, keys: Iterable[str]) -> None:
        self.words = frozenset(keys)
        parts = (key.split(" ") for key in self.words)
        self._prefixes = {" ".join(word[:end]) for word in parts for end in range(1, len(word))}

    def _matches(self, forms: Sequence[str], start: int) -> Iterator[int]:
        """The lengths of the known words that begin at `start`."""
        key = forms[start].lower()
        for length, form in enumerate(forms[start + 1 : start + _MAX_SYLLABLES], 2):
            if key not in self._prefixes:
                return
            key = f"{key} {form}"
            if key in self.words:
                yield length

    def to_bytes(self, **options: Any) -> bytes:
        return srsly.json_dumps(sorted(self.words)).encode()

    def from_bytes(self, data: bytes, **options: Any) -> "WordSegmenter":
        self._set_words(srsly.json_loads(data))
        return self

    def to_disk(self, path: str | Path, **options: Any) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, **options: Any) -> "WordSegmenter":
        return self.from_bytes(Path(path).read_bytes())


def _key(forms: Sequence[str]) -> str:
    """Case counts after the first syllable: it tells `Hoà Bình`, a place, from `Hoà bình`."""
    return " ".join([forms[0].lower(), *forms[1:]])
