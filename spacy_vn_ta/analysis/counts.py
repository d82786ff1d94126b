"""Counts of verdicts, and the scores that follow from them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from .classify import CORRECT, SIDE_TYPES, Verdict


def prf(correct: int, gold: int, predicted: int) -> dict[str, float]:
    """Precision, recall and F1; 0 where there is nothing to divide by."""
    return {
        "precision": correct / predicted if predicted else 0.0,
        "recall": correct / gold if gold else 0.0,
        "f1": 2 * correct / (gold + predicted) if correct else 0.0,
    }


def summarize(gold: Sequence[Verdict], predicted: Sequence[Verdict]) -> dict[str, Any]:
    """Strict scores and each side's counts by type: overall, and by label under "labels"."""
    labels = sorted({verdict.entity.label for verdict in (*gold, *predicted)})
    by_label = {
        label: _scores_and_counts(
            (verdict for verdict in gold if verdict.entity.label == label),
            (verdict for verdict in predicted if verdict.entity.label == label),
        )
        for label in labels
    }
    return _scores_and_counts(gold, predicted) | {"labels": by_label}


def _scores_and_counts(gold: Iterable[Verdict], predicted: Iterable[Verdict]) -> dict[str, Any]:
    sides = {"gold": _count(gold, "gold"), "predicted": _count(predicted, "predicted")}
    totals = (sum(counts.values()) for counts in sides.values())
    return prf(sides["gold"][CORRECT], *totals) | sides


def _count(verdicts: Iterable[Verdict], side: str) -> dict[str, int]:
    counts = Counter(verdict.type for verdict in verdicts)
    return {name: counts[name] for name in (CORRECT, *SIDE_TYPES[side])}
