"""The five error types of Nguyen et al., "Error Analysis for Vietnamese Named Entity Recognition".

An entity's type depends only on the set of entities on the other side, never on their order.
"""

from collections.abc import Sequence
from typing import NamedTuple

CORRECT = "CORRECT"
NO_EXTRACTION = "NO_EXTRACTION"
NO_ANNOTATION = "NO_ANNOTATION"
WRONG_TAG = "WRONG_TAG"
WRONG_RANGE = "WRONG_RANGE"
WRONG_RANGE_AND_TAG = "WRONG_RANGE_AND_TAG"

_SHARED_TYPES = (WRONG_TAG, WRONG_RANGE, WRONG_RANGE_AND_TAG)
ERROR_TYPES = (NO_EXTRACTION, NO_ANNOTATION, *_SHARED_TYPES)
SIDE_TYPES = {"gold": (NO_EXTRACTION, *_SHARED_TYPES), "predicted": (NO_ANNOTATION, *_SHARED_TYPES)}


class Entity(NamedTuple):
    """A labelled range, in any unit that both sides share. `end` is exclusive."""

    start: int
    end: int
    label: str


class Verdict(NamedTuple):
    """An entity, its error type or CORRECT, and what overlaps it on the other side."""

    entity: Entity
    type: str
    overlaps: list[Entity]


def classify(
    gold: Sequence[Entity], predicted: Sequence[Entity]
) -> tuple[list[Verdict], list[Verdict]]:
    """The verdicts on the gold and on the predicted entities, each in the order given."""
    over_gold, over_predicted = _find_overlaps(gold, predicted)
    return _judge(gold, over_gold, NO_EXTRACTION), _judge(predicted, over_predicted, NO_ANNOTATION)


def _find_overlaps(
    gold: Sequence[Entity], predicted: Sequence[Entity]
) -> tuple[list[list[Entity]], list[list[Entity]]]:
    """One sweep along both sides. Entities of one side may nest; touching is not overlapping."""
    over_gold: list[list[Entity]] = [[] for _ in gold]
    over_predicted: list[list[Entity]] = [[] for _ in predicted]
    if not gold or not predicted:
        return over_gold, over_predicted
    waiting = sorted(range(len(predicted)), key=predicted.__getitem__, reverse=True)
    begun: list[int] = []
    for i in sorted(range(len(gold)), key=gold.__getitem__):
        start, end, _ = gold[i]
        while waiting and predicted[waiting[-1]][0] < end:
            begun.append(waiting.pop())
        begun = [j for j in begun if predicted[j][1] > start]
        for j in begun:
            if predicted[j][0] < end:
                over_gold[i].append(predicted[j])
                over_predicted[j].append(gold[i])
    return over_gold, over_predicted


def _judge(entities: Sequence[Entity], overlaps: list[list[Entity]], alone: str) -> list[Verdict]:
    return [
        Verdict(entity, _error_type(entity, others) if others else alone, others)
        for entity, others in zip(entities, overlaps, strict=True)
    ]


def _error_type(entity: Entity, others: list[Entity]) -> str:
    if entity in others:
        return CORRECT
    if any(other[:2] == entity[:2] for other in others):
        return WRONG_TAG
    if any(other[2] == entity[2] for other in others):
        return WRONG_RANGE
    return WRONG_RANGE_AND_TAG
