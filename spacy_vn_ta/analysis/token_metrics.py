"""The Tamil paper's measures, which count tokens and not entities."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..text.tags import OUTSIDE, tags_to_entities
from .counts import prf

# A known word is in the training data; an ambiguous one is there with more than one tag.
GROUPS = ("overall", "known", "unknown", "ambiguous")


class Tagged(NamedTuple):
    """A text's words as lookup keys, and their B-, I- and O tags."""

    keys: Sequence[str]
    tags: Sequence[str]


@dataclass
class TokenCounts:
    """Totals over one test set or several folds. confusion: by gold tag and predicted tag."""

    tokens: Counter[str] = field(default_factory=Counter)
    correct: Counter[str] = field(default_factory=Counter)
    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)
    entities: Counter[str] = field(default_factory=Counter)

    def add(
        self, train: Iterable[Tagged], gold: Iterable[Tagged], predicted: Iterable[Sequence[str]]
    ) -> None:
        """Count the tags that a model trained on `train` predicted for `gold`."""
        seen: dict[str, set[str]] = defaultdict(set)
        for text in train:
            for key, tag in zip(*text, strict=True):
                seen[key].add(tag)
        for text, guesses in zip(gold, predicted, strict=True):
            for key, tag, guess in zip(*text, guesses, strict=True):
                self.confusion[tag, guess] += 1
                for group in _groups(len(seen.get(key, ()))):
                    self.tokens[group] += 1
                    self.correct[group] += tag == guess
            wanted, found = set(tags_to_entities(text.tags)), set(tags_to_entities(guesses))
            self.entities.update(
                correct=len(wanted & found), gold=len(wanted), predicted=len(found)
            )

    def summarize(self) -> dict[str, Any]:
        """Shares from 0 to 1. The accuracy of a group without tokens is None."""
        gold, predicted = Counter[str](), Counter[str]()
        confusion: dict[str, dict[str, int]] = {}
        for (tag, guess), count in sorted(self.confusion.items()):
            gold[tag] += count
            predicted[guess] += count
            confusion.setdefault(tag, {})[guess] = count
        return {
            "tokens": {group: self.tokens[group] for group in GROUPS},
            "accuracy": {
                group: _share(self.correct[group], self.tokens[group]) for group in GROUPS
            },
            "all_o_accuracy": _share(gold[OUTSIDE], gold.total()),
            "entities": prf(*(self.entities[side] for side in ("correct", "gold", "predicted"))),
            "tags": {
                tag: prf(self.confusion[tag, tag], gold[tag], predicted[tag]) | {"gold": gold[tag]}
                for tag in sorted({*gold, *predicted} - {OUTSIDE})
            },
            "confusion": confusion,
        }


def major_tags(summaries: Iterable[dict[str, Any]], n_labels: int | None) -> list[str]:
    """The tags of the labels with the most gold entities, or of all labels, each B- then I-."""
    counts = Counter[str]()
    for summary in summaries:
        counts.update({tag: scores["gold"] for tag, scores in summary["tags"].items()})
    labels = sorted({tag[2:] for tag in counts}, key=lambda label: (-counts[f"B-{label}"], label))
    tags = (f"{prefix}-{label}" for label in labels[:n_labels] for prefix in "BI")
    return [tag for tag in tags if tag in counts]


def weighted_average(scores: Sequence[dict[str, float]]) -> dict[str, float]:
    """The paper's "Avg/Total": each measure's mean over tags, weighted by their gold tokens."""
    total = sum(tag["gold"] for tag in scores)
    return {
        measure: sum(tag[measure] * tag["gold"] for tag in scores) / max(total, 1)
        for measure in ("precision", "recall", "f1")
    } | {"gold": total}


def _groups(n_tags_seen: int) -> tuple[str, ...]:
    if not n_tags_seen:
        return "overall", "unknown"
    return ("overall", "known", "ambiguous") if n_tags_seen > 1 else ("overall", "known")


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
