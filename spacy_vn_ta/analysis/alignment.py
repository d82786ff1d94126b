"""Carrying offsets from a system's copy of the text over to the gold's."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from ..text.keys import normal_form
from .classify import Entity
from .joined import JoinedDocs

_EXCERPT_LENGTH = 25


class TextMismatch(ValueError):
    """The gold and the prediction are not of the same text."""


class Alignment:
    """Both texts reduced to the same skeleton, whose positions lead from one to the other.

    The skeleton leaves out whitespace. If the texts still differ it also leaves out underscores
    and invisible marks, and takes the standard spelling; case and diacritics always count.
    """

    def __init__(self, gold: JoinedDocs, predicted: JoinedDocs) -> None:
        self._gold = gold
        for reduce in (str.strip, _standard_spelling):
            gold_skeleton, self._gold_positions = _skeleton(gold.text, reduce)
            skeleton, self._positions = _skeleton(predicted.text, reduce)
            if skeleton == gold_skeleton:
                return
        pairs = enumerate(zip(gold_skeleton, skeleton, strict=False))
        shorter = min(len(gold_skeleton), len(skeleton))
        position = next((index for index, (a, b) in pairs if a != b), shorter)
        # A missing accent is a difference in its letter, not in what follows.
        while position and any(
            unicodedata.combining(text[position : position + 1] or " ")
            for text in (gold_skeleton, skeleton)
        ):
            position -= 1
        how = " in their order" if Counter(skeleton) == Counter(gold_skeleton) else ""
        raise TextMismatch(
            f"the texts differ{how}: the gold {_excerpt(gold, self._gold_positions, position)}, "
            f"the prediction {_excerpt(predicted, self._positions, position)}"
        )

    def place(self, entities: Sequence[Entity]) -> list[Entity]:
        """Ranges of the predicted text as ranges of the gold text."""
        positions = self._gold_positions
        # A gold entity may have at its edge what the skeleton leaves out.
        gold_edges = positions[_edges(self._gold.entities)].tolist()
        exact = {
            tuple(at): found[:2] for at, found in zip(gold_edges, self._gold.entities, strict=True)
        }
        edges = self._positions[_edges(entities)]
        starts = np.searchsorted(positions, edges[:, 0], side="right") - 1
        starts = np.minimum(starts, len(self._gold.text) - 1)
        ends = np.maximum(np.searchsorted(positions, edges[:, 1]), starts + 1)
        ranges = zip(starts.tolist(), ends.tolist(), strict=True)
        return [
            Entity._make((*exact.get(tuple(at), nearest), entity.label))
            for entity, at, nearest in zip(entities, edges.tolist(), ranges, strict=True)
        ]


def _edges(entities: Sequence[Entity]) -> np.ndarray:
    return np.array([entity[:2] for entity in entities], np.int64).reshape(-1, 2)


def _standard_spelling(text: str) -> str:
    # The prefix keeps a text that starts with a link from being taken for one.
    return unicodedata.normalize("NFD", normal_form(f"#{text}")[1:].replace("_", ""))


def _skeleton(text: str, reduce: Callable[[str], str]) -> tuple[str, np.ndarray]:
    """The reduced text, and the position in it of every offset of the text."""
    codes, indices = np.unique(np.frombuffer(text.encode("utf-32-le"), "<u4"), return_inverse=True)
    table = {code: reduce(chr(code)) for code in codes.tolist()}
    widths = np.array(list(map(len, table.values())), np.int64)[indices]
    # Reducing the whole again only reorders marks and moves tones, so the positions hold.
    return reduce(text.translate(table)), np.append(0, np.cumsum(widths))


def _excerpt(side: JoinedDocs, positions: np.ndarray, position: int) -> str:
    if position >= positions[-1]:
        return f"ends after {side.text.rstrip()[-_EXCERPT_LENGTH:]!r}"
    offset = int(np.searchsorted(positions, position, side="right")) - 1
    around = side.text[max(offset - _EXCERPT_LENGTH, 0) : offset + _EXCERPT_LENGTH]
    return f"has {side.text[offset]!r} in {' '.join(around.split())!r} ({side.location(offset)})"
