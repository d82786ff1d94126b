"""Whether a system's scores can be trusted."""

from bisect import bisect_right
from statistics import fmean

from .classify import CORRECT
from .outcome import Outcome

# Narrow near 1, where most scores lie.
_BIN_EDGES = (0.0, 0.5, 0.7, 0.9, 0.99, 1.0)


def calibration(outcome: Outcome) -> list[dict[str, float]]:
    """For each range of scores in use: how many predictions, their mean score, the share right."""
    bins: dict[int, list[tuple[float, bool]]] = {}
    for entity, error_type, _ in outcome.predicted:
        if (score := outcome.scores.get(entity)) is not None:
            index = bisect_right(_BIN_EDGES[1:-1], score)
            bins.setdefault(index, []).append((score, error_type == CORRECT))
    return [
        {
            "from": _BIN_EDGES[index],
            "to": _BIN_EDGES[index + 1],
            "count": len(members),
            "mean_score": fmean(score for score, _ in members),
            "share_correct": fmean(correct for _, correct in members),
        }
        for index, members in sorted(bins.items())
    ]
