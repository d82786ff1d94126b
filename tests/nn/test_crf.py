"""The CRF against enumeration of every path."""

import itertools
from collections import Counter

import numpy as np
import pytest
import torch
from scipy.special import logsumexp

from spacy_vn_ta.nn import crf
from spacy_vn_ta.nn.biluo import (
    UNKNOWN,
    count_tags,
    number_tags,
    read_spans,
    successor_ranges,
    write_spans,
)

N_TAGS = count_tags(2)
NAMES = {0: ("O", None)} | {
    int(tag): (kind, label)
    for kind, tags in zip("UBIL", number_tags(N_TAGS), strict=True)
    for label, tag in enumerate(tags)
}
CASES = [(length, seed) for length in range(5) for seed in range(4)]


def steps(path):
    return list(itertools.pairwise([0, *path, 0])) if path else []


def is_legal(path):
    for source, target in steps(path):
        (kind, label), (next_kind, next_label) = NAMES[source], NAMES[target]
        if (kind in "BI") != (next_kind in "IL") or (kind in "BI" and label != next_label):
            return False
    return True


def make_case(length, seed):
    rng = np.random.default_rng([length, seed])
    emissions = rng.normal(0, 2, (length, N_TAGS)).astype(np.float32)
    transitions = rng.normal(0, 1, (N_TAGS, N_TAGS)).astype(np.float32)
    paths = list(filter(is_legal, itertools.product(range(N_TAGS), repeat=length)))
    return emissions, transitions, paths, rng


def score(path, emissions, transitions):
    total = emissions.sum() * 0 + transitions.sum() * 0
    total = total + sum(emissions[word, tag] for word, tag in enumerate(path))
    return total + sum(transitions[step] for step in steps(path))


@pytest.mark.parametrize(("length", "seed"), CASES)
def test_best_path_and_span_probabilities(length, seed):
    emissions, transitions, paths, _ = make_case(length, seed)
    weights = np.exp([score(path, emissions, transitions) for path in paths])
    offsets = np.array([0, length])
    tags = crf.best_tags(emissions, offsets, transitions)
    assert tuple(tags) == paths[weights.argmax()]

    spans = read_spans(tags, N_TAGS)
    expected = [
        weights[[path[start:end] == tuple(tags[start:end]) for path in paths]].sum() / weights.sum()
        for start, end in zip(spans.starts, spans.ends, strict=True)
    ]
    found = crf.span_probabilities(emissions, offsets, transitions, tags, spans)
    np.testing.assert_allclose(found, expected, rtol=1e-4)


@pytest.mark.parametrize(("length", "seed"), CASES)
@pytest.mark.parametrize("floor", [0.01, 0.2, 0.6])
def test_probable_spans_are_the_likeliest_that_do_not_overlap(length, seed, floor):
    emissions, transitions, paths, _ = make_case(length, seed)
    weights = np.exp([score(path, emissions, transitions) for path in paths])
    chances = Counter()
    for path, weight in zip(paths, weights / weights.sum(), strict=True):
        for span in zip(*read_spans(np.array(path, np.int64), N_TAGS), strict=True):
            chances[span] += weight
    expected = []
    for span, chance in chances.most_common():
        if chance > floor and all(span[1] <= other[0] or other[1] <= span[0] for other in expected):
            expected.append(span)

    spans, found = crf.probable_spans(emissions, np.array([0, length]), transitions, floor)
    assert list(zip(*spans, strict=True)) == sorted(expected)
    np.testing.assert_allclose(found, [chances[span] for span in sorted(expected)], rtol=1e-4)


@pytest.mark.parametrize("n_labels", [1, 23, 24, 60])
def test_any_number_of_labels_against_dense_sums(n_labels):
    n_tags, rng = count_tags(n_labels), np.random.default_rng(n_labels)
    emissions = rng.normal(0, 4, (12, n_tags)).astype(np.float32)
    transitions = rng.normal(0, 1, (n_tags, n_tags)).astype(np.float32)
    ranges, targets = successor_ranges(n_tags), np.arange(n_tags)
    legal = np.where((ranges[:, :1] <= targets) & (targets < ranges[:, 1:]), transitions, -np.inf)
    total = best = np.where(targets == 0, 0, -np.inf)
    for scores in emissions:
        total = logsumexp(total[:, None] + legal, axis=0) + scores
        best = (best[:, None] + legal).max(axis=0) + scores

    tags = crf.best_tags(emissions, np.array([0, 12]), transitions)
    found = score(tags.tolist(), emissions, transitions)
    assert found == pytest.approx((best + legal[:, 0]).max(), abs=1e-3)
    loss, d_emissions, _ = crf.loss_and_gradients(emissions, np.array([0, 12]), transitions, tags)
    assert loss == pytest.approx(logsumexp(total + legal[:, 0]) - found, abs=1e-3)
    np.testing.assert_allclose(d_emissions.sum(axis=1), 0, atol=1e-4)


def test_probable_spans_of_many_sentences_are_each_sentence_s():
    rng, transitions = np.random.default_rng(0), make_case(1, 0)[1]
    offsets = np.cumsum([0, *rng.integers(0, 40, 300), 9000, 3])
    emissions = rng.normal(0, 3, (offsets[-1], N_TAGS)).astype(np.float32)
    expected = []
    for start, end in itertools.pairwise(offsets):
        alone, _ = crf.probable_spans(
            emissions[start:end], np.array([0, end - start]), transitions, 0.3
        )
        expected += zip(alone.starts + start, alone.ends + start, alone.labels, strict=True)
    spans, _ = crf.probable_spans(emissions, offsets, transitions, 0.3)
    assert list(zip(*spans, strict=True)) == expected


@pytest.mark.parametrize(("length", "seed"), CASES)
def test_loss_and_gradients_sum_over_unknown_tags(length, seed):
    emissions, transitions, paths, rng = make_case(length, seed)
    gold = np.array(paths[rng.integers(len(paths))], np.int64)
    gold[rng.random(length) < 0.3 * (seed % 3)] = UNKNOWN
    inputs = [torch.tensor(array, requires_grad=True) for array in (emissions, transitions)]
    scores = torch.stack([score(path, *inputs) for path in paths])
    agrees = [bool(((gold == path) | (gold == UNKNOWN)).all()) for path in paths]
    expected = scores.logsumexp(0) - scores[agrees].logsumexp(0)
    expected.backward()

    loss, *gradients = crf.loss_and_gradients(emissions, np.array([0, length]), transitions, gold)
    assert loss == pytest.approx(expected.item(), abs=1e-4)
    for gradient, tensor in zip(gradients, inputs, strict=True):
        np.testing.assert_allclose(gradient, tensor.grad, atol=1e-4)


def test_sentences_end_to_end_equal_sentences_alone():
    emissions, transitions, _, _ = make_case(1, 0)
    emissions = np.random.default_rng(0).normal(0, 3, (30, N_TAGS)).astype(np.float32)
    offsets = np.array([0, 0, 1, 9, 9, 12, 30])
    tags = crf.best_tags(emissions, offsets, transitions)
    loss = crf.loss_and_gradients(emissions, offsets, transitions, tags)[0]
    for start, end in itertools.pairwise(offsets):
        alone = (emissions[start:end], np.array([0, end - start]), transitions)
        assert crf.best_tags(*alone).tolist() == tags[start:end].tolist()
        loss -= crf.loss_and_gradients(*alone, tags[start:end])[0]
    assert loss == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize("scale", [1, 30, 1000])
def test_extreme_scores_give_legal_paths_and_finite_sums(scale):
    rng = np.random.default_rng(scale)
    emissions = rng.normal(0, scale, (3000, N_TAGS)).astype(np.float32)
    transitions, offsets = make_case(1, 0)[1], np.array([0, 3000])
    tags = crf.best_tags(emissions, offsets, transitions)
    assert is_legal(tags.tolist())
    spans = read_spans(tags, N_TAGS)
    rewritten = np.zeros_like(tags)
    write_spans(rewritten, spans, N_TAGS)
    assert rewritten.tolist() == tags.tolist()

    probabilities = crf.span_probabilities(emissions, offsets, transitions, tags, spans)
    assert ((probabilities >= 0) & (probabilities <= 1)).all()
    likely, _ = crf.probable_spans(emissions, offsets, transitions, 0.35)
    assert len(likely.starts) and (likely.ends[:-1] <= likely.starts[1:]).all()
    worst = crf.best_tags(-emissions, offsets, transitions)
    worst[rng.random(3000) < 0.5] = UNKNOWN
    assert all(
        np.isfinite(part).all()
        for part in crf.loss_and_gradients(emissions, offsets, transitions, worst)
    )
