"""Errors as span groups on a Doc."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span

from .classify import CORRECT, Entity, classify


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


def _entities(spans: Iterable[Span]) -> list[Entity]:
    return sorted({_without_outer_spaces(span) for span in spans})


def _without_outer_spaces(span: Span) -> Entity:
    words = [token.i for token in span if not token.is_space] or [span.start, span.end - 1]
    return Entity(words[0], words[-1] + 1, span.label_)
