"""Strict entity scores. spaCy's own scorer counts part of a gold token as a hit."""

from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..analysis.classify import Entity, Verdict, classify
from ..analysis.counts import summarize


def make_entity_scorer() -> Callable[..., dict[str, Any]]:
    return score_entities


def score_entities(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """`ents_p`, `ents_r`, `ents_f` and `ents_per_type`; None when there is nothing to score."""
    summary = summarize_examples(examples)
    if not summary["labels"]:
        return dict.fromkeys(("ents_p", "ents_r", "ents_f", "ents_per_type"))
    per_type = {label: _short_names(scores) for label, scores in summary["labels"].items()}
    overall = {f"ents_{name}": value for name, value in _short_names(summary).items()}
    return overall | {"ents_per_type": per_type}


def summarize_examples(examples: Iterable[Example]) -> dict[str, Any]:
    """Scores and error counts, as `analysis.counts.summarize` gives them."""
    gold: list[Verdict] = []
    predicted: list[Verdict] = []
    for example in examples:
        on_gold, on_predicted = classify(*_entities(example))
        gold += on_gold
        predicted += on_predicted
    return summarize(gold, predicted)


def _entities(example: Example) -> tuple[list[Entity], list[Entity]]:
    reference, predicted = example.reference, example.predicted
    gold_offsets, predicted_offsets = _offsets(reference), _offsets(predicted)
    if gold_offsets[-1] != predicted_offsets[-1]:
        raise ValueError(
            "Cannot score texts that differ in more than whitespace: "
            f"{reference.text[:80]!r} and {predicted.text[:80]!r}"
        )
    annotated = reference.to_array("ENT_IOB").astype(bool)
    found = _place(predicted, predicted_offsets)
    if not annotated.all():
        # A prediction wholly in unannotated text is neither right nor wrong.
        widths = [end - start for start, end in zip(gold_offsets, gold_offsets[1:], strict=False)]
        known = annotated.repeat(widths)
        found = [entity for entity in found if known[entity.start : entity.end].any()]
    return _place(reference, gold_offsets), found


def _offsets(doc: Doc) -> list[int]:
    """Token boundaries in characters other than whitespace, in which two Docs may differ."""
    return [0, *accumulate(len("".join(token.text.split())) for token in doc)]


def _place(doc: Doc, offsets: list[int]) -> list[Entity]:
    return [Entity(offsets[span.start], offsets[span.end], span.label_) for span in doc.ents]


def _short_names(scores: dict[str, Any]) -> dict[str, float]:
    return {"p": scores["precision"], "r": scores["recall"], "f": scores["f1"]}
