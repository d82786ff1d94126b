"""The CRF's weights on top of any token encoder."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model, to_numpy, torch2xp, xp2torch
from thinc.types import Floats2d

from ..nn.biluo import OUTSIDE, count_tags, number_tags
from ..text.batch import TokenBatch
from .rows import join_words, split_by_doc
from .shim import EncoderShim

# Emissions (words, tags) and transitions (tags, tags), on the host, where the CRF runs.
Scores = tuple[np.ndarray, np.ndarray]
_PARAMETERS = ("W", "b", "transitions")


def build_crf_scorer(encoder: Model[list[Doc], list[Floats2d]]) -> Model[list[Doc], Scores]:
    return Model("crf", _forward, layers=[encoder, _build_weights()], refs={"tok2vec": encoder})


def initialize_weights(model: Model, width: int, n_labels: int) -> None:
    n_tags = count_tags(n_labels)
    bias = np.zeros(n_tags, np.float32)
    # Most words are O; starting there saves the first steps.
    bias[OUTSIDE] = np.log(10 * n_tags)
    model.layers[1] = _build_weights(
        W=np.random.normal(0, 0.01, (n_tags, width)).astype(np.float32),
        b=bias,
        transitions=np.zeros((n_tags, n_tags), np.float32),
    )


def add_label_weights(model: Model) -> None:
    """Make room for one more label, whose tags start out too unlikely to change a prediction."""
    weights, bias, transitions = (to_numpy(model.layers[1].get_param(name)) for name in _PARAMETERS)
    old, new = number_tags(len(bias)), number_tags(len(bias) + 4)
    moved = np.zeros(len(bias), np.int64)
    moved[np.concatenate(old)] = np.concatenate([tags[:-1] for tags in new])
    # The new tags copy O, less a margin.
    source = np.full(len(bias) + 4, OUTSIDE)
    source[moved] = np.arange(len(bias))
    new_bias = bias[source]
    new_bias[[tags[-1] for tags in new]] -= 5
    # A new layer has a new id, so the optimizer drops its moments of the old shape.
    model.layers[1] = _build_weights(
        W=weights[source], b=new_bias, transitions=transitions[np.ix_(source, source)]
    )


def has_weights(model: Model) -> bool:
    return bool(model.layers[1].has_param("W"))


def _build_weights(**values: np.ndarray) -> Model:
    layer: Model = Model("crf_weights", _apply_weights, params=dict.fromkeys(_PARAMETERS))
    for name, value in values.items():
        layer.set_param(name, layer.ops.asarray_f(cast(Any, value)))
    return layer


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[Scores, Callable]:
    encoder, weights = model.layers
    batch = TokenBatch.of(docs)
    if not is_train and encoder.name == "blstm":
        return _predict_directly(encoder, weights, batch), lambda d_scores: []
    rows, backprop_encoder = encoder(batch, is_train)
    scores, backprop_weights = weights(join_words(model.ops, rows, batch), is_train)

    def backprop(d_scores: Scores) -> Any:
        return backprop_encoder(split_by_doc(model.ops, backprop_weights(d_scores), batch))

    return scores, backprop


def _predict_directly(encoder: Model, weights: Model, batch: TokenBatch) -> Scores:
    """Our own encoder applies the weights as it goes, and never holds all its states."""
    readout, bias, transitions = map(weights.get_param, _PARAMETERS)
    predictor = cast(EncoderShim, encoder.shims[0]).predictor
    emissions = predictor(batch, xp2torch(readout)).cpu().numpy()
    emissions += to_numpy(bias)
    return emissions, to_numpy(transitions)


def _apply_weights(model: Model, rows: Floats2d, is_train: bool) -> tuple[Scores, Callable]:
    # Multiplying in torch keeps a second pool of BLAS threads from fighting with the encoder's.
    inputs, weights, bias = map(xp2torch, (rows, model.get_param("W"), model.get_param("b")))
    emissions = bias.addmm(inputs, weights.T)

    def backprop(d_scores: Scores) -> Floats2d:
        d_emissions = xp2torch(cast(Any, d_scores[0]), device=inputs.device)
        model.inc_grad("W", cast(Any, torch2xp(d_emissions.T @ inputs)))
        model.inc_grad("b", cast(Any, torch2xp(d_emissions.sum(dim=0))))
        model.inc_grad("transitions", model.ops.asarray_f(cast(Any, d_scores[1])))
        return cast(Floats2d, torch2xp(d_emissions @ weights))

    return (emissions.cpu().numpy(), to_numpy(model.get_param("transitions"))), backprop
