"""GloVe: weighted least squares on the logarithms of co-occurrence counts, by AdaGrad.

Pennington, Socher and Manning (2014), GloVe: Global Vectors for Word Representation.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from .settings import GLOVE_WINDOW, Progress, Settings
from .simd import dot, padded_rows, prefetch
from .spool import Spool
from .vocabulary import BOUNDARY, Vocabulary, sum_sparse

RATE = 0.05
# Counts below FULL_WEIGHT_COUNT weigh (count / FULL_WEIGHT_COUNT) ** WEIGHT_POWER. The paper's
# 100 is for billions of words; 10 is the default in its authors' example for a small corpus.
FULL_WEIGHT_COUNT = 10
WEIGHT_POWER = 0.75
# A pass visits each distinct pair once, where skip-gram's visits every occurrence.
_PASSES_PER_EPOCH = 3
_CELLS_AHEAD = 4


def train_glove(
    spool: Spool, vocabulary: Vocabulary, settings: Settings, progress: Progress
) -> np.ndarray:
    """The sum of each word's vector and its context vector."""
    rng = np.random.default_rng(settings.seed)
    n_words, width = vocabulary.n_words, settings.dimension
    matrix = count_cooccurrences(spool, vocabulary, settings.window or GLOVE_WINDOW).tocoo()
    order = rng.permutation(matrix.nnz)
    cells = matrix.row[order], matrix.col[order] + n_words, matrix.data[order]
    words, contexts, counts = (np.array_split(part, settings.threads) for part in cells)
    del matrix, order

    vectors, squares = padded_rows(2 * n_words, width), padded_rows(2 * n_words, width)
    vectors[:, :width] = (rng.random((len(vectors), width), np.float32) - 0.5) / width
    squares += 1
    biases, bias_squares = np.zeros(len(vectors), np.float32), np.ones(len(vectors), np.float32)
    update_share = partial(
        update, vectors=vectors, squares=squares, biases=biases, bias_squares=bias_squares
    )
    n_passes = settings.epochs * _PASSES_PER_EPOCH
    with ThreadPoolExecutor(settings.threads) as pool:
        for done in range(1, n_passes + 1):
            list(pool.map(update_share, words, contexts, counts))
            progress("GloVe", done, n_passes)
    return vectors[:n_words, :width] + vectors[n_words:, :width]


def count_cooccurrences(spool: Spool, vocabulary: Vocabulary, window: int) -> csr_array:
    """(words, words), symmetric: two words `d` tokens apart on a line add `1 / d`."""

    def count(rows: np.ndarray) -> csr_array:
        line, found = np.cumsum(rows == BOUNDARY), []
        for distance in range(1, window + 1):
            left, right = rows[:-distance], rows[distance:]
            near = (left >= 0) & (right >= 0) & (line[:-distance] == line[distance:])
            found.append((left[near], right[near], np.full(near.sum(), 1 / distance, np.float32)))
        lefts, rights, weights = map(np.concatenate, zip(*found, strict=True))
        cells = lefts.astype(np.int32), rights.astype(np.int32)
        return csr_array((weights, cells), (vocabulary.n_words, vocabulary.n_words))

    following = sum_sparse(count(vocabulary.rows[ids]) for ids, _ in spool)
    return following + following.T


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def update(
    words: np.ndarray,
    contexts: np.ndarray,
    counts: np.ndarray,
    vectors: np.ndarray,
    squares: np.ndarray,
    biases: np.ndarray,
    bias_squares: np.ndarray,
) -> None:
    """One AdaGrad step for each cell. Words and contexts are rows of the same arrays.

    As in the authors' code, a step is scaled by the squares of earlier steps, which start at 1.
    """
    for cell in range(len(counts)):
        ahead = min(cell + _CELLS_AHEAD, len(counts) - 1)
        for row in (np.int64(words[ahead]), np.int64(contexts[ahead])):
            prefetch(vectors, row)
            prefetch(squares, row)
        word, context = np.uint64(words[cell]), np.uint64(contexts[cell])
        fitted = dot(vectors, word, vectors, context) + biases[word] + biases[context]
        weight = min(counts[cell] / FULL_WEIGHT_COUNT, 1.0) ** WEIGHT_POWER
        step = np.float32(RATE * weight * (fitted - np.log(counts[cell])))
        _step_both(vectors[word], vectors[context], squares[word], squares[context], step)
        for own in (word, context):
            biases[own] -= step / np.sqrt(bias_squares[own])
            bias_squares[own] += step * step


@njit(cache=True, fastmath=True, error_model="numpy")
def _step_both(
    a: np.ndarray, b: np.ndarray, a_squares: np.ndarray, b_squares: np.ndarray, step: np.float32
) -> None:
    for column in range(len(a)):
        a_step, b_step = step * b[column], step * a[column]
        a[column] -= a_step / np.sqrt(a_squares[column])
        b[column] -= b_step / np.sqrt(b_squares[column])
        a_squares[column] += a_step * a_step
        b_squares[column] += b_step * b_step
