"""The whole error report of one system, as plain data."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.tokens import Doc, Token

from .cases import count_shared, error_cases, most_frequent
from .confidence import calibration
from .joined import JoinedDocs
from .outcome import Outcome
from .patterns import confusion, f1_if_fixed, uncovered_words
from .slices import slice_rates

LIST_LENGTH = 50


def analyze_errors(
    gold: Iterable[Doc], predicted: Iterable[Doc], *, train: Iterable[Doc] | None = None
) -> dict[str, Any]:
    """The report that `errors --json` writes, from the `ents` of two copies of a text.

    The sides may differ in tokens, whitespace and document boundaries; any other difference
    raises `TextMismatch`. `train` adds the slices of names unseen in training.
    """
    return report_errors(Outcome(JoinedDocs(gold), predicted), train)


def report_errors(
    outcome: Outcome,
    train: Iterable[Doc] | None = None,
    has_vector: Callable[[Token], bool] | None = None,
) -> dict[str, Any]:
    summary, cases = outcome.summary(), error_cases(outcome)
    scored = [case for case in cases if case["score"] is not None]
    return summary | {
        "notes": outcome.notes,
        "splits": count_shared(outcome.gold),
        "merges": count_shared(outcome.predicted),
        "f1_if_fixed": f1_if_fixed(summary["gold"], summary["predicted"]),
        "confusion": confusion(outcome.gold, outcome.predicted),
        "slices": slice_rates(outcome, train, has_vector),
        "words_added": uncovered_words(outcome.reference, outcome.predicted, LIST_LENGTH),
        "words_dropped": uncovered_words(outcome.reference, outcome.gold, LIST_LENGTH),
        "calibration": calibration(outcome),
        "most_frequent": most_frequent(cases, ("gold", "predicted"), LIST_LENGTH),
        "most_confident": sorted(scored, key=lambda case: -case["score"])[:LIST_LENGTH],
        "errors": cases,
    }
