"""Tags that are known before decoding: the gold standard's, and those of earlier components."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, ORTH
from spacy.strings import get_string_id
from spacy.tokens import Doc

from ..nn.biluo import OUTSIDE, UNKNOWN, Spans, count_tags, covered_words, write_spans
from ..text.batch import IOB_BEGIN, IOB_INSIDE, IOB_UNSET, TokenBatch
from ..text.docs import distinct_texts, read_columns
from ..text.keys import count_visible


def gold_tags(batch: TokenBatch, references: Sequence[Doc], labels: Sequence[str]) -> np.ndarray:
    """Each word's tag. UNKNOWN where the reference has no annotation, or an entity that has
    another label, does not fall on the words' edges, or spans two sentences.
    """
    orths, iob, types = read_columns(references, [ORTH, ENT_IOB, ENT_TYPE])
    token_starts, token_ends = _visible_offsets(references, orths)
    word_starts, word_ends = _visible_offsets(batch, batch.orths)
    if token_ends[-1:].tolist() != word_ends[-1:].tolist():
        raise ValueError("An example's predicted and reference Docs have different texts.")
    word_starts, word_ends = word_starts[batch.positions], word_ends[batch.positions]

    def overlapping_words(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.searchsorted(word_ends, starts, "right"), np.searchsorted(word_starts, ends)

    tags = np.full(len(word_starts), OUTSIDE)
    missing = (iob == IOB_UNSET) & (token_ends > token_starts)
    tags[covered_words(*overlapping_words(token_starts[missing], token_ends[missing]))] = UNKNOWN

    first, after = _entity_tokens(iob)
    starts, ends = token_starts[first], token_ends[after - 1]
    real = (types[first] != 0) & (ends > starts)
    starts, ends, label_ids = starts[real], ends[real], _find_labels(types[first][real], labels)
    first, after = overlapping_words(starts, ends)
    tags[covered_words(first, after)] = UNKNOWN
    sentences = np.searchsorted(batch.sentence_offsets, [first, after - 1], "right")
    usable = (word_starts[first] == starts) & (word_ends[after - 1] == ends)
    usable &= (sentences[0] == sentences[1]) & (label_ids >= 0)
    spans = Spans(first[usable], after[usable], label_ids[usable])
    write_spans(tags, spans, count_tags(len(labels)))
    return tags


def preset_tags(batch: TokenBatch, labels: Sequence[str]) -> np.ndarray | None:
    """The tags of entities already on the Docs, and UNKNOWN elsewhere; None if there are none.

    An O is not binding, since setting any entity marks the rest of a Doc as O.
    A blocked span, or an entity with a label that we lack, is closed to ours as O.
    """
    if not ((batch.preset_iob == IOB_BEGIN) | (batch.preset_iob == IOB_INSIDE)).any():
        return None
    iob, types = read_columns(batch, [ENT_IOB, ENT_TYPE])
    first, after = _entity_tokens(iob)
    starts, ends = np.searchsorted(batch.positions, [first, after])
    label_ids = _find_labels(types[first], labels)
    tags = np.full(len(batch.positions), UNKNOWN)
    tags[covered_words(starts, ends)] = OUTSIDE
    ours = (label_ids >= 0) & (ends > starts)
    write_spans(tags, Spans(starts[ours], ends[ours], label_ids[ours]), count_tags(len(labels)))
    return tags


def entity_labels(docs: Sequence[Doc]) -> list[str]:
    """The labels of the Docs' entities, sorted."""
    _, types = read_columns(docs, [ENT_IOB, ENT_TYPE])
    return sorted(filter(None, distinct_texts(docs, np.unique(types), ENT_TYPE)))


def _visible_offsets(docs: Sequence[Doc], orths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Token offsets that count only visible characters, so the two sides may differ in spacing."""
    distinct, inverse = np.unique(orths, return_inverse=True)
    texts = distinct_texts(docs, distinct, ORTH)
    lengths = np.fromiter(map(_count_visible, texts), np.int64, len(texts))[inverse]
    ends = np.cumsum(lengths)
    return ends - lengths, ends


_count_visible = lru_cache(maxsize=1 << 16)(count_visible)


def _entity_tokens(iob: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each entity's first token, and the one after its last."""
    edges = np.append(np.flatnonzero(iob != IOB_INSIDE), len(iob))
    begins = np.flatnonzero(iob[edges[:-1]] == IOB_BEGIN)
    return edges[begins], edges[begins + 1]


def _find_labels(types: np.ndarray, labels: Sequence[str]) -> np.ndarray:
    ids = {get_string_id(label): index for index, label in enumerate(labels)}
    return np.array([ids.get(entity_type, -1) for entity_type in types.tolist()], np.int64)
