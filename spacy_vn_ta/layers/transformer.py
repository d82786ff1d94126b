"""`spacy_vn_ta.Transformer.v1`: spacy-transformers' encoder, fed normal forms in even batches."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, reduce_mean
from thinc.types import Floats2d

from ..nn.precision import has_fast_bfloat16
from ..text.batch import TokenBatch
from .rows import join_words, split_by_doc

# Padded words in one call; more would only cost memory.
_CALL_SIZE = 1024
_MAX_WORD_LENGTH = 40


def build_transformer(
    name: str,
    window: int = 96,
    stride: int = 72,
    frozen_share: float = 0.25,
    reduced_precision: bool = True,
) -> Model[list[Doc], list[Floats2d]]:
    """The settings are described in docs/components.md."""
    try:
        from spacy_transformers.span_getters import configure_strided_spans
    except ImportError as error:
        raise ImportError('Transformers are an extra: pip install ".[transformers]"') from error

    encoder = registry.get("architectures", "spacy-transformers.Tok2VecTransformer.v3")(
        name=name,
        get_spans=configure_strided_spans(window, stride),
        tokenizer_config={"use_fast": True},
        transformer_config={},
        pooling=reduce_mean(),
    )
    settings = {
        "window": window,
        "frozen_share": frozen_share,
        "reduced_precision": reduced_precision,
    }
    return Model("passage_transformer", _forward, init=_init, layers=[encoder], attrs=settings)


def _init(model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    _find_transformer(model).initialize()


def _find_transformer(model: Model) -> Any:
    return next(node for node in model.walk() if node.name == "transformer")


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    ops, batch = model.ops, TokenBatch.of(docs)
    network = _find_transformer(model).transformer
    bfloat16 = model.attrs["reduced_precision"] and has_fast_bfloat16(network.device)
    if is_train and model.attrs["frozen_share"]:
        _freeze_bottom(network, model.attrs["frozen_share"])
    if bfloat16:
        # The fused attention has no fast bfloat16 path on the CPU.
        network.set_attn_implementation("eager")
    rows = ops.alloc2f(len(batch.positions), network.config.hidden_size)
    backprops = []
    with (
        torch.autocast("cpu", torch.bfloat16, enabled=bfloat16),
        network.register_forward_hook(_keep_hidden_states),
    ):
        for passages in _calls(_passages(batch, model.attrs["window"])):
            passage_docs = [_spell_out(batch, passage) for passage in passages]
            outputs, backprop_call = model.layers[0](passage_docs, is_train)
            for passage, output in zip(passages, outputs, strict=True):
                rows[passage] = output
            if is_train:
                backprops.append((passages, backprop_call))

    def backprop(d_doc_rows: list[Floats2d]) -> list[Doc]:
        d_rows = join_words(ops, d_doc_rows, batch)
        for passages, backprop_call in backprops:
            backprop_call([d_rows[passage] for passage in passages])
        return []

    return split_by_doc(ops, rows, batch), backprop


def _freeze_bottom(network: Any, share: float) -> None:
    """The embeddings are two thirds of XLM-R's weights, and like the low layers gain little."""
    n_frozen = int(share * network.config.num_hidden_layers)
    for name, weight in network.named_parameters():
        layer = re.search(r"\.layers?\.(\d+)\.", f".{name}")
        if name.startswith("embeddings.") or (layer and int(layer[1]) < n_frozen):
            weight.requires_grad_(False)


def _keep_hidden_states(network: torch.nn.Module, inputs: Any, output: Any) -> Any:
    """spacy-transformers converts every output to an array, and arrays have no bfloat16."""
    return type(output)(last_hidden_state=output.last_hidden_state.float())


def _passages(batch: TokenBatch, window: int) -> list[slice]:
    """Runs of a Doc's whole sentences that fit a window, so that each has some context."""
    doc_starts = set(batch.doc_offsets.tolist())
    passages: list[slice] = []
    for start, end in pairwise(batch.sentence_offsets.tolist()):
        if start not in doc_starts and end - passages[-1].start <= window:
            start = passages.pop().start
        passages.append(slice(start, end))
    return passages


def _calls(passages: list[slice]) -> Iterator[list[slice]]:
    remaining = sorted(passages, key=lambda passage: passage.start - passage.stop)
    taken = 0
    while taken < len(remaining):
        count = max(_CALL_SIZE // (remaining[taken].stop - remaining[taken].start), 1)
        yield remaining[taken : taken + count]
        taken += count


def _spell_out(batch: TokenBatch, passage: slice) -> Doc:
    """A passage in normal form, so that equivalent spellings give the same word pieces."""
    forms = (batch.forms[form_id] for form_id in batch.form_ids[passage])
    words = [form[:_MAX_WORD_LENGTH].replace("_", " ") or "_" for form in forms]
    spaces = np.append(~batch.glued[passage][1:], False)
    return Doc(batch[0].vocab, words=words, spaces=spaces.tolist())
