"""Docs as one text, so that two sides need agree on neither tokens nor document boundaries."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from numbers import Real
from typing import Any

import numpy as np
from spacy.attrs import ENT_IOB, IDX, LENGTH, SENT_START
from spacy.tokens import Doc, Span

from ..text.batch import IOB_UNSET, TokenBatch
from ..text.docs import words_and_spaces
from .classify import Entity

_CONTEXT_LENGTH = 55


class JoinedDocs:
    """All offsets count characters of `text`, in which a line break follows each Doc.

    entities: in order, without whitespace at their edges.
    scores: the `ent._.score` of the entities that have one from 0 to 1.
    """

    def __init__(self, docs: Iterable[Doc]) -> None:
        self.docs = list(docs)
        texts = [_text_of(doc) + "\n" for doc in self.docs]
        self.text = "".join(texts)
        self.doc_starts = [0, *accumulate(map(len, texts))]
        columns = [IDX, LENGTH, ENT_IOB, SENT_START]
        arrays = [doc.to_array(columns).view(np.int64) for doc in self.docs]
        table = np.concatenate([np.zeros((0, len(columns)), np.int64), *arrays])
        shifts = np.repeat(np.array(self.doc_starts[:-1], np.int64), list(map(len, arrays)))
        starts = table[:, 0] + shifts
        self.token_starts: list[int] = starts.tolist()
        self.token_ends: list[int] = (starts + table[:, 1]).tolist()
        self.annotated: np.ndarray = table[:, 2] != IOB_UNSET
        self._marked_sentences: list[int] = starts[table[:, 3] == 1].tolist()

        self.entities: list[Entity] = []
        self.scores: dict[Entity, float] = {}
        for doc, shift in zip(self.docs, self.doc_starts, strict=False):
            for span in doc.ents:
                self._add_entity(span, shift)

    def _add_entity(self, span: Span, shift: int) -> None:
        start, end = span.start_char + shift, span.end_char + shift
        name = self.text[start:end]
        if name.strip():
            start, end = end - len(name.lstrip()), start + len(name.rstrip())
        entity = Entity(start, end, span.label_)
        self.entities.append(entity)
        # Read from user data, so that it works on saved Docs with no extension registered.
        notes: dict[Any, Any] = span.doc.user_data
        score = notes.get(("._.", "score", span.start_char, span.end_char))
        if isinstance(score, Real) and 0 <= float(score) <= 1:
            self.scores[entity] = float(score)

    @cached_property
    def sentence_starts(self) -> list[int]:
        """The Docs' own boundaries, or else those of our sentence rules."""
        later = TokenBatch(self.docs).sentence_starts()
        return [
            shift + doc[token].idx
            for doc, shift, tokens in zip(self.docs, self.doc_starts, later, strict=False)
            for token in ([0, *tokens] if len(doc) else [])
        ]

    def doc_index(self, offset: int) -> int:
        return min(bisect_right(self.doc_starts, offset), len(self.docs)) - 1

    def sentence_index(self, offset: int) -> int:
        return bisect_right(self.sentence_starts, offset) - 1

    def tokens_over(self, start: int, end: int) -> slice:
        """The indices of the tokens that overlap a range."""
        return slice(bisect_right(self.token_ends, start), bisect_left(self.token_starts, end))

    def words_in(self, start: int, end: int) -> Iterator[str]:
        """The parts of tokens that lie in a range, without whitespace."""
        tokens = self.tokens_over(start, end)
        for left, right in zip(self.token_starts[tokens], self.token_ends[tokens], strict=True):
            if word := self.text[max(left, start) : min(right, end)].strip():
                yield word

    def context(self, start: int, end: int) -> tuple[str, str]:
        """What comes before and after a range in its sentence, cut at a space if long."""
        first = self.sentence_starts[self.sentence_index(start)]
        following = self.sentence_index(end - 1) + 1
        is_last = following == len(self.sentence_starts)
        last = len(self.text) if is_last else self.sentence_starts[following]
        left, right = max(first, start - _CONTEXT_LENGTH), min(last, end + _CONTEXT_LENGTH)
        before, after = self.text[left:start], self.text[end:right]
        if left > first:
            before = "… " + before.partition(" ")[2]
        if right < last:
            after = after.rpartition(" ")[0] + " …"
        return before.lstrip(), after.rstrip()

    def location(self, offset: int) -> str:
        """`file:line` of the sentence where the reader noted it, else the document's number."""
        index = self.doc_index(offset)
        notes = self.docs[index].user_data
        if "source" not in notes or not notes.get("lines"):
            return f"document {index + 1}"
        first = bisect_right(self._marked_sentences, self.doc_starts[index])
        sentence = bisect_right(self._marked_sentences, offset) - first
        return f"{notes['source']}:{notes['lines'][min(sentence, len(notes['lines']) - 1)]}"


def _text_of(doc: Doc) -> str:
    """`doc.text`, without making a Token for each word."""
    return "".join([word + " " * space for word, space in zip(*words_and_spaces(doc), strict=True)])
