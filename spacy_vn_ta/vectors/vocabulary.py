"""Which words and pairs of words get a vector, and how often they are capitalised."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..text.keys import LINK_KEY
from .settings import Settings
from .spool import CAPITAL, LINE_END, LOWER, Spool

# In place of a row: a token without a vector, and the end of a line.
RARE, BOUNDARY = -1, -2
# The capitalised share of a word of which nothing is known.
NEUTRAL_SHARE = 0.5


@dataclass(frozen=True)
class Vocabulary:
    """Rows of the vector table: the words, most frequent first, and then the pairs.

    keys, counts: by row.
    rows: by the spool's key id, a word's row, RARE or BOUNDARY.
    pair_codes: by pair, `first row * n_words + second row`, sorted.
    """

    keys: list[str]
    counts: np.ndarray
    rows: np.ndarray
    pair_codes: np.ndarray

    @property
    def n_words(self) -> int:
        return len(self.keys) - len(self.pair_codes)

    def find_pairs(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where pairs start in a run of words' rows, and their own rows."""
        if not len(self.pair_codes):
            return np.zeros(0, np.int64), np.zeros(0, np.int64)
        starts = np.flatnonzero((rows[:-1] >= 0) & (rows[1:] >= 0))
        codes = rows[starts] * self.n_words + rows[starts + 1]
        found = np.searchsorted(self.pair_codes[:-1], codes)
        known = self.pair_codes[found] == codes
        return starts[known], self.n_words + found[known]


def build_vocabulary(spool: Spool, settings: Settings) -> Vocabulary:
    counts = np.zeros(len(spool.keys), np.int64)
    for ids, _ in spool:
        np.add.at(counts, ids, 1)
    counts[LINE_END] = 0
    kept = _most_frequent(counts, settings.min_count, settings.max_words)
    rows = np.full(len(counts), RARE)
    rows[kept] = np.arange(len(kept))
    rows[LINE_END] = BOUNDARY
    words = [spool.keys[key_id] for key_id in kept.tolist()]
    if not (settings.pairs and words):
        return Vocabulary(words, counts[kept], rows, np.zeros(0, np.int64))

    pairable = _are_words(spool.keys) & (rows >= 0)

    def adjacent(ids: np.ndarray) -> csr_array:
        starts = np.flatnonzero(pairable[ids[:-1]] & pairable[ids[1:]])
        cells = rows[ids[starts]], rows[ids[starts + 1]]
        return csr_array((np.ones(len(starts), np.int64), cells), (len(words), len(words)))

    pairs = sum_sparse(adjacent(ids) for ids, _ in spool).tocoo()
    # The cells come row by row, so in their own order the codes are sorted.
    chosen = np.sort(_most_frequent(pairs.data, settings.min_count, settings.pairs))
    firsts, seconds = pairs.row[chosen].astype(np.int64), pairs.col[chosen]
    names = [f"{words[a]}_{words[b]}" for a, b in zip(firsts, seconds, strict=True)]
    all_counts = np.concatenate([counts[kept], pairs.data[chosen]])
    return Vocabulary(words + names, all_counts, rows, firsts * len(words) + seconds)


def sum_sparse(matrices: Iterable[csr_array]) -> csr_array:
    """Adds matrices of like size first: one running total would be copied at every step."""
    stack: list[csr_array] = []
    for matrix in matrices:
        while stack and stack[-1].nnz <= 2 * matrix.nnz:
            matrix = matrix + stack.pop()
        stack.append(matrix)
    return sum(reversed(stack[:-1]), stack[-1])


def capitalised_shares(spool: Spool, vocabulary: Vocabulary) -> np.ndarray:
    """(rows, 2): how often the first and the last part of each key were capitalised by choice.

    That leaves out lines with no word in lower case, and whatever follows punctuation other
    than a comma or a bracket, since it may start a sentence.
    """
    continues = _are_words(spool.keys) | np.array([key in (",", "(") for key in spool.keys])
    seen, capitalised = np.zeros((2, 2, len(vocabulary.keys)))
    for ids, cases in spool:
        line = np.cumsum(ids == LINE_END)
        free = (np.bincount(line, cases == LOWER) > 0)[line] & continues[np.roll(ids, 1)]
        rows = vocabulary.rows[ids]
        words = np.flatnonzero(rows >= 0)
        pair_starts, pair_rows = vocabulary.find_pairs(rows)
        owners = np.concatenate([rows[words], pair_rows])
        for part in range(2):
            tokens = np.concatenate([words, pair_starts + part])
            np.add.at(seen[part], owners[free[tokens]], 1.0)
            np.add.at(capitalised[part], owners[(free & (cases == CAPITAL))[tokens]], 1.0)
    return ((capitalised + NEUTRAL_SHARE) / (seen + 1)).T.astype(np.float32)


def _most_frequent(counts: np.ndarray, min_count: int, limit: int) -> np.ndarray:
    order = np.argsort(-counts, kind="stable")[:limit]
    return order[counts[order] >= min_count]


def _are_words(keys: list[str]) -> np.ndarray:
    return np.array([key[:1].isalnum() and key != LINK_KEY and "_" not in key for key in keys])
