"""fastText's vectors for unknown words, a batch at a time and without importing gensim."""

from collections.abc import Sequence

import numpy as np
from numba import njit

# numba cannot read float16. Its bits, moved to their places in a float32, are this much too small.
_HALF_SCALE = np.float32(2.0**112)


def average_subwords(
    keys: Sequence[str], buckets: np.ndarray, shortest: int, longest: int
) -> np.ndarray:
    """(keys, width): the mean of the float16 buckets that each key's n-grams hash to."""
    encoded = [f"<{key}>".encode() for key in keys]
    offsets = np.cumsum([0, *map(len, encoded)])
    text = np.frombuffer(b"".join(encoded), np.int8)
    return _average(text, offsets, buckets.view(np.uint16), shortest, longest)


@njit(cache=True, nogil=True)
def _average(
    text: np.ndarray,
    offsets: np.ndarray,
    buckets: np.ndarray,
    shortest: int,
    longest: int,
) -> np.ndarray:
    vectors = np.zeros((len(offsets) - 1, buckets.shape[1]), np.float32)
    for word in range(len(vectors)):
        first, last = offsets[word], offsets[word + 1]
        vector, n_ngrams = vectors[word], 0
        for start in range(first, last):
            if _continues_character(text[start]):
                continue
            hashed, length = np.int64(2166136261), 0
            for byte in range(start, last):
                # FNV-1a over signed bytes, as fastText has it.
                hashed = ((hashed ^ np.int64(text[byte])) * 16777619) & 0xFFFFFFFF
                if byte + 1 < last and _continues_character(text[byte + 1]):
                    continue
                length += 1
                lone_bracket = length == 1 and (start == first or byte + 1 == last)
                if length >= shortest and not lone_bracket:
                    bucket = buckets[hashed % len(buckets)]
                    for column in range(len(vector)):
                        vector[column] += _from_half(bucket[column])
                    n_ngrams += 1
                if length == longest:
                    break
        vector /= max(n_ngrams, 1)
    return vectors


@njit(cache=True)
def _from_half(bits: int) -> np.float32:
    moved = np.uint32((bits & 0x8000) << 16 | (bits & 0x7FFF) << 13)
    return moved.view(np.float32) * _HALF_SCALE


@njit(cache=True)
def _continues_character(byte: int) -> bool:
    return byte & 0xC0 == 0x80
