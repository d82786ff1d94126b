"""The BLSTM encoder at prediction time, with each distinct token's input kept across batches."""

import copy
import threading
from itertools import repeat

import numpy as np
import torch
from torch import Tensor

from ..nn.encoder import Encoder
from ..text.batch import TokenBatch
from .lexicon import Lexicon

CACHED_FORMS = 1 << 17
_FORMS_PER_CALL = 2048


class Predictor:
    """A snapshot of an encoder: make a new one when the weights change."""

    def __init__(self, encoder: Encoder, lexicon: Lexicon, dtype: torch.dtype) -> None:
        self.encoder, self.lexicon = encoder, lexicon
        self.reader = copy.deepcopy(encoder).to(dtype).eval()
        self.lock = threading.Lock()
        self._clear(CACHED_FORMS)

    @torch.inference_mode()
    def __call__(self, batch: TokenBatch, readout: Tensor | None = None) -> Tensor:
        """What `Encoder.read` gives for the batch's words."""
        with self.lock:
            slots = self._find_slots(batch.forms)[batch.form_ids]
            inputs = self.inputs.index_select(0, torch.as_tensor(slots, device=self.inputs.device))
            hashes = self.hashes[slots]
        offsets = batch.sentence_offsets
        pairs = self.lexicon.pair_vectors(hashes, offsets) if self.reader.pairs else None
        return self.reader.read(inputs, pairs, offsets, readout=readout)

    def _clear(self, capacity: int) -> None:
        self.slots: dict[str, int] = {}
        self.hashes = np.empty(capacity, np.uint64)
        weight = self.reader.projection.weight
        self.inputs = weight.new_empty(capacity, len(weight))

    def _find_slots(self, forms: list[str]) -> np.ndarray:
        if len(self.slots) + len(forms) > len(self.hashes):
            self._clear(max(CACHED_FORMS, len(forms)))
        slots = np.fromiter(map(self.slots.get, forms, repeat(-1)), np.int64, len(forms))
        missing = np.flatnonzero(slots < 0).tolist()
        if missing:
            new_forms = list(dict.fromkeys(forms[index] for index in missing))
            for start in range(0, len(new_forms), _FORMS_PER_CALL):
                self._add(new_forms[start : start + _FORMS_PER_CALL])
            slots[missing] = [self.slots[forms[index]] for index in missing]
        return slots

    def _add(self, forms: list[str]) -> None:
        start, end = len(self.slots), len(self.slots) + len(forms)
        features, self.hashes[start:end] = self.lexicon.describe(forms)
        self.inputs[start:end] = self.encoder.embed(features)
        self.slots.update(zip(forms, range(start, end), strict=True))
