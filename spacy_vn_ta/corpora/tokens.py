"""The tokens of a record."""

from itertools import pairwise

from ..text.tokenizer import split_tokens
from .records import Record


def token_ranges(record: Record) -> list[tuple[int, int]]:
    """The file's tokens, or else ours, split wherever an entity or a sentence starts or ends."""
    edges = {edge for entity in record.entities for edge in (entity.start, entity.end)}
    edges.update(sentence.start for sentence in record.sentences)
    ranges = []
    for start, end in tokenize(record.text) if record.tokens is None else record.tokens:
        if edges.isdisjoint(range(start + 1, end)):
            ranges.append((start, end))
            continue
        for left, right in pairwise(
            [start, *sorted(edges.intersection(range(start + 1, end))), end]
        ):
            # A word of several syllables may be cut at one of its spaces.
            piece = record.text[left:right]
            if piece.strip():
                ranges.append((right - len(piece.lstrip()), left + len(piece.rstrip())))
    return ranges


def tokenize(text: str) -> list[tuple[int, int]]:
    """The range of each of our tokenizer's tokens other than whitespace."""
    ranges, end = [], 0
    for token in split_tokens(text):
        start = text.index(token, end)
        end = start + len(token)
        ranges.append((start, end))
    return ranges
