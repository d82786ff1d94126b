"""Sums over all the paths of the CRF in `crf.py`, whose arguments these functions share."""

from typing import NamedTuple

import numpy as np
from numba import njit

from .biluo import OUTSIDE, Tags, closing_tags, number_tags
from .vector_product import multiply, pad_columns

# Sums run over probabilities, not logarithms. This floor keeps a forced path from underflowing.
_LOWEST_SCORE = np.float32(-80)
_RULED_OUT = np.float32(-np.inf)
# Everything but the flags that assume there are no infinities.
FAST_MATH = {"reassoc", "contract", "nsz", "arcp", "nnan"}


class Lattice(NamedTuple):
    """Scaled forward-backward sums (Rabiner 1989): forward * backward is a tag's probability."""

    potentials: np.ndarray  # exp(emissions - peaks)
    peaks: np.ndarray
    weights: np.ndarray  # exp(transitions)
    forward: np.ndarray
    backward: np.ndarray
    scales: np.ndarray
    end_scales: np.ndarray


def sum_paths(emissions: np.ndarray, offsets: np.ndarray, transitions: np.ndarray) -> Lattice:
    potentials, peaks = _below_peaks(emissions)
    np.exp(potentials, out=potentials)
    weights, n_tags = np.exp(transitions, dtype=np.float64), len(transitions)
    closing = closing_tags(n_tags)
    between = weights[closing, : len(closing)]
    sums = _forward_backward(potentials, offsets, weights, between, closing, number_tags(n_tags))
    return Lattice(potentials, peaks, weights, *sums)


@njit(cache=True, nogil=True, fastmath=FAST_MATH)
def _below_peaks(emissions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    lowered, peaks = np.empty_like(emissions), np.empty(len(emissions))
    for word in range(len(emissions)):
        peak = emissions[word, 0]
        for tag in range(emissions.shape[1]):
            peak = max(peak, emissions[word, tag])
        for tag in range(emissions.shape[1]):
            score = emissions[word, tag] - peak
            lowered[word, tag] = score if score == _RULED_OUT else max(score, _LOWEST_SCORE)
        peaks[word] = peak
    return lowered, peaks


@njit(cache=True, nogil=True, fastmath=FAST_MATH, error_model="numpy")
def _forward_backward(
    potentials: np.ndarray,
    offsets: np.ndarray,
    weights: np.ndarray,
    between: np.ndarray,
    closing: np.ndarray,
    tags: Tags,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """between: the weights from each closing tag to each opening one; the rest are in entities."""
    n_words, n_tags = potentials.shape
    forward, backward = np.empty((n_words, n_tags)), np.empty((n_words, n_tags))
    scales, end_scales = np.empty(n_words), np.ones(len(offsets) - 1)
    onward, back = pad_columns(between), pad_columns(between.T)
    closed, product = np.empty(len(closing)), np.empty(onward.shape[1])
    shares, begins, insides = np.empty(n_tags), tags.begin, tags.inside
    for sentence in range(len(offsets) - 1):
        start, end = offsets[sentence], offsets[sentence + 1]
        if start == end:
            continue
        shares.fill(0)
        shares[OUTSIDE] = 1
        for word in range(start, end):
            for index in range(len(closing)):
                closed[index] = shares[closing[index]]
            multiply(product, closed, onward)
            for label in range(len(begins)):
                begin, inside = begins[label], insides[label]
                begun, continued = shares[begin], shares[inside]
                for tag in (inside, inside + 1):
                    shares[tag] = begun * weights[begin, tag] + continued * weights[inside, tag]
            for tag in range(len(closing)):
                shares[tag] = product[tag]
            scale = 0.0
            for tag in range(n_tags):
                shares[tag] *= potentials[word, tag]
                scale += shares[tag]
            for tag in range(n_tags):
                forward[word, tag] = shares[tag] = shares[tag] / scale
            scales[word] = scale

        end_scales[sentence] = 0
        for tag in closing:
            end_scales[sentence] += shares[tag] * weights[tag, OUTSIDE]
        shares.fill(0)
        shares[OUTSIDE] = 1 / end_scales[sentence]
        for word in range(end - 1, start - 1, -1):
            multiply(product, shares, back)
            for label in range(len(begins)):
                begin, inside = begins[label], insides[label]
                continued, ended = shares[inside], shares[inside + 1]
                for tag in (begin, inside):
                    shares[tag] = (
                        weights[tag, inside] * continued + weights[tag, inside + 1] * ended
                    )
            for index in range(len(closing)):
                shares[closing[index]] = product[index]
            scale = scales[word]
            for tag in range(n_tags):
                # A tag that cannot be reached would otherwise grow without bound.
                share = backward[word, tag] = shares[tag] if forward[word, tag] > 1e-200 else 0.0
                shares[tag] = share * potentials[word, tag] / scale
    return forward, backward, scales, end_scales
