"""A linear SVM over a window of word vectors: fitted by scikit-learn, run by thinc."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model, to_numpy

from ..text.batch import TokenBatch
from ..text.keys import fold_case
from ..vectors.table import VectorTable

# The score of a class that training never saw. Finite, since a preset entity may force it.
_UNSEEN_SCORE = -100.0
# liblinear's own default for its dual solvers; scikit-learn's is slower and no more accurate.
_TOLERANCE = 0.1
_ROWS_AT_ONCE = 8192


def build_svm() -> Model[TokenBatch, np.ndarray]:
    """Gives scores (words, classes) on the host. W: (positions, classes, width). b: (classes,)."""
    return Model("svm", _forward, params={"W": None, "b": None}, attrs={"vectors": {}})


def fit_svm(
    model: Model,
    batch: TokenBatch,
    classes: np.ndarray,
    table: VectorTable,
    *,
    n_classes: int,
    window: int,
    cost: float,
) -> None:
    """classes: each word's, or a negative number to leave the word out."""
    words = np.flatnonzero(classes >= 0)
    svm = make_classifier(cost).fit(window_features(batch, table, window, words), classes[words])
    found, intercepts = svm.coef_, svm.intercept_
    if len(svm.classes_) == 2:
        # scikit-learn keeps only the difference between two classes.
        found, intercepts = np.vstack([0 * found, found]), np.append(0, intercepts)
    weights = np.zeros((n_classes, 2 * window + 1, table.width), np.float32)
    weights[svm.classes_] = found.reshape(len(found), -1, table.width)
    bias = np.full(n_classes, _UNSEEN_SCORE, np.float32)
    bias[svm.classes_] = intercepts
    ops: Any = model.ops
    model.set_param("W", ops.asarray(np.ascontiguousarray(weights.swapaxes(0, 1))))
    model.set_param("b", ops.asarray(bias))
    model.attrs["vectors"] = vars(table)


def make_classifier(cost: float) -> Any:
    """One joint problem over the tags, which is quicker than one against the rest."""
    from sklearn.svm import LinearSVC

    return LinearSVC(C=cost, multi_class="crammer_singer", tol=_TOLERANCE, random_state=0)


def window_features(
    batch: TokenBatch, table: VectorTable, window: int, words: np.ndarray
) -> np.ndarray:
    """(words, positions * width): the vectors around each of these words, side by side."""
    vectors, neighbours = _unit_vectors(batch, table), _neighbours(batch, window).T[words]
    # liblinear takes float64, and filling it in pieces saves a second copy.
    features = np.empty((*neighbours.shape, table.width), np.float64)
    for start in range(0, len(words), _ROWS_AT_ONCE):
        features[start : start + _ROWS_AT_ONCE] = vectors[neighbours[start : start + _ROWS_AT_ONCE]]
    return features.reshape(len(words), -1)


def _forward(model: Model, batch: TokenBatch, is_train: bool) -> tuple[np.ndarray, Callable]:
    ops: Any = model.ops
    weights: Any = model.get_param("W")
    vectors = ops.asarray(_unit_vectors(batch, VectorTable(**model.attrs["vectors"])))
    neighbours = ops.asarray(_neighbours(batch, len(weights) // 2))
    # Each distinct token is scored once for each position in the window.
    by_position = vectors @ weights.swapaxes(1, 2)
    scores = model.get_param("b") + by_position[0].take(neighbours[0], axis=0)
    for own, form_ids in zip(by_position[1:], neighbours[1:], strict=True):
        scores += own.take(form_ids, axis=0)
    return to_numpy(scores), lambda d_scores: []


def _unit_vectors(batch: TokenBatch, table: VectorTable) -> np.ndarray:
    """A row of length 1 for each form, so that one cost suits any vectors; then a row of zeros."""
    vectors = np.zeros((len(batch.forms) + 1, table.width), np.float32)
    vectors[:-1] = table.lookup(list(map(fold_case, batch.forms)))
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    vectors /= np.where(lengths > 0, lengths, 1)[:, None]
    return vectors


def _neighbours(batch: TokenBatch, window: int) -> np.ndarray:
    """(positions, words): the form ids around each word, and -1 beyond its sentence."""
    offsets = batch.sentence_offsets
    starts, ends = (np.repeat(edges, np.diff(offsets)) for edges in (offsets[:-1], offsets[1:]))
    around = np.arange(len(starts)) + np.arange(-window, window + 1)[:, None]
    inside = (around >= starts) & (around < ends)
    return np.where(inside, batch.form_ids.take(around, mode="clip"), -1)
