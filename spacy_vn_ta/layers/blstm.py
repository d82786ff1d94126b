"""`spacy_vn_ta.BLSTM.v1`: the BLSTM encoder as a spaCy token-to-vector layer."""

from collections.abc import Callable
from typing import Any, cast

import torch
from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d

from ..nn.encoder import EncoderSettings
from ..text.batch import TokenBatch
from .lexicon import count_keys
from .rows import join_words, split_by_doc
from .shim import EncoderShim

TokenEncoder = Model[list[Doc], list[Floats2d]]
# Losses are per this many words, so that the optimizer's clipping means the same at any batch size.
LOSS_WORDS = 100


def build_blstm(
    max_words: int = 20_000,
    word_width: int = 50,
    char_width: int = 30,
    char_filters: int = 64,
    char_window: int = 3,
    shapes: bool = True,
    pairs: bool = False,
    input_width: int = 128,
    hidden_width: int = 128,
    spelling_dropout: float = 0.3,
    reduced_precision: bool = True,
    token_dropout: float = 0.0,
    neighbour_loss: float = 0.0,
) -> TokenEncoder:
    """The settings are described in docs/components.md."""
    settings = EncoderSettings(
        max_words=max_words,
        word_width=word_width,
        char_width=char_width,
        char_filters=char_filters,
        char_window=char_window,
        shapes=shapes,
        pairs=pairs,
        input_width=input_width,
        hidden_width=hidden_width,
        spelling_dropout=spelling_dropout,
        token_dropout=token_dropout,
        neighbour_loss=neighbour_loss,
    )
    return Model(
        "blstm",
        _forward,
        init=_init,
        dims={"nO": 2 * hidden_width},
        attrs={"dropout_rate": 0.0},
        shims=[EncoderShim(settings, reduced_precision)],
    )


def find_shim(model: Model) -> EncoderShim | None:
    """The BLSTM encoder in a model, if it has one."""
    shims = (shim for node in model.walk() for shim in node.shims)
    return next((shim for shim in shims if isinstance(shim, EncoderShim)), None)


def _init(model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    cast(EncoderShim, model.shims[0]).build(count_keys(TokenBatch.of(X or [])), None)


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    shim = cast(EncoderShim, model.shims[0])
    batch = TokenBatch.of(docs)
    if not len(batch.positions):
        nothing = model.ops.alloc2f(0, model.get_dim("nO"))
        return split_by_doc(model.ops, nothing, batch), lambda d_rows: []
    if not is_train:
        unchanged = torch.eye(model.get_dim("nO"), device=shim.encoder.word_counts.device)
        rows = cast(Floats2d, torch2xp(shim.predictor(batch, unchanged)))
        return split_by_doc(model.ops, rows, batch), lambda d_rows: []
    states, own_loss = _train(shim, batch, model.attrs["dropout_rate"])
    outputs = states.float()

    def backprop(d_rows: list[Floats2d]) -> list[Doc]:
        d_outputs = xp2torch(join_words(model.ops, d_rows, batch), device=outputs.device)
        ((outputs * d_outputs).sum() + own_loss * LOSS_WORDS / len(outputs)).backward()
        return []

    return split_by_doc(model.ops, cast(Floats2d, torch2xp(outputs)), batch), backprop


def _train(
    shim: EncoderShim, batch: TokenBatch, dropout: float
) -> tuple[torch.Tensor, torch.Tensor]:
    lexicon, offsets, pairs = shim.lexicon, batch.sentence_offsets, None
    features, hashes = lexicon.describe(batch.forms)
    if shim.encoder.pairs:
        pairs = lexicon.pair_vectors(lexicon.pair_rows(hashes[batch.form_ids], offsets))
    with torch.autocast("cpu", torch.bfloat16, enabled=shim.uses_bfloat16):
        return shim.encoder(features, batch.form_ids, pairs, offsets, dropout)
