"""A linear-chain CRF over BILUO tags (Lafferty et al. 2001) that has no illegal paths.

Sentences lie end to end, so nothing is padded. Each is scored as if an O came before and after it.

emissions: (words, tags) float32; -inf rules a tag out.
offsets: (sentences + 1,), where each sentence starts, then the end.
transitions: (tags, tags) float32, from the row's tag to the column's.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numba import njit

from .biluo import (
    OUTSIDE,
    UNKNOWN,
    Spans,
    Tags,
    closing_tags,
    covered_words,
    number_tags,
    successor_ranges,
)
from .lattice import FAST_MATH, Lattice, sum_paths

# Sentences are summed this many scores at a time, which stay in the processor's cache.
_SCORES_AT_ONCE = 32_000


def constrain(emissions: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """Emissions that allow only `tags[i]` at word i, and every tag where that is UNKNOWN."""
    allowed = (tags[:, None] == np.arange(emissions.shape[1])) | (tags[:, None] == UNKNOWN)
    return np.where(allowed, emissions, np.float32(-np.inf))


def best_tags(emissions: np.ndarray, offsets: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """(words,): the most probable legal sequence of each sentence."""
    n_tags = len(transitions)
    return _viterbi(emissions, offsets, transitions, closing_tags(n_tags), number_tags(n_tags))


def span_probabilities(
    emissions: np.ndarray,
    offsets: np.ndarray,
    transitions: np.ndarray,
    tags: np.ndarray,
    spans: Spans,
) -> np.ndarray:
    """(spans,): the probability that each span of `tags` is tagged exactly so."""
    if not len(spans.starts):
        return np.zeros(0)
    # Sentences without an entity need no sums.
    sentences = np.searchsorted(offsets, spans.starts, side="right") - 1
    wanted = np.unique(sentences)
    starts, ends = offsets[wanted], offsets[wanted + 1]
    words = covered_words(starts, ends)
    lattice = sum_paths(emissions[words], np.append(0, np.cumsum(ends - starts)), transitions)
    firsts = np.searchsorted(words, spans.starts)
    return _multiply_out(lattice, tags[words], firsts, firsts + spans.ends - spans.starts)


def probable_spans(
    emissions: np.ndarray, offsets: np.ndarray, transitions: np.ndarray, floor: float
) -> tuple[Spans, np.ndarray]:
    """The spans whose probability is above `floor`, and those probabilities.

    Of spans that overlap, the more probable wins. The best path stakes all on one reading of a
    sentence; this adds up the evidence for each entity over all readings.
    """
    tags, found, probabilities = number_tags(len(transitions)), [], []
    for piece in _pieces(offsets, len(transitions)):
        start, end = piece[0], piece[-1]
        lattice = sum_paths(emissions[start:end], piece - start, transitions)
        spans, chances = _list_spans(lattice, tags, floor)
        spans[:, :2] += start
        found.append(spans)
        probabilities.append(chances)
    spans, chances = np.concatenate(found), np.concatenate(probabilities)
    kept = _without_overlaps(spans, np.argsort(-chances, kind="stable"), len(emissions))
    return Spans(*spans[kept].T), chances[kept]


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
    lattice = sum_paths(emissions, offsets, transitions)
    log_sum = np.log(lattice.scales).sum() + np.log(lattice.end_scales).sum()
    counts = _count_transitions(lattice, offsets, successor_ranges(len(transitions)))
    return log_sum + lattice.peaks.sum(), lattice.forward * lattice.backward, counts


def _pieces(offsets: np.ndarray, n_tags: int) -> Iterator[np.ndarray]:
    """The offsets of runs of whole sentences."""
    cuts = np.flatnonzero(np.diff(offsets[:-1] * n_tags // _SCORES_AT_ONCE)) + 1
    return (offsets[a : b + 1] for a, b in pairwise([0, *cuts.tolist(), len(offsets) - 1]))


@njit(cache=True, nogil=True, fastmath=FAST_MATH)
def _viterbi(
    emissions: np.ndarray,
    offsets: np.ndarray,
    transitions: np.ndarray,
    closing: np.ndarray,
    tags: Tags,
) -> np.ndarray:
    n_tags, n_opening, begins, insides = len(transitions), len(closing), tags.begin, tags.inside
    longest = 0
    for sentence in range(len(offsets) - 1):
        longest = max(longest, offsets[sentence + 1] - offsets[sentence])
    path, best = np.empty(len(emissions), np.int64), np.empty((longest + 1, n_tags), np.float32)
    here = np.empty(n_tags, np.float32)
    best[0].fill(-np.inf)
    best[0, OUTSIDE] = 0.0
    reach = transitions.max() - transitions.min()
    for sentence in range(len(offsets) - 1):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        for step in range(length):
            here.fill(-np.inf)
            # Every closing tag goes where O goes, so one too far behind O cannot win anywhere.
            least = best[step, OUTSIDE] - reach
            for source in closing:
                score = best[step, source]
                if score >= least:
                    for tag in range(n_opening):
                        here[tag] = max(here[tag], score + transitions[source, tag])
            for label in range(len(begins)):
                begin, inside = begins[label], insides[label]
                for tag in (inside, inside + 1):
                    begun = best[step, begin] + transitions[begin, tag]
                    here[tag] = max(begun, best[step, inside] + transitions[inside, tag])
            peak = np.float32(-np.inf)
            for tag in range(n_tags):
                here[tag] += emissions[start + step, tag]
                peak = max(peak, here[tag])
            # Scores that grew along a very long sentence would lose their precision.
            for tag in range(n_tags):
                best[step + 1, tag] = here[tag] - peak
        # Finding each predecessor again is cheaper than keeping one for every tag.
        following = OUTSIDE
        for step in range(length, 0, -1):
            if following < n_opening:
                choice, top = OUTSIDE, -np.inf
                for source in closing:
                    total = best[step, source] + transitions[source, following]
                    if total > top:
                        choice, top = source, total
            else:
                label = (following - n_opening) // 2
                begin, inside = begins[label], insides[label]
                begun = best[step, begin] + transitions[begin, following]
                continued = best[step, inside] + transitions[inside, following]
                choice = begin if begun >= continued else inside
            path[start + step - 1] = following = choice
    return path


@njit(cache=True, nogil=True, fastmath=FAST_MATH)
def _count_transitions(lattice: Lattice, offsets: np.ndarray, ranges: np.ndarray) -> np.ndarray:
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
    lattice: Lattice, tags: np.ndarray, starts: np.ndarray, ends: np.ndarray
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


@njit(cache=True, nogil=True)
def _list_spans(lattice: Lattice, tags: Tags, floor: float) -> tuple[np.ndarray, np.ndarray]:
    """(spans, 3): each one's start, end and label, in order of start. (spans,): its probability."""
    potentials, _, weights, forward, backward, scales, _ = lattice
    units, begins, insides, lasts = tags
    # The spans that start at one word exclude one another, so only so many can pass the floor.
    most = len(forward) * (int(1 / floor) + 1)
    spans, probabilities, count = np.empty((most, 3), np.int64), np.empty(most), 0
    for start in range(len(forward)):
        if forward[start, OUTSIDE] * backward[start, OUTSIDE] >= 1 - floor:
            continue
        for label in range(len(units)):
            word, tag = start, begins[label]
            ending, going_on = forward[word, units[label]], forward[word, tag]
            probability = ending * backward[word, units[label]]
            while True:
                if probability > floor:
                    spans[count, 0], spans[count, 1], spans[count, 2] = start, word + 1, label
                    probabilities[count] = min(probability, 1.0)
                    count += 1
                # No entity is open at the end of a sentence, so this stops there at the latest.
                if not going_on * backward[word, tag] > floor:
                    break
                word, inside, last = word + 1, insides[label], lasts[label]
                ending = going_on * weights[tag, last] * potentials[word, last] / scales[word]
                going_on *= weights[tag, inside] * potentials[word, inside] / scales[word]
                probability, tag = ending * backward[word, last], inside
    return spans[:count], probabilities[:count]


@njit(cache=True, nogil=True)
def _without_overlaps(spans: np.ndarray, order: np.ndarray, n_words: int) -> np.ndarray:
    taken, kept = np.zeros(n_words, np.bool_), np.zeros(len(spans), np.bool_)
    for index in order:
        words = taken[spans[index, 0] : spans[index, 1]]
        if not words.any():
            words.fill(True)
            kept[index] = True
    return kept
