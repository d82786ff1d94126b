"""Docs as flat arrays, so that the work in Python is per distinct token, not per token."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from spacy.attrs import ENT_IOB, ORTH, SENT_START, SPACY
from spacy.tokens import Doc, Span

from .docs import read_columns, write_columns
from .sentences import (
    BLANK,
    HASH,
    LINE_BREAK,
    PARAGRAPH,
    SPACE,
    UNDERSCORE,
    find_sentence_starts,
)
from .token_types import COMPOUND, TokenTypes

IOB_UNSET, IOB_INSIDE, IOB_BEGIN = 0, 1, 3
_COLUMNS = [ORTH, SPACY, SENT_START, ENT_IOB]
_token_types = TokenTypes(1 << 19)


class TokenBatch(list[Doc]):
    """A list of Docs, with arrays over their *words*: the tokens that are not blank.

    orths: the string id of every token.
    forms: the normal form of each distinct token.
    form_ids: each word's index in `forms`.
    positions: each word's index among all the tokens of the batch.
    token_offsets, doc_offsets: where each Doc starts among the tokens and the words, then the end.
    sentence_offsets: where each sentence starts among the words, then the end.
    compound: our tokenizer would have cut the word.
    glued: no whitespace comes before the word.
    preset_iob: each word's `ent_iob` as earlier components left it.
    """

    def __init__(self, docs: Iterable[Doc]) -> None:
        super().__init__(docs)
        self.orths, spaces, preset_starts, preset_iob = read_columns(self, _COLUMNS)
        self.token_offsets = np.cumsum([0, *map(len, self)])
        orths, orth_ids = np.unique(self.orths, return_inverse=True)
        self.forms, kinds = _token_types.describe(self, orths)
        kinds = kinds[orth_ids]

        self._keep_hashtag_underscores(kinds, spaces)
        self.positions = np.flatnonzero(kinds & BLANK == 0)
        self.form_ids = orth_ids[self.positions]
        self.doc_offsets = np.searchsorted(self.positions, self.token_offsets)
        self.compound = kinds[self.positions] & COMPOUND > 0
        self.preset_iob = preset_iob[self.positions]
        before = self.positions[:-1]
        self.glued = np.zeros(len(self.positions), bool)
        self.glued[1:] = (self.positions[1:] - before == 1) & (spaces[before] == 0)
        self.sentence_offsets = self._find_sentences(kinds, preset_starts)

    @classmethod
    def of(cls, docs: Iterable[Doc]) -> "TokenBatch":
        """The batch for these Docs, built only if they are not one already."""
        return docs if isinstance(docs, cls) else cls(docs)

    def _keep_hashtag_underscores(self, kinds: np.ndarray, spaces: np.ndarray) -> None:
        """Elsewhere `_` is a space, but it tells the slogan `#மதுரை_மழை` from `#மதுரை மழை`."""
        underscores = np.flatnonzero(kinds & UNDERSCORE)
        if not len(underscores):
            return
        ends = (spaces != 0) | (kinds & SPACE > 0)
        ends[self.token_offsets[1:] - 1] = True
        marks = np.flatnonzero(np.append(True, ends[:-1]) | (kinds & HASH > 0))
        latest = marks[np.searchsorted(marks, underscores, side="right") - 1]
        kinds[underscores[kinds[latest] & HASH > 0]] = 0

    def _find_sentences(self, kinds: np.ndarray, preset_starts: np.ndarray) -> np.ndarray:
        positions, n_words = self.positions, len(self.positions)
        first = np.zeros(n_words + 1, bool)
        first[self.doc_offsets] = True
        # What a blank token says of a boundary holds for the next word.
        blanks = np.flatnonzero(kinds & BLANK)
        following = np.searchsorted(positions, blanks)
        breaks = np.zeros(n_words + 1, np.int64)
        np.bitwise_or.at(breaks, following, kinds[blanks] & (LINE_BREAK | PARAGRAPH))
        starts = find_sentence_starts(kinds[positions], self.glued, breaks[:-1], first[:-1])

        # Boundaries and entities that are already on the Docs overrule ours.
        starts = np.append(starts & (preset_starts[positions] == 0), True)
        starts[np.searchsorted(positions, np.flatnonzero(preset_starts == 1))] = True
        starts[:-1] &= self.preset_iob != IOB_INSIDE
        return np.flatnonzero(starts | first)

    def _later_sentences(self) -> tuple[np.ndarray, np.ndarray]:
        """The Doc and the token in it at which each sentence but a Doc's first starts."""
        starts = self.sentence_offsets[:-1]
        doc_ids = np.searchsorted(self.doc_offsets, starts, side="right") - 1
        later = starts != self.doc_offsets[doc_ids]
        return doc_ids[later], self.positions[starts[later]] - self.token_offsets[doc_ids[later]]

    def sentence_starts(self) -> list[list[int]]:
        """For each Doc, the indices of the tokens that start its second and later sentences."""
        doc_ids, tokens = self._later_sentences()
        edges, starts = np.searchsorted(doc_ids, np.arange(len(self) + 1)), tokens.tolist()
        return [starts[first:last] for first, last in pairwise(edges.tolist())]

    def mark_sentences(self, docs: Iterable[Doc] | None = None) -> None:
        """Make `doc.sents` work on the Docs, or these copies of them, that have no boundaries."""
        doc_ids, tokens = self._later_sentences()
        column = np.full(len(self.orths) + 1, -1)
        column[self.token_offsets] = column[self.token_offsets[doc_ids] + tokens] = 1
        marks, edges = column.view(np.uint64), pairwise(self.token_offsets.tolist())
        counts = np.bincount(doc_ids, minlength=len(self)).tolist()
        for doc, (start, end), has_several in zip(docs or self, edges, counts, strict=True):
            if doc.has_annotation(SENT_START):
                continue
            if has_several:
                write_columns(doc, [SENT_START], marks[start:end])
            elif len(doc) > 1:
                doc[1].is_sent_start = False


def split_sentences(doc: Doc) -> list[Span]:
    """The sentences of a Doc: its own if it has boundaries, else by our rules."""
    edges = [0, *TokenBatch([doc]).sentence_starts()[0], len(doc)]
    return [doc[start:end] for start, end in zip(edges, edges[1:], strict=False) if end > start]
