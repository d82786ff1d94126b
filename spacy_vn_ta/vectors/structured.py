"""Structured skip-gram: skip-gram with one output matrix per relative position.

Ling, Dyer, Black and Trancoso (2015), Two/Too Simple Adaptations of Word2Vec for Syntax Problems.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from .settings import NEGATIVES, NGRAM_RANGE, SKIPGRAM_WINDOW, SUBSAMPLING, Progress, Settings
from .simd import add_scaled, dot, padded_rows, prefetch
from .spool import Spool
from .vocabulary import BOUNDARY, RARE, Vocabulary

_FIRST_RATE = 0.025
_FIRST_SUBWORD_RATE = 0.05
_LEAST_NOISE = 1 << 20
_SIGMOID_LIMIT, _SIGMOID_STEPS = 8, 128  # Steps per unit.
_SIGMOID = 1 / (
    1
    + np.exp(-np.linspace(-_SIGMOID_LIMIT, _SIGMOID_LIMIT, 2 * _SIGMOID_LIMIT * _SIGMOID_STEPS + 1))
).astype(np.float32)


def train_structured(
    spool: Spool, vocabulary: Vocabulary, settings: Settings, progress: Progress
) -> tuple[np.ndarray, np.ndarray | None]:
    """The vocabulary's vectors and, with `settings.subwords`, the n-gram buckets."""
    rng = np.random.default_rng(settings.seed)
    n_words, width = vocabulary.n_words, settings.dimension
    window = settings.window or SKIPGRAM_WINDOW
    parts = _parts(vocabulary.keys, settings)
    inputs = padded_rows(parts.shape[1], width)
    inputs[:, :width] = (rng.random((len(inputs), width), np.float32) - 0.5) * 2 / width
    outputs = padded_rows(2 * window * n_words, width)
    noise = _draw_noise(vocabulary.counts[:n_words], rng)
    rarity = SUBSAMPLING * vocabulary.counts[:n_words].sum() / vocabulary.counts
    kept_share = np.sqrt(rarity) + rarity
    first_rate = _FIRST_SUBWORD_RATE if settings.subwords else _FIRST_RATE
    schedule = np.concatenate([rng.permutation(len(spool)) for _ in range(settings.epochs)])

    def train_block(step: int) -> None:
        rng = np.random.default_rng([settings.seed, step])
        rows = vocabulary.rows[spool.block(schedule[step])[0]]
        centres, contexts = make_examples(rows, vocabulary, kept_share, window, rng)
        rates = first_rate * (1 - np.array([step, step + 1]) / len(schedule))
        weights = inputs, outputs, padded_rows(2, width)
        noise_start = int(rng.integers(len(noise)))
        update(centres, contexts, parts.indptr, parts.indices, noise, noise_start, rates, *weights)

    # Threads share the weights without locks, as in word2vec.
    with ThreadPoolExecutor(settings.threads) as pool:
        for done, _ in enumerate(pool.map(train_block, range(len(schedule))), 1):
            progress("Structured skip-gram", done, len(schedule))
    buckets = inputs[len(vocabulary.keys) :, :width] if settings.subwords else None
    return (parts @ inputs)[:, :width], buckets


def make_examples(
    rows: np.ndarray,
    vocabulary: Vocabulary,
    kept_share: np.ndarray,
    window: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Centres, (n,), and the words around them from left to right, (n, 2 * window), or RARE.

    Frequent words are passed over as centres only, so that every position stays the true one.
    """
    words = np.flatnonzero(rows >= 0)
    pair_starts, pair_rows = vocabulary.find_pairs(rows)
    centres, starts = np.concatenate([rows[words], pair_rows]), np.concatenate([words, pair_starts])
    kept = np.flatnonzero(rng.random(len(centres)) < kept_share[centres])
    kept = kept[np.argsort(starts[kept], kind="stable")]
    return centres[kept], _contexts(rows, starts[kept], starts[kept] + (kept >= len(words)), window)


@njit(cache=True, nogil=True)
def _contexts(rows: np.ndarray, firsts: np.ndarray, lasts: np.ndarray, window: int) -> np.ndarray:
    contexts = np.full((len(firsts), 2 * window), RARE, np.int32)
    for example in range(len(firsts)):
        # A block ends with a boundary, and that is also where index -1 lands.
        for distance in range(1, window + 1):
            if rows[firsts[example] - distance] == BOUNDARY:
                break
            contexts[example, window - distance] = rows[firsts[example] - distance]
        for distance in range(1, window + 1):
            if rows[lasts[example] + distance] == BOUNDARY:
                break
            contexts[example, window + distance - 1] = rows[lasts[example] + distance]
    return contexts


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def update(
    centres: np.ndarray,
    contexts: np.ndarray,
    part_offsets: np.ndarray,
    parts: np.ndarray,
    noise: np.ndarray,
    next_noise: int,
    rates: np.ndarray,
    inputs: np.ndarray,
    outputs: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """One step of gradient ascent with negative sampling for each centre.

    A centre's vector is the mean of the `inputs` rows that are its parts, and, as in fastText,
    each of them takes the whole gradient. outputs: one matrix per position, stacked.
    rates: the first and the last learning rate.
    """
    hidden, gradient = 0, 1
    n_positions = contexts.shape[1]
    n_words = len(outputs) // n_positions
    targets = np.empty(n_positions * (NEGATIVES + 1), np.int64)
    labels, steps = np.empty(len(targets), np.float32), np.empty(len(targets), np.float32)
    for example, centre in enumerate(centres):
        n_targets = 0
        for position in range(n_positions):
            word = contexts[example, position]
            if word == RARE:
                continue
            targets[n_targets], labels[n_targets] = position * n_words + word, 1
            n_targets += 1
            for _ in range(NEGATIVES):
                next_noise = next_noise + 1 if next_noise + 1 < len(noise) else 0
                targets[n_targets], labels[n_targets] = position * n_words + noise[next_noise], 0
                n_targets += noise[next_noise] != word
        for target in range(n_targets):
            prefetch(outputs, targets[target])

        first_part, last_part = part_offsets[centre], part_offsets[centre + 1]
        scratch.fill(0)
        for part in range(first_part, last_part):
            add_scaled(scratch, hidden, inputs, parts[part], 1 / (last_part - first_part))
        rate = np.float32(rates[0] + (rates[1] - rates[0]) * example / len(centres))
        # All the scores before any write, so that the processor can overlap them.
        for target in range(n_targets):
            steps[target] = dot(scratch, hidden, outputs, targets[target])
        for target in range(n_targets):
            index = int((steps[target] + _SIGMOID_LIMIT) * _SIGMOID_STEPS + 0.5)
            steps[target] = rate * (
                labels[target] - _SIGMOID[min(max(index, 0), len(_SIGMOID) - 1)]
            )
        for target in range(n_targets):
            add_scaled(scratch, gradient, outputs, targets[target], steps[target])
            add_scaled(outputs, targets[target], scratch, hidden, steps[target])
        for part in range(first_part, last_part):
            add_scaled(inputs, parts[part], scratch, gradient, 1)


def _parts(keys: list[str], settings: Settings) -> csr_array:
    """(keys, input rows): averages each key's own row and, with subwords, its n-grams' buckets."""
    parts = [[row] for row in range(len(keys))]
    if settings.subwords:
        from gensim.models.fasttext import ft_ngram_hashes

        for own, key in zip(parts, keys, strict=True):
            own += [len(keys) + i for i in ft_ngram_hashes(key, *NGRAM_RANGE, settings.buckets)]
    sizes = np.array([len(own) for own in parts])
    shares = np.repeat(1 / sizes, sizes).astype(np.float32)
    shape = len(keys), len(keys) + (settings.buckets if settings.subwords else 0)
    return csr_array((shares, np.concatenate(parts), np.cumsum([0, *sizes])), shape)


def _draw_noise(counts: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Words drawn ahead by their count to the power 3/4; the kernel reads them in a ring."""
    weights = counts**0.75
    draws = rng.multinomial(max(_LEAST_NOISE, 32 * len(counts)), weights / weights.sum())
    return rng.permutation(np.repeat(np.arange(len(counts), dtype=np.int32), draws))
