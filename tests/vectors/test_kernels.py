"""The kernels against autograd on the published losses, and their inputs against brute force."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.functional import logsigmoid

from spacy_vn_ta.vectors import glove, structured
from spacy_vn_ta.vectors.simd import padded_rows
from spacy_vn_ta.vectors.vocabulary import RARE

LINES = st.lists(st.lists(st.sampled_from("abcdefg"), min_size=1), min_size=1).map(
    lambda lines: [*lines, ["a", "b"] * 2]
)


def random_rows(n_rows, width):
    rows = padded_rows(n_rows, width)
    rows[:, :width] = np.random.default_rng(n_rows).normal(0, 0.3, (n_rows, width))
    return rows


@pytest.mark.parametrize("width", [3, 16, 100])
@pytest.mark.parametrize("parts", [[1], [1, 3, 4]])
def test_structured_step_is_the_gradient(width, parts):
    n_words, rate, context = 8, 0.1, [2, RARE, 2, 5]
    noise = np.int32([0, 1, 2, 3, 4, 6, 7])
    inputs, outputs = random_rows(5, width), random_rows(4 * n_words, width)
    hidden = torch.tensor(inputs[parts].mean(axis=0), requires_grad=True)
    matrices = torch.tensor(outputs.reshape(4, n_words, -1), requires_grad=True)
    ring, likelihood = iter(np.tile(noise, 3)[1:]), 0
    for position, word in enumerate(context):
        if word != RARE:
            scores = matrices[position] @ hidden
            negatives = [other for _, other in zip(range(5), ring, strict=False) if other != word]
            likelihood += logsigmoid(scores[word]) + logsigmoid(-scores[negatives]).sum()
    likelihood.backward()
    expected_inputs = inputs.copy()
    expected_inputs[parts] += rate * hidden.grad.numpy()
    expected_outputs = outputs + rate * matrices.grad.numpy().reshape(outputs.shape)

    example = np.int64([0]), np.int32([context]), np.int64([0, len(parts)]), np.int64(parts)
    weights = inputs, outputs, padded_rows(2, width)
    structured.update(*example, noise, 0, np.array([rate, 0]), *weights)
    np.testing.assert_allclose(inputs, expected_inputs, atol=3e-4)
    np.testing.assert_allclose(outputs, expected_outputs, atol=3e-4)


@given(LINES, st.integers(1, 3))
def test_contexts_keep_their_positions(spooled, lines, window):
    spool, vocabulary = spooled(map(" ".join, lines), pairs=4, min_count=2)
    row = {key: index for index, key in enumerate(vocabulary.keys)}
    expected, found = [], []
    for line in lines:
        padded = [RARE] * window + [row.get(word, RARE) for word in line] + [RARE] * window
        for start, end in ((i, i + n) for i in range(len(line)) for n in (1, 2)):
            if end <= len(line) and (key := "_".join(line[start:end])) in row:
                around = padded[start : start + window] + padded[end + window : end + 2 * window]
                expected.append((row[key], around))
    for ids, _ in spool:
        centres, contexts = structured.make_examples(
            vocabulary.rows[ids], vocabulary, np.ones(len(row)), window, np.random.default_rng(0)
        )
        found += zip(centres.tolist(), contexts.tolist(), strict=True)
    assert found == expected


@given(LINES, st.integers(1, 12))
def test_cooccurrences_are_weighted_by_distance(spooled, lines, window):
    spool, vocabulary = spooled(map(" ".join, lines), min_count=2)
    row = {key: index for index, key in enumerate(vocabulary.keys)}
    expected = np.zeros((len(row), len(row)))
    for line in lines:
        for i, j in np.ndindex(len(line), len(line)):
            if 0 < abs(i - j) <= window and line[i] in row and line[j] in row:
                expected[row[line[i]], row[line[j]]] += 1 / abs(i - j)
    found = glove.count_cooccurrences(spool, vocabulary, window).toarray()
    np.testing.assert_allclose(found, expected, rtol=1e-5)


def test_glove_steps_are_adagrad_on_weighted_least_squares():
    cells = np.int32([0, 1, 0, 0]), np.int32([2, 2, 3, 2]), np.float32([0.5, 4, 300, 2])
    vectors, biases = random_rows(4, 20), np.float32([0.1, -0.2, 0.3, 0])
    expected = [torch.tensor(array, requires_grad=True) for array in (vectors, biases)]
    squares = [torch.ones_like(weights) for weights in expected]
    for word, context, count in zip(*(column.tolist() for column in cells), strict=True):
        w, b = expected
        error = w[word] @ w[context] + b[word] + b[context] - np.log(count)
        loss = min(count / glove.FULL_WEIGHT_COUNT, 1) ** 0.75 * error**2 / 2
        gradients = torch.autograd.grad(loss, expected)
        for weights, gradient, square in zip(expected, gradients, squares, strict=True):
            weights.data -= glove.RATE * gradient / square.sqrt()
            square += (glove.RATE * gradient) ** 2

    glove.update(*cells, vectors, np.ones_like(vectors), biases, np.ones_like(biases))
    np.testing.assert_allclose(vectors, expected[0].detach(), atol=1e-5)
    np.testing.assert_allclose(biases, expected[1].detach(), atol=1e-5)
