from random import Random

import numpy as np
import pytest

from spacy_vn_ta.vectors.settings import Settings
from spacy_vn_ta.vectors.train import train_vectors

RANDOM = Random(0)


def word(kind):
    return f"{kind}{RANDOM.randrange(20)}"


# The a and b words have the same neighbours, on opposite sides.
BY_POSITION = [
    line for _ in range(2000) for line in (f"{word('a')} {word('x')}", f"{word('x')} {word('b')}")
]
# GloVe learns only from pairs that occur, so each class sometimes keeps the other's company.
BY_COMPANY = [
    f"{word(kind)} {word(RANDOM.choice(company))}"
    for _ in range(6000)
    for kind, company in (("a", "xxxxxy"), ("b", "xyyyyy"))
]


def train(lines, **options):
    return train_vectors(lines, Settings(dimension=12, epochs=15, buckets=500, **options))


def purity(vectors):
    """The share of a and b words' five nearest among them that are of their own kind."""
    chosen = [row for row, key in enumerate(vectors.keys) if key[0] in "ab"]
    kinds = np.array([vectors.keys[row][0] for row in chosen])
    rows = vectors.rows[chosen] / np.linalg.norm(vectors.rows[chosen], axis=1, keepdims=True)
    nearest = np.argsort(-rows @ rows.T)[:, 1:6]
    return (kinds[nearest] == kinds[:, None]).mean()


def test_only_structured_skipgram_tells_classes_apart_by_position():
    assert purity(train(BY_POSITION, method="structured-skipgram")) > 0.95
    assert purity(train(BY_POSITION, method="word2vec")) < 0.7


@pytest.mark.parametrize("method", ["glove", "structured-skipgram", "word2vec", "fasttext"])
def test_words_in_the_same_company_are_near(method):
    assert purity(train(BY_COMPANY, method=method, threads=2)) > 0.95


def test_joint_is_the_two_side_by_side_and_a_seed_repeats():
    joint, *parts = (train(BY_COMPANY, method=m) for m in ("joint", "structured-skipgram", "glove"))
    np.testing.assert_array_equal(joint.rows, np.hstack([part.rows for part in parts]))
    assert not np.array_equal(train(BY_COMPANY, seed=1).rows, parts[0].rows)


@pytest.mark.parametrize("method", ["glove", "structured-skipgram", "word2vec"])
def test_lines_of_one_word_have_nothing_to_learn_but_do_not_crash(method):
    assert np.isfinite(train(["a", "b"] * 5, method=method).rows).all()
