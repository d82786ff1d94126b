"""Word vectors in the form that pipelines carry: hashed keys and half-precision rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]

from ..text.keys import lookup_key
from .subwords import average_subwords

_PART_MULTIPLIER = 0x9E3779B97F4A7C15


def hash_key(key: str) -> int:
    """A key's hash, built from its syllables' so that `hash_pairs` needs no strings."""
    if "_" not in key:
        return hash_string(key)
    combined = 0
    for part in key.split("_"):
        combined = (combined * _PART_MULTIPLIER + hash_string(part)) % 2**64
    return combined


def hash_keys(keys: Sequence[str]) -> np.ndarray:
    return np.fromiter(map(hash_key, keys), np.uint64, len(keys))


def hash_pairs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The hashes of the keys `first_second`, from the hashes of single syllables."""
    return first * np.uint64(_PART_MULTIPLIER) + second


def find_hashes(known: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    """The index of each hash in the sorted array `known`, or -1."""
    if not len(known):
        return np.full(len(hashes), -1)
    rows = np.minimum(np.searchsorted(known, hashes), len(known) - 1)
    return np.where(known[rows] == hashes, rows, -1)


@dataclass(frozen=True)
class VectorTable:
    """hashes: (words,), sorted. rows: (words, width). buckets: fastText's character n-grams,
    (buckets, width), which give unknown words a vector. ngram_range: their least and most length.
    """

    hashes: np.ndarray
    rows: np.ndarray
    buckets: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), np.float16))
    ngram_range: np.ndarray = field(default_factory=lambda: np.zeros(2, np.int64))

    @classmethod
    def from_words(cls, words: Sequence[str], rows: np.ndarray) -> "VectorTable":
        """Of words that share a lookup key, the first wins: files list frequent words first."""
        hashes, first = np.unique(hash_keys([lookup_key(w) for w in words]), return_index=True)
        return cls(hashes, rows[first].astype(np.float16, copy=False))

    @property
    def width(self) -> int:
        return self.rows.shape[1]

    def find(self, hashes: np.ndarray) -> np.ndarray:
        """The row of each hashed key, or -1."""
        return find_hashes(self.hashes, hashes)

    def lookup(self, keys: Sequence[str]) -> np.ndarray:
        """(keys, width) in float32. An unknown key gets its n-grams' mean, or else zeros."""
        rows = self.find(hash_keys(keys))
        vectors = np.zeros((len(keys), self.width), np.float32)
        vectors[rows >= 0] = self.rows[rows[rows >= 0]]
        unknown = np.flatnonzero(rows < 0)
        if len(self.buckets) and len(unknown):
            shortest, longest = self.ngram_range.tolist()
            unknown_keys = [keys[index] for index in unknown.tolist()]
            vectors[unknown] = average_subwords(unknown_keys, self.buckets, shortest, longest)
        return vectors
