"""The BLSTM encoder at prediction time, with the inputs of tokens and pairs kept across batches."""

import threading
from itertools import repeat

import numpy as np
import torch
from torch import Tensor

from ..nn.encoder import Encoder
from ..nn.int16_blstm import Int16BLSTM
from ..text.batch import TokenBatch
from .lexicon import Lexicon

CACHED_FORMS = 1 << 17
_FORMS_PER_CALL = 2048
_NO_PAIR = 0


class Predictor:
    """A snapshot of an encoder: make a new one when the weights change.

    A word's input is a sum of rows of `inputs`. A form has one row. A pair has two, for the word
    that ends it and the word that starts it. The first two rows are zeros, for no pair.
    """

    def __init__(self, encoder: Encoder, lexicon: Lexicon, fixed_point: bool) -> None:
        self.encoder, self.lexicon, self.fixed_point = encoder, lexicon, fixed_point
        self.rows_per_word = 3 if encoder.pairs else 1
        self.lock = threading.Lock()
        self._reader: Int16BLSTM | None = None
        self._clear(0)

    @torch.inference_mode()
    def __call__(self, batch: TokenBatch, readout: Tensor) -> Tensor:
        """(words, n): the encoder's output times the transpose of readout, (n, output width)."""
        with self.lock:
            rows, inputs = self._find_rows(batch), self.inputs
        offsets = batch.sentence_offsets
        if self.fixed_point:
            return torch.from_numpy(
                self._reader_for(readout.numpy())(inputs.numpy(), rows, offsets)
            )
        bags = torch.as_tensor(rows, device=inputs.device)
        summed = torch.nn.functional.embedding_bag(bags, inputs, mode="sum")
        return self.encoder.blstm(summed, offsets) @ readout.T

    def _reader_for(self, readout: np.ndarray) -> Int16BLSTM:
        reader = self._reader
        if reader is None or not np.array_equal(reader.readout, readout):
            reader = self._reader = Int16BLSTM(self.encoder.blstm, readout)
        return reader

    def _clear(self, least_rows: int) -> None:
        self.slots: dict[str, int] = {}
        # The last is for the vector row -1, which stands for no pair.
        self.pair_slots = np.append(np.full(self.lexicon.n_vectors, -1), _NO_PAIR)
        weight = self.encoder.projection.weight
        capacity = max(CACHED_FORMS * self.rows_per_word, least_rows + 2)
        self.hashes = np.empty(capacity, np.uint64)
        # numpy asks for huge pages, and torch does not: filling the table faults far less often.
        table = np.empty((capacity, len(weight)), np.float32)
        table[:2] = 0
        self.inputs, self.n_rows = torch.as_tensor(table, device=weight.device), 2

    def _find_rows(self, batch: TokenBatch) -> np.ndarray:
        n_words = len(batch.form_ids)
        most_new = len(batch.forms) + (self.rows_per_word - 1) * n_words
        if self.n_rows + most_new > len(self.inputs):
            self._clear(most_new)
        rows = np.empty((n_words, self.rows_per_word), np.int64)
        rows[:, 0] = slots = self._find_forms(batch.forms)[batch.form_ids]
        if self.encoder.pairs:
            pairs = self.lexicon.pair_rows(self.hashes[slots], batch.sentence_offsets)
            slots = self._find_pairs(pairs)
            rows[:, 1], rows[:, 2] = slots[:-1], slots[1:] + 1
        return rows

    def _find_forms(self, forms: list[str]) -> np.ndarray:
        slots = np.fromiter(map(self.slots.get, forms, repeat(-1)), np.int64, len(forms))
        missing = np.flatnonzero(slots < 0).tolist()
        if missing:
            new_forms = list(dict.fromkeys(forms[index] for index in missing))
            for start in range(0, len(new_forms), _FORMS_PER_CALL):
                some = new_forms[start : start + _FORMS_PER_CALL]
                features, hashes = self.lexicon.describe(some)
                added = self._append(self.encoder.embed(features))
                self.hashes[added.start : added.stop] = hashes
                self.slots.update(zip(some, added, strict=True))
            slots[missing] = [self.slots[forms[index]] for index in missing]
        return slots

    def _find_pairs(self, pairs: np.ndarray) -> np.ndarray:
        missing = pairs[self.pair_slots[pairs] < 0]
        if len(missing):
            missing = np.unique(missing)
            inputs = self.encoder.embed_pairs(self.lexicon.pair_vectors(missing))
            added = self._append(inputs.flatten(0, 1))
            self.pair_slots[missing] = np.arange(added.start, added.stop, 2)
        return self.pair_slots[pairs]

    def _append(self, inputs: Tensor) -> range:
        start, end = self.n_rows, self.n_rows + len(inputs)
        self.inputs[start:end], self.n_rows = inputs, end
        return range(start, end)
