"""The corpora under audit as one run of words, so that a place is just a range of indices."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import SENT_START
from spacy.tokens import Doc

from ...text.batch import TokenBatch
from ...text.keys import fold_case

# After these a capital may be only that of a new sentence, speech or list item.
_OPENERS = {'"', "'", "-", ":", "...", ".", "!", "?", "*", "+", "•"}
_CONTEXT_WORDS = 7
# A record this short is one unit: tweets share their closing hashtags.
_MAX_POST_WORDS = 100


class Place(NamedTuple):
    start: int
    end: int


class Entity(NamedTuple):
    place: Place
    label: str


class Sentence(NamedTuple):
    place: Place
    corpus: str
    doc: Doc
    doc_index: int
    line: int | None


class Words:
    """The tokens that are not blank. All lists but `entities` and `sentences` run over them.

    forms, keys: the normal form, and that in lower case.
    owners: the entity that the word is in, if any.
    """

    def __init__(self, corpora: Mapping[str, Sequence[Doc]]) -> None:
        self.forms: list[str] = []
        self.keys: list[str] = []
        self.entities: list[Entity] = []
        self.sentences: list[Sentence] = []
        self._tokens: list[int] = []
        self._first: set[int] = set()
        for corpus, docs in corpora.items():
            self._add(corpus, TokenBatch(docs))
        self._sentence_starts = [sentence.place.start for sentence in self.sentences]
        self.owners: list[Entity | None] = [None] * len(self.keys)
        for entity in self.entities:
            start, end = entity.place
            self.owners[start:end] = [entity] * (end - start)
        self._common = {
            form
            for form, owner in zip(self.forms, self.owners, strict=True)
            if owner is None and form.islower()
        }

    def _add(self, corpus: str, batch: TokenBatch) -> None:
        base = len(self.keys)
        keys = [fold_case(form) for form in batch.forms]
        form_ids = batch.form_ids.tolist()
        self.forms += map(batch.forms.__getitem__, form_ids)
        self.keys += map(keys.__getitem__, form_ids)
        self._first.update((base + batch.sentence_offsets).tolist())
        first_sentences = np.searchsorted(batch.sentence_offsets, batch.doc_offsets).tolist()
        for index, doc in enumerate(batch):
            first, last = batch.doc_offsets[index : index + 2].tolist()
            tokens = batch.positions[first:last] - batch.token_offsets[index]
            self._tokens += tokens.tolist()
            for span in doc.ents:
                start, end = (base + first + tokens.searchsorted([span.start, span.end])).tolist()
                if end > start:
                    self.entities.append(Entity(Place(start, end), span.label_))
            edges = batch.sentence_offsets[first_sentences[index] : first_sentences[index + 1] + 1]
            if 0 < len(tokens) <= _MAX_POST_WORDS and len(doc.user_data.get("lines", ())) == 1:
                edges = edges[[0, -1]]
            lines = _sentence_lines(doc, tokens[edges[:-1] - first])
            for (start, end), line in zip(pairwise(edges.tolist()), lines, strict=True):
                place = Place(base + start, base + end)
                self.sentences.append(Sentence(place, corpus, doc, index, line))

    def key(self, place: Place) -> str:
        """The same however the syllables are grouped into words."""
        return "_".join(self.keys[place.start : place.end])

    def form(self, place: Place) -> str:
        return "_".join(self.forms[place.start : place.end])

    def sentence(self, place: Place) -> Sentence:
        return self.sentences[bisect_right(self._sentence_starts, place.start) - 1]

    def is_opening(self, word: int) -> bool:
        """Whether any word would have a capital here."""
        return word in self._first or self.keys[word - 1] in _OPENERS

    def is_common(self, place: Place) -> bool:
        """Whether the corpus also has these words in lower case, outside any entity."""
        return self._common.issuperset(self.keys[place.start : place.end])

    def is_free(self, place: Place, beside: Place) -> bool:
        """Whether a place is in the sentence of another, and outside all entities."""
        start, end = self.sentence(beside).place
        inside = start <= place.start and place.end <= end
        return inside and not any(self.owners[place.start : place.end])

    def entities_at(self, place: Place) -> list[Entity]:
        return list(dict.fromkeys(filter(None, self.owners[place.start : place.end])))

    def marked(self, place: Place) -> str:
        """The text as `ông [Lê Hoà|PER]`, widened to whole entities."""
        parts = self._parts(self.widen(place))
        return "".join(f"[{text}|{label}]" if label else text for text, label in parts)

    def label(self, place: Place) -> str:
        return self.entities_at(place)[0].label

    def describe(self, place: Place) -> dict[str, Any]:
        """Where a place is, and its text in context."""
        sentence, whole = self.sentence(place), self.widen(place)
        doc, tokens = sentence.doc, self._tokens
        span = doc[tokens[whole.start] : tokens[whole.end - 1] + 1]
        first = max(sentence.place.start, whole.start - _CONTEXT_WORDS)
        last = min(sentence.place.end, whole.end + _CONTEXT_WORDS)
        return {
            "corpus": sentence.corpus,
            "file": doc.user_data.get("source"),
            "line": sentence.line,
            "doc": sentence.doc_index,
            "start": span.start_char,
            "end": span.end_char,
            "before": doc[tokens[first] : span.start].text_with_ws,
            "text": span.text,
            "after": span[-1].whitespace_ + doc[span.end : tokens[last - 1] + 1].text,
            "parts": list(self._parts(whole)),
        }

    def widen(self, place: Place) -> Place:
        places = [place, *(entity.place for entity in self.entities_at(place))]
        return Place(min(start for start, _ in places), max(end for _, end in places))

    def _parts(self, place: Place) -> Iterator[tuple[str, str | None]]:
        """The user's own text, cut at the edges of entities."""
        doc, tokens = self.sentence(place).doc, self._tokens
        span = doc[tokens[place.start] : tokens[place.end - 1] + 1]
        text, done = span.text, 0
        for (first, last), label in self.entities_at(place):
            entity = doc[tokens[first] : tokens[last - 1] + 1]
            start, end = entity.start_char - span.start_char, entity.end_char - span.start_char
            if start > done:
                yield text[done:start], None
            yield text[start:end], label
            done = end
        if done < len(text):
            yield text[done:], None


def _sentence_lines(doc: Doc, first_tokens: np.ndarray) -> list[int | None]:
    """The file's line for each sentence; a tweet has one for all of its sentences."""
    lines = doc.user_data.get("lines") or [None]
    marked = np.flatnonzero(doc.to_array(SENT_START) == 1)
    places = marked.searchsorted(first_tokens, side="right") - 1
    return [lines[place] for place in places.clip(0, len(lines) - 1).tolist()]
