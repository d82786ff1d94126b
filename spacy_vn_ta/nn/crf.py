"""A linear-chain CRF over BILUO tags (Lafferty et al. 2001) that has no illegal paths.

Sentences lie end to end, so nothing is padded. Each is scored as if an O came before and after it.

emissions: (words, tags) float32; -inf rules a tag out.
offsets: (sentences + 1,), where each sentence starts, then the end.
transitions: (tags, tags) float32, from the row's tag to the column's.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from .biluo import OUTSIDE, UNKNOWN, Spans, covered_words, successor_ranges

# Sums run over probabilities, not logarithms. This floor keeps a forced path from underflowing.
_LOWEST_SCORE = -80.0
# Everything but the flags that assume there are no infinities.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp", "nnan"}


class _Lattice(NamedTuple):
    """Scaled forward-backward sums (Rabiner 1989): forward * backward is a tag's probability."""

    potentials: np.ndarray  # exp(emissions - peaks)
    peaks: np.ndarray
    weights: np.ndarray  # exp(transitions)
    forward: np.ndarray
    backward: np.ndarray
    scales: np.ndarray
    end_scales: np.ndarray


def constrain(emissions: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """Emissions that allow only `tags[i]` at word i, and every tag where that is UNKNOWN."""
    allowed = (tags[:, None] == np.arange(emissions.shape[1])) | (tags[:, None] == UNKNOWN)
    return np.where(allowed, emissions, np.float32(-np.inf))


def best_tags(emissions: np.ndarray, offsets: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """(words,): the most probable legal sequence of each sentence."""
    return _viterbi(emissions, offsets, transitions, successor_ranges(len(transitions)))


def span_probabilities(
    emissions: np.ndarray,
    offsets: np.ndarray,
    transitions: np.ndarray,
    tags: np.ndarray,
    spans: Spans,
) -> np.ndarray:
    """(spans,): the probability that each span of `tags` is tagged exactly so."""
    # Sentences without an entity need no sums.
    sentences = np.searchsorted(offsets, spans.starts, side="right") - 1
    wanted = np.unique(sentences)
    starts, ends = offsets[wanted], offsets[wanted + 1]
    words = covered_words(starts, ends)
    lattice = _sum_paths(emissions[words], np.append(0, np.cumsum(ends - starts)), transitions)
    firsts = np.searchsorted(words, spans.starts)
    return _multiply_out(lattice, tags[words], firsts, firsts + spans.ends - spans.starts)


def loss_and_gradients(
    emissions: np.ndarray, offsets: np.ndarray, transitions: np.ndarray, gold: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """Minus the log probability of all the sequences that agree with `gold`, and its gradients."""
    every = _expectations(emissions, offsets, transitions)
    agreeing = _expectations(constrain(emissions, gold), offsets, transitions)
    loss, d_emissions, d_transitions = (a - b for a, b in zip(every, agreeing, strict=True))
    return float(loss), d_emissions.astype(np.float32), d_transitions.astype(np.float32)


def _expectations(
    emissions: np.ndarray, offsets: np.ndarray, transitions: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The log of the partition sum, and the expected count of each emission and transition."""
    lattice = _sum_paths(emissions, offsets, transitions)
    log_sum = np.log(lattice.scales).sum() + np.log(lattice.end_scales).sum()
    counts = _count_transitions(lattice, offsets, successor_ranges(len(transitions)))
    return log_sum + lattice.peaks.sum(), lattice.forward * lattice.backward, counts


def _sum_paths(emissions: np.ndarray, offsets: np.ndarray, transitions: np.ndarray) -> _Lattice:
    potentials, peaks = _below_peaks(emissions)
    np.exp(potentials, out=potentials)
    weights = np.exp(transitions, dtype=np.float64)
    sums = _forward_backward(potentials, offsets, weights, successor_ranges(len(transitions)))
    return _Lattice(potentials, peaks, weights, *sums)


@njit(cache=True, nogil=True, fastmath=_FAST_MATH)
def _below_peaks(emissions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    lowered, peaks = np.empty_like(emissions), np.empty(len(emissions))
    for word in range(len(emissions)):
        peak = emissions[word, 0]
        for score in emissions[word]:
            peak = max(peak, score)
        for tag in range(emissions.shape[1]):
            score = emissions[word, tag] - peak
            lowered[word, tag] = score if score == -np.inf else max(score, _LOWEST_SCORE)
        peaks[word] = peak
    return lowered, peaks


@njit(cache=True, nogil=True, fastmath=_FAST_MATH)
def _viterbi(
    emissions: np.ndarray, offsets: np.ndarray, transitions: np.ndarray, ranges: np.ndarray
) -> np.ndarray:
    n_tags = len(transitions)
    tags = np.empty(len(emissions), np.int64)
    longest = np.diff(offsets).max() if len(offsets) > 1 else 0
    best = np.empty((longest + 1, n_tags), np.float32)
    for sentence in range(len(offsets) - 1):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        best[: length + 1] = -np.inf
        best[0, OUTSIDE] = 0.0
        for step in range(length):
            before, here = best[step], best[step + 1]
            for source in range(n_tags):
                score, row = before[source], transitions[source]
                for target in range(np.uint64(ranges[source, 0]), np.uint64(ranges[source, 1])):
                    here[target] = max(here[target], score + row[target])
            peak = np.float32(-np.inf)
            for tag in range(n_tags):
                here[tag] += emissions[start + step, tag]
                peak = max(peak, here[tag])
            # Scores that grew along a very long sentence would lose their precision.
            here -= peak
        # Finding each predecessor again is cheaper than keeping one for every tag.
        following = OUTSIDE
        for step in range(length, 0, -1):
            choice, top = OUTSIDE, -np.inf
            for source in range(n_tags):
                score = best[step, source] + transitions[source, following]
                if score > top and ranges[source, 0] <= following < ranges[source, 1]:
                    choice, top = source, score
            tags[start + step - 1] = following = choice
    return tags


@njit(cache=True, nogil=True, fastmath=_FAST_MATH)
def _forward_backward(
    potentials: np.ndarray, offsets: np.ndarray, weights: np.ndarray, ranges: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    n_words, n_tags = potentials.shape
    forward, backward = np.zeros((n_words, n_tags)), np.empty((n_words, n_tags))
    scales, end_scales = np.empty(n_words), np.ones(len(offsets) - 1)
    edge, ahead = np.zeros(n_tags), np.empty(n_tags)
    edge[OUTSIDE] = 1.0
    to_edge = weights[:, OUTSIDE] * (ranges[:, 0] == OUTSIDE)
    for sentence in range(len(offsets) - 1):
        start, end = offsets[sentence], offsets[sentence + 1]
        if start == end:
            continue
        for word in range(start, end):
            before, here = (forward[word - 1] if word > start else edge), forward[word]
            for source in range(n_tags):
                share, row = before[source], weights[source]
                for target in range(np.uint64(ranges[source, 0]), np.uint64(ranges[source, 1])):
                    here[target] += share * row[target]
            scale = 0.0
            for tag in range(n_tags):
                here[tag] *= potentials[word, tag]
                scale += here[tag]
            here /= scale
            scales[word] = scale
        end_scales[sentence] = (forward[end - 1] * to_edge).sum()
        backward[end - 1] = to_edge / end_scales[sentence]
        for word in range(end - 1, start, -1):
            for tag in range(n_tags):
                ahead[tag] = potentials[word, tag] * backward[word, tag] / scales[word]
            for source in range(n_tags):
                total, row = 0.0, weights[source]
                for target in range(np.uint64(ranges[source, 0]), np.uint64(ranges[source, 1])):
                    total += row[target] * ahead[target]
                # A tag that cannot be reached would otherwise grow without bound.
                backward[word - 1, source] = total if forward[word - 1, source] > 1e-200 else 0.0
    return forward, backward, scales, end_scales


@njit(cache=True, nogil=True, fastmath=_FAST_MATH)
def _count_transitions(lattice: _Lattice, offsets: np.ndarray, ranges: np.ndarray) -> np.ndarray:
    potentials, _, weights, forward, backward, scales, _ = lattice
    inner, edges = np.zeros_like(weights), np.zeros_like(weights)
    for sentence in range(len(offsets) - 1):
        start, end = offsets[sentence], offsets[sentence + 1]
        if start == end:
            continue
        edges[OUTSIDE] += forward[start] * backward[start]
        edges[:, OUTSIDE] += forward[end - 1] * backward[end - 1]
        for word in range(start + 1, end):
            ahead = potentials[word] * backward[word] / scales[word]
            for source in range(len(weights)):
                share, row = forward[word - 1, source], inner[source]
                for target in range(np.uint64(ranges[source, 0]), np.uint64(ranges[source, 1])):
                    row[target] += share * ahead[target]
    return inner * weights + edges


@njit(cache=True, nogil=True)
def _multiply_out(
    lattice: _Lattice, tags: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    potentials, _, weights, forward, backward, scales, _ = lattice
    probabilities = np.empty(len(starts))
    for span in range(len(starts)):
        start, last = starts[span], ends[span] - 1
        product = forward[start, tags[start]]
        for word in range(start + 1, last + 1):
            step = weights[tags[word - 1], tags[word]] * potentials[word, tags[word]]
            product *= step / scales[word]
        probabilities[span] = min(product * backward[last, tags[last]], 1.0)
    return probabilities
