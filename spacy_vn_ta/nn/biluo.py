"""BILUO tags as numbers, laid out so that each tag's legal successors are one range.

With n labels: 0 is O, then n U tags, n B tags, and n pairs of I and L.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

OUTSIDE = 0
UNKNOWN = -1


class Spans(NamedTuple):
    """Entities as parallel arrays: first word, one past the last word, index of the label."""

    starts: np.ndarray
    ends: np.ndarray
    labels: np.ndarray


class Tags(NamedTuple):
    """The number of each label's U, B, I and L tag."""

    unit: np.ndarray
    begin: np.ndarray
    inside: np.ndarray
    last: np.ndarray


def count_tags(n_labels: int) -> int:
    return 4 * n_labels + 1


@cache
def number_tags(n_tags: int) -> Tags:
    n_labels = n_tags // 4
    labels = np.arange(n_labels)
    inside = 1 + 2 * n_labels + 2 * labels
    return Tags(1 + labels, 1 + n_labels + labels, inside, inside + 1)


@cache
def tag_classes(n_tags: int) -> np.ndarray:
    """(tags,): 0 for O, and otherwise one more than the index of the tag's label."""
    classes = np.zeros(n_tags, np.int64)
    for tags in number_tags(n_tags):
        classes[tags] = 1 + np.arange(len(tags))
    return classes


@cache
def successor_ranges(n_tags: int) -> np.ndarray:
    """(tags, 2): tag i may be followed by the tags from [i, 0] up to, but not including, [i, 1]."""
    tags = number_tags(n_tags)
    ranges = np.tile([0, n_tags // 2 + 1], (n_tags, 1))
    ranges[tags.begin] = ranges[tags.inside] = np.stack([tags.inside, tags.last + 1], axis=1)
    return ranges


@cache
def closing_tags(n_tags: int) -> np.ndarray:
    """O, U and L, which leave no entity open. The tags that may follow, O, U and B, are as many."""
    return np.flatnonzero(successor_ranges(n_tags)[:, 0] == OUTSIDE)


def write_spans(sequence: np.ndarray, spans: Spans, n_tags: int) -> None:
    """Put the spans' tags into `sequence`."""
    tags = number_tags(n_tags)
    starts, ends, labels = spans
    sequence[covered_words(starts, ends)] = np.repeat(tags.inside[labels], ends - starts)
    sequence[ends - 1] = tags.last[labels]
    sequence[starts] = np.where(ends - starts == 1, tags.unit[labels], tags.begin[labels])


def read_spans(sequence: np.ndarray, n_tags: int) -> Spans:
    """The entities of a legal tag sequence."""
    n_labels = n_tags // 4
    starts = np.flatnonzero((sequence > OUTSIDE) & (sequence <= 2 * n_labels))
    closes = successor_ranges(n_tags)[:, 0] == OUTSIDE
    ends = np.flatnonzero((sequence > OUTSIDE) & closes[sequence]) + 1
    return Spans(starts, ends, tag_classes(n_tags)[sequence[starts]] - 1)


def covered_words(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The ranges from each start to its end, one after another."""
    lengths = ends - starts
    return np.arange(lengths.sum()) + np.repeat(ends - np.cumsum(lengths), lengths)
