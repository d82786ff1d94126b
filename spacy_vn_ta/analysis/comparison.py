"""Two systems on the same gold: what changed, and whether it could be chance."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

import numpy as np
from spacy.tokens import Doc

from .cases import Case, describe, most_frequent, overlapping_groups
from .classify import CORRECT, ERROR_TYPES, NO_ANNOTATION
from .errors import LIST_LENGTH
from .joined import JoinedDocs
from .outcome import Outcome

FIXED, NEW, CHANGED = "FIXED", "NEW", "CHANGED"
SIDES = ("gold", "first", "second")

_RESAMPLES = 10_000
# Resampling fewer units than this says little; sentences then stand in for documents.
MIN_UNITS = 30


def compare_systems(
    gold: Iterable[Doc], first: Iterable[Doc], second: Iterable[Doc], *, seed: int = 0
) -> dict[str, Any]:
    """The report that `compare --json` writes. Differences are the second minus the first."""
    reference = JoinedDocs(gold)
    return report_changes(Outcome(reference, first), Outcome(reference, second), seed)


def report_changes(first: Outcome, second: Outcome, seed: int) -> dict[str, Any]:
    before, after = first.summary(), second.summary()
    cases = list(_differences(first, second))
    by_kind = {kind: [case for case in cases if kind in case["types"]] for kind in (FIXED, NEW)}
    return {
        "first": before,
        "second": after,
        "notes": [f"First: {note}" for note in first.notes]
        + [f"Second: {note}" for note in second.notes],
        "f1_difference": after["f1"] - before["f1"],
        "bootstrap": _bootstrap(first, second, seed),
        "changes": _count_changes(first, second),
        "most_fixed": most_frequent(by_kind[FIXED], SIDES, LIST_LENGTH),
        "most_new": most_frequent(by_kind[NEW], SIDES, LIST_LENGTH),
        "differences": cases,
    }


def _count_changes(first: Outcome, second: Outcome) -> dict[str, dict[str, int]]:
    """By type, such that first - fixed + new + retyped = second."""
    moves = Counter((a.type, b.type) for a, b in zip(first.gold, second.gold, strict=True))
    # A spurious entity has no gold one to follow: it remains if the other system overlaps it.
    spurious = {
        side: [verdict for verdict in outcome.predicted if verdict.type == NO_ANNOTATION]
        for side, outcome in (("first", first), ("second", second))
    }
    for group in overlapping_groups(spurious):
        moves.update(
            (NO_ANNOTATION if old else CORRECT, NO_ANNOTATION if new else CORRECT)
            for old, new in zip_longest(group["first"], group["second"])
        )
    changes = {}
    for name in ERROR_TYPES:
        before, after = (sum(n for move, n in moves.items() if move[i] == name) for i in (0, 1))
        fixed, made = moves[name, CORRECT], moves[CORRECT, name]
        changes[name] = {
            "first": before,
            "fixed": fixed,
            "new": made,
            "retyped": after - before + fixed - made,
            "second": after,
        }
    return changes


def _differences(first: Outcome, second: Outcome) -> Iterator[Case]:
    """The places where the systems disagree, each with its kind of change and its error types."""
    sides = dict(zip(SIDES, (first.gold, first.predicted, second.predicted), strict=True))
    second_types = {verdict.entity: verdict.type for verdict in second.gold}
    for group in overlapping_groups(sides):
        if group["first"] == group["second"]:
            continue
        old = {verdict.type for verdict in (*group["gold"], *group["first"])} - {CORRECT}
        new = {second_types[verdict.entity] for verdict in group["gold"]}
        new = (new | {verdict.type for verdict in group["second"]}) - {CORRECT}
        kind = CHANGED if old and new else FIXED if old else NEW
        types = [kind, *(name for name in ERROR_TYPES if name in old | new)]
        case = describe(first.reference, group, types)
        for entity in case["gold"]:
            del entity["type"]  # It differs by system.
        yield case


def _bootstrap(first: Outcome, second: Outcome, seed: int) -> dict[str, Any]:
    """A paired 95% percentile interval for the difference in F1.

    Errors in one document go together, as its names recur, so whole documents are drawn.
    """
    reference = first.reference
    by_document = len(reference.docs) >= MIN_UNITS
    starts = reference.doc_starts[:-1] if by_document else reference.sentence_starts or [0]
    columns = [
        np.bincount(np.searchsorted(starts[1:], offsets, side="right"), minlength=len(starts))
        for outcome in (first, second)
        for offsets in (
            [verdict.entity.start for verdict in outcome.gold if verdict.type == CORRECT],
            [verdict.entity.start for verdict in (*outcome.gold, *outcome.predicted)],
        )
    ]
    # Units with the same counts are interchangeable, so the cost follows the distinct ones.
    rows, repeats = np.unique(np.column_stack(columns), axis=0, return_counts=True)
    random = np.random.default_rng(seed)
    shares = repeats / len(starts)
    totals = np.array([random.multinomial(len(starts), shares) @ rows for _ in range(_RESAMPLES)])
    f1 = 2 * totals[:, ::2] / np.maximum(totals[:, 1::2], 1)
    low, high = np.quantile(f1[:, 1] - f1[:, 0], [0.025, 0.975]).tolist()
    return {
        "low": low,
        "high": high,
        "unit": "document" if by_document else "sentence",
        "units": len(starts),
        "resamples": _RESAMPLES,
    }
