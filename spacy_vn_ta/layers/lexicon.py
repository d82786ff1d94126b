"""What the BLSTM encoder looks up: the words that have embeddings, and the vector table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..nn.encoder import FormFeatures
from ..text.batch import TokenBatch
from ..text.keys import fold_case
from ..vectors.table import VectorTable, find_hashes, hash_keys, hash_pairs

_LOWER, _TITLE, _UPPER, _MIXED, _NUMBER, _CASELESS = range(6)
_SAMPLE_ROWS = 50_000


@dataclass(frozen=True)
class Lexicon:
    """words: the sorted hashes of the keys that have an embedding."""

    words: np.ndarray
    vectors: VectorTable | None

    @property
    def vector_width(self) -> int:
        return self.vectors.width if self.vectors else 0

    @property
    def n_vectors(self) -> int:
        return len(self.vectors.rows) if self.vectors else 0

    def describe(self, forms: Sequence[str]) -> tuple[FormFeatures, np.ndarray]:
        """The encoder's features of each form, and the hash of its key."""
        keys = [fold_case(form) for form in forms]
        hashes = hash_keys(keys)
        vectors = (
            self.vectors.lookup(keys) if self.vectors else np.zeros((len(keys), 0), np.float32)
        )
        shapes = np.fromiter(map(_shape, forms), np.int64, len(forms))
        return FormFeatures(forms, find_hashes(self.words, hashes) + 1, shapes, vectors), hashes

    def pair_rows(self, hashes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """(words + 1,): item i is the vector row of words i - 1 and i as one word, or -1."""
        assert self.vectors
        rows = np.empty(len(hashes) + 1, np.int64)
        rows[1:-1] = self.vectors.find(hash_pairs(hashes[:-1], hashes[1:]))
        rows[offsets] = -1
        return rows

    def pair_vectors(self, rows: np.ndarray) -> np.ndarray:
        """(rows, width), with zeros for -1."""
        assert self.vectors
        vectors = self.vectors.rows.take(rows, axis=0)
        vectors[rows < 0] = 0
        return vectors


def count_keys(batch: TokenBatch) -> Counter[str]:
    """How often each lookup key occurs."""
    counts: Counter[str] = Counter()
    for form, count in zip(batch.forms, np.bincount(batch.form_ids).tolist(), strict=False):
        if count:
            counts[fold_case(form)] += count
    return counts


def standardise(table: VectorTable) -> VectorTable:
    """Columns with mean 0 and deviation 1, so that any vectors suit the same learning rate."""
    sample = table.rows[:_SAMPLE_ROWS].astype(np.float32)
    mean, deviation = sample.mean(axis=0), sample.std(axis=0)
    deviation[deviation < 1e-6] = 1

    def scaled(rows: np.ndarray) -> np.ndarray:
        result = np.empty_like(rows)
        for start in range(0, len(rows), _SAMPLE_ROWS):
            block = slice(start, start + _SAMPLE_ROWS)
            result[block] = (rows[block] - mean) / deviation
        return result

    return replace(table, rows=scaled(table.rows), buckets=scaled(table.buckets))


def _shape(form: str) -> int:
    if form.islower():
        return _LOWER
    if form.isupper():
        return _UPPER
    if form[:1].isupper():
        return _TITLE
    if form[:1].isdigit():
        return _NUMBER
    return _CASELESS if form.lower() == form else _MIXED
