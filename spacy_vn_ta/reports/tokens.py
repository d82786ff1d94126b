"""The Tamil paper's tables and confusion matrices.

A system is a dict with its "vectors" and "window", and summaries from `TokenCounts` under
"crossval" and, if there was a test set, "test".
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console

from ..analysis.token_metrics import GROUPS, major_tags, weighted_average
from ..text.tags import OUTSIDE
from .terminal import plain, print_table

System = dict[str, Any]
_PARTS = {"crossval": "Cross-validation", "test": "Test set"}
_MEASURES = {"precision": "P", "recall": "R", "f1": "F1"}
_OTHER = "other"
_CELL_INCHES = 0.36


def print_token_report(console: Console, systems: Sequence[System], n_labels: int | None) -> None:
    """Accuracy on each part; then the last part's tags, for the `n_labels` commonest labels."""
    columns = ["Vectors", "Features", *map(str.title, GROUPS), "All O", "Entity F1"]
    for part in filter(systems[0].__contains__, _PARTS):
        rows = (
            [system["vectors"], _features(system), *_accuracies(system[part])] for system in systems
        )
        print_table(console, f"{_PARTS[part]}: token accuracy", columns, rows, text_columns=2)

    part, tags = _shown(systems, n_labels)
    for name, group in _by_vectors(systems).items():
        columns = ["Tag", "Tokens"]
        columns += [f"{_features(s)} {short}" for s in group for short in _MEASURES.values()]
        unused = dict.fromkeys([*_MEASURES, "gold"], 0)
        by_system = [[system[part]["tags"].get(tag, unused) for tag in tags] for system in group]
        by_tag = zip(*([*scores, weighted_average(scores)] for scores in by_system), strict=True)
        rows = (
            [tag, scores[0]["gold"], *(_percent(own[m]) for own in scores for m in _MEASURES)]
            for tag, scores in zip([*tags, "Avg/Total"], by_tag, strict=True)
        )
        print_table(console, f"{_PARTS[part]}: tags with {name}", columns, rows)


def draw_confusion(systems: Sequence[System], n_labels: int | None, path: Path) -> None:
    """One matrix for each system, in the image format that the path's suffix names."""
    from matplotlib.figure import Figure

    part, tags = _shown(systems, n_labels)
    hides_tags = len(tags) < len(_shown(systems, None)[1])
    names = [*tags, *[_OTHER] * hides_tags, OUTSIDE]
    groups = list(_by_vectors(systems).values())
    side = 1.8 + _CELL_INCHES * len(names)
    figure = Figure((side * len(groups[0]), side * len(groups)), layout="constrained")
    panels = figure.subplots(len(groups), len(groups[0]), squeeze=False).flat
    for panel, system in zip(panels, (s for group in groups for s in group), strict=True):
        _draw_matrix(panel, confusion_matrix(system[part]["confusion"], names), names)
        panel.set_title(str(plain(f"{system['vectors']}, {_features(system)}")), parse_math=False)
    figure.savefig(path)


def confusion_matrix(confusion: dict[str, dict[str, int]], names: list[str]) -> np.ndarray:
    """Gold tags down, predicted tags across. Tags that are not named count as "other"."""
    matrix = np.zeros((len(names), len(names)), np.int64)
    for gold, guesses in confusion.items():
        for guess, count in guesses.items():
            row, column = (names.index(tag if tag in names else _OTHER) for tag in (gold, guess))
            matrix[row, column] += count
    return matrix


def _draw_matrix(panel: Any, matrix: np.ndarray, names: list[str]) -> None:
    # Shaded by the share of the row, or O would be the only cell with any colour.
    shares = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1)
    panel.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for row, column in np.argwhere(matrix):
        colour = "white" if shares[row, column] > 0.55 else "black"
        panel.text(column, row, matrix[row, column], ha="center", va="center", c=colour, size=8)
    ticks, labels = range(len(names)), [str(plain(name)) for name in names]
    panel.set_xticks(ticks, labels, rotation=45, ha="right", size=8, parse_math=False)
    panel.set_yticks(ticks, labels, size=8, parse_math=False)
    panel.set(xlabel="Predicted", ylabel="Gold")


def _shown(systems: Sequence[System], n_labels: int | None) -> tuple[str, list[str]]:
    part = "test" if "test" in systems[0] else "crossval"
    return part, major_tags((system[part] for system in systems), n_labels)


def _by_vectors(systems: Sequence[System]) -> dict[str, list[System]]:
    groups: dict[str, list[System]] = {}
    for system in systems:
        groups.setdefault(system["vectors"], []).append(system)
    return groups


def _features(system: System) -> str:
    size = 2 * system["window"] + 1
    return {1: "unigram", 3: "trigram"}.get(size, f"{size}-gram")


def _accuracies(summary: dict[str, Any]) -> list[str]:
    shares = *summary["accuracy"].values(), summary["all_o_accuracy"], summary["entities"]["f1"]
    return list(map(_percent, shares))


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"
