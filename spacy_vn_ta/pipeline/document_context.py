"""A name tends to keep its label through an article, so its mentions vote on one another."""

import numpy as np
from scipy.special import softmax

from ..nn.biluo import tag_classes
from ..text.batch import TokenBatch


def add_document_votes(emissions: np.ndarray, batch: TokenBatch, weight: float) -> None:
    """Raise each capitalised word's scores for the classes that it has elsewhere in its Doc."""
    capitalised = np.array([form[:1].isupper() for form in batch.forms])
    words = np.flatnonzero(capitalised[batch.form_ids])
    form_ids = batch.form_ids[words]
    if len(set(form_ids.tolist())) == len(words):
        return
    doc_ids = np.searchsorted(batch.doc_offsets, words, side="right")
    groups = doc_ids * len(batch.forms) + form_ids
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    repeated = sizes[groups] > 1
    words, groups = words[repeated], groups[repeated]

    classes = tag_classes(emissions.shape[1])
    votes = np.zeros((len(words), classes.max() + 1))
    np.add.at(votes.T, classes, softmax(emissions[words], axis=1).T)
    totals = np.zeros((len(sizes), votes.shape[1]))
    np.add.at(totals, groups, votes)
    bonuses = weight * np.log1p(totals[groups] - votes)
    emissions[words] += bonuses[:, classes]
