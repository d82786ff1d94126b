"""What errors have in common, and what they cost."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ..text.keys import lookup_key
from .classify import CORRECT, ERROR_TYPES, Entity, Verdict
from .counts import prf
from .joined import JoinedDocs

NO_ENTITY = "(none)"


def f1_if_fixed(gold: dict[str, int], predicted: dict[str, int]) -> dict[str, float]:
    """For each type, F1 with its gold entities found and its predicted entities withdrawn."""
    fixed = {}
    for name in ERROR_TYPES:
        found, withdrawn = gold.get(name, 0), predicted.get(name, 0)
        n_predicted = sum(predicted.values()) + found - withdrawn
        fixed[name] = prf(gold[CORRECT] + found, sum(gold.values()), n_predicted)["f1"]
    return fixed


def confusion(gold: Sequence[Verdict], predicted: Sequence[Verdict]) -> dict[str, dict[str, int]]:
    """Counts by gold label, then predicted label. Each gold entity counts once, range aside."""
    pairs = Counter((verdict.entity.label, _label_given(verdict)) for verdict in gold)
    pairs.update((NO_ENTITY, verdict.entity.label) for verdict in predicted if not verdict.overlaps)
    labels = [*sorted({verdict.entity.label for verdict in (*gold, *predicted)}), NO_ENTITY]
    return {row: {column: pairs[row, column] for column in labels} for row in labels}


def _label_given(verdict: Verdict) -> str:
    """The entity's own label if any overlap has it, else that of the longest overlap."""
    start, end, label = verdict.entity

    def closeness(other: Entity) -> tuple[bool, int]:
        return other.label == label, min(end, other.end) - max(start, other.start)

    return max(verdict.overlaps, key=closeness).label if verdict.overlaps else NO_ENTITY


def uncovered_words(
    reference: JoinedDocs, verdicts: Sequence[Verdict], limit: int
) -> list[dict[str, Any]]:
    """The words of partly matched entities that the other side leaves out, commonest first.

    These are the words dropped, for gold verdicts, and the words added, for predicted ones.
    """
    found: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for verdict in verdicts:
        for start, end, place in _gaps(verdict):
            for word in reference.words_in(start, end):
                key = (lookup_key(word) or word, place)
                found.setdefault(key, []).append((word, verdict.entity.label))
    ranked = sorted(found.items(), key=lambda item: len(item[1]), reverse=True)[:limit]
    return [
        {
            "word": Counter(word for word, _ in uses).most_common(1)[0][0],
            "place": place,
            "count": len(uses),
            "labels": dict(Counter(label for _, label in uses).most_common()),
        }
        for (_, place), uses in ranked
    ]


def _gaps(verdict: Verdict) -> Iterator[tuple[int, int, str]]:
    done, place = verdict.entity.start, "start"
    for other in verdict.overlaps:
        if other.start > done:
            yield done, other.start, place
        done, place = max(done, other.end), "inside"
    if verdict.overlaps and done < verdict.entity.end:
        yield done, verdict.entity.end, "end"
