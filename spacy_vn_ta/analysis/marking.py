"""Errors as span groups on a Doc."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc, Span

from .classify import CORRECT, Entity, classify
from .outcome import Outcome


def mark_errors(doc: Doc, gold: Iterable[Span]) -> None:
    """Fill `gold_errors` and `predicted_errors`: `label_` is the error, `id_` the entity type.

    Labels and ids survive DocBin, and unlike extensions may differ between spans of one range.
    """
    sides = classify(_entities(gold), _entities(doc.ents))
    for key, verdicts in zip(("gold_errors", "predicted_errors"), sides, strict=True):
        doc.spans[key] = [
            Span(doc, entity.start, entity.end, label=error_type, span_id=entity.label)
            for entity, error_type, _ in verdicts
            if error_type != CORRECT
        ]


def labelled_docs(outcome: Outcome) -> Iterator[Doc]:
    """The gold Docs as `error_analysis` would leave them: predictions in `ents`, gold in `spans`.

    Tokens are cut where a prediction starts or ends inside one.
    """
    reference = outcome.reference
    gold, predicted = ([v.entity for v in side] for side in (outcome.gold, outcome.predicted))
    pages = [Entity(start, end - 1, "") for start, end in pairwise(reference.doc_starts)]
    in_gold, in_predicted = classify(pages, gold)[0], classify(pages, predicted)[0]
    for source, expected, found in zip(reference.docs, in_gold, in_predicted, strict=True):
        first, last, _ = expected.entity
        sides = [
            [Entity(max(e.start, first) - first, min(e.end, last) - first, e.label) for e in side]
            for side in (expected.overlaps, found.overlaps)
        ]
        edges = {edge for side in sides for entity in side for edge in entity[:2]}
        doc, starts = _cut_tokens(source, sorted(edges))
        doc.spans["gold"], doc.ents = (
            [
                Span(doc, bisect_left(starts, a), bisect_left(starts, b), label)
                for a, b, label in side
            ]
            for side in sides
        )
        notes: dict[Any, Any] = doc.user_data
        for entity, (start, end, _) in zip(found.overlaps, sides[1], strict=True):
            if entity in outcome.scores:
                notes["._.", "score", start, end] = outcome.scores[entity]
        mark_errors(doc, doc.spans["gold"])
        yield doc


def _cut_tokens(source: Doc, edges: list[int]) -> tuple[Doc, list[int]]:
    """A bare copy with a token boundary at each edge, and the offsets of its tokens."""
    words, spaces, starts = [], [], []
    sentence_starts: list[bool | int | None] = []
    for token in source:
        start, end = token.idx, token.idx + len(token)
        cuts = edges[bisect_left(edges, start + 1) : bisect_left(edges, end)]
        for left, right in pairwise([start, *cuts, end]):
            words.append(token.text[left - start : right - start])
            spaces.append(right == end and bool(token.whitespace_))
            sentence_starts.append(token.is_sent_start if left == start else False)
            starts.append(left)
    notes = {key: source.user_data[key] for key in ("source", "lines") if key in source.user_data}
    return Doc(source.vocab, words, spaces, user_data=notes, sent_starts=sentence_starts), starts


def _entities(spans: Iterable[Span]) -> list[Entity]:
    return sorted({_without_outer_spaces(span) for span in spans})


def _without_outer_spaces(span: Span) -> Entity:
    words = [token.i for token in span if not token.is_space] or [span.start, span.end - 1]
    return Entity(words[0], words[-1] + 1, span.label_)
