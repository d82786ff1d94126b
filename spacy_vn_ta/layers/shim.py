"""Thinc's handle on the BLSTM encoder: its weights and lexicon, their averages, and their bytes."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import safetensors.numpy
import torch
from thinc.api import Optimizer, PyTorchShim, xp2torch
from thinc.util import get_torch_default_device

from ..nn.encoder import Encoder, EncoderSettings
from ..nn.int16_matmul import HAS_FAST_INT16
from ..nn.precision import has_fast_bfloat16
from ..vectors.table import VectorTable, hash_keys
from .lexicon import Lexicon, standardise
from .predictor import Predictor


class EncoderShim(PyTorchShim):
    """The encoder's size depends on the data, so it is made by `build` or `from_bytes`."""

    def __init__(self, settings: EncoderSettings, reduced_precision: bool) -> None:
        super().__init__(None)
        self.settings, self.reduced_precision = settings, reduced_precision
        self.lexicon = Lexicon(np.zeros(0, np.uint64), None)
        self._predictor: Predictor | None = None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_predictor": None}

    @property
    def encoder(self) -> Encoder:
        if self._model is None:
            raise ValueError("The model has no weights: train it, or call `nlp.initialize`.")
        return self._model

    @property
    def uses_bfloat16(self) -> bool:
        return self.reduced_precision and has_fast_bfloat16(self.encoder.word_counts.device)

    @property
    def predictor(self) -> Predictor:
        if self._predictor is None:
            is_cpu = self.encoder.word_counts.is_cpu
            fixed_point = self.reduced_precision and HAS_FAST_INT16 and is_cpu
            self._predictor = Predictor(self.encoder, self.lexicon, fixed_point)
        return self._predictor

    def build(self, key_counts: Counter[str], vectors: VectorTable | None) -> None:
        """New weights, with an embedding for each of the commonest keys."""
        counts = dict(key_counts.most_common(self.settings.max_words))
        words, first = np.unique(hash_keys(list(counts)), return_index=True)
        self._make_encoder(Lexicon(words, vectors and standardise(vectors)))
        self.encoder.word_counts[1:] = torch.as_tensor(np.array(list(counts.values()))[first])

    def _make_encoder(self, lexicon: Lexicon) -> None:
        self.lexicon, self._predictor = lexicon, None
        sizes = {"n_words": len(lexicon.words), "vector_width": lexicon.vector_width}
        self._model = Encoder(self.settings, **sizes).to(get_torch_default_device())

    def finish_update(self, optimizer: Optimizer) -> None:
        super().finish_update(optimizer)
        self._predictor = None

    def to_device(self, device_type: str, device_id: int) -> None:
        super().to_device(device_type, device_id)
        self._predictor = None

    @contextmanager
    def use_params(self, params: dict) -> Iterator[None]:
        """Thinc's own version looks for keys that its optimizer never writes."""
        weights = dict(self.encoder.named_parameters())
        trained = {name: weight.data for name, weight in weights.items()}
        for name, weight in weights.items():
            if (self.id, name) in params:
                weight.data = xp2torch(params[self.id, name], device=weight.device)
        self._predictor = None
        try:
            yield
        finally:
            for name, weight in weights.items():
                weight.data = trained[name]
            self._predictor = None

    def to_bytes(self) -> bytes:
        if self._model is None:
            return b""
        state = self.encoder.state_dict()
        arrays = {f"encoder/{name}": weight.cpu().numpy() for name, weight in state.items()}
        if self.lexicon.vectors:
            arrays |= {f"vectors/{name}": a for name, a in vars(self.lexicon.vectors).items()}
        return safetensors.numpy.save(arrays | {"words": self.lexicon.words})

    def from_bytes(self, bytes_data: bytes) -> "EncoderShim":
        if not bytes_data:
            return self
        arrays = safetensors.numpy.load(bytes_data)

        def group(prefix: str) -> dict[str, np.ndarray]:
            return {k.removeprefix(prefix): a for k, a in arrays.items() if k.startswith(prefix)}

        vectors = group("vectors/")
        self._make_encoder(Lexicon(arrays["words"], VectorTable(**vectors) if vectors else None))
        self.encoder.load_state_dict({k: torch.tensor(a) for k, a in group("encoder/").items()})
        return self
