"""Characters, word embeddings and vectors into a BLSTM: the encoder of Ma and Hovy (2016)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from .blstm import BLSTM
from .char_cnn import CharacterCNN
from .neighbours import NeighbourLoss
from .precision import repeatable_linear

N_SHAPES = 6


@dataclass(frozen=True, kw_only=True)
class EncoderSettings:
    """See `spacy_vn_ta.BLSTM.v1` in docs/components.md."""

    max_words: int
    word_width: int
    char_width: int
    char_filters: int
    char_window: int
    shapes: bool
    pairs: bool
    input_width: int
    hidden_width: int
    spelling_dropout: float
    token_dropout: float
    neighbour_loss: float


class FormFeatures(NamedTuple):
    """What is known of each distinct token. word_ids is 0 for a word without an embedding."""

    forms: Sequence[str]
    word_ids: np.ndarray
    shapes: np.ndarray
    vectors: np.ndarray


class Encoder(nn.Module):
    """A word's features are projected to a narrow input, which is the same in every context.

    So prediction can `embed` each distinct token once, and after that pays only for the BLSTM.
    """

    word_counts: Tensor

    def __init__(self, settings: EncoderSettings, *, n_words: int, vector_width: int) -> None:
        super().__init__()
        self.settings = settings
        self.register_buffer("word_counts", torch.zeros(n_words + 1))
        self.words = nn.Embedding(n_words + 1, settings.word_width)
        nn.init.normal_(self.words.weight, std=0.1)
        self.characters = (
            CharacterCNN(
                width=settings.char_width,
                filters=settings.char_filters,
                window=settings.char_window,
            )
            if settings.char_filters
            else None
        )
        self.shapes = nn.Embedding(N_SHAPES, settings.input_width) if settings.shapes else None
        if self.shapes:
            nn.init.normal_(self.shapes.weight, std=0.3)
        feature_width = settings.word_width + settings.char_filters + vector_width
        self.projection = nn.Linear(feature_width, settings.input_width)
        self.pairs = (
            nn.Linear(2 * vector_width, settings.input_width, bias=False)
            if settings.pairs and vector_width
            else None
        )
        self.blstm = BLSTM(input_width=settings.input_width, hidden_width=settings.hidden_width)
        self.neighbours = (
            NeighbourLoss(hidden_width=settings.hidden_width, vector_width=vector_width)
            if settings.neighbour_loss and vector_width
            else None
        )

    def forward(
        self,
        features: FormFeatures,
        form_ids: np.ndarray,
        pair_vectors: np.ndarray | None,
        offsets: np.ndarray,
        dropout: float,
    ) -> tuple[Tensor, Tensor]:
        """For training, where dropout makes each occurrence of a token differ.

        Gives the states, (words, 2 * hidden width), and the encoder's own loss.
        pair_vectors: (words + 1, vector width); row i is for the pair of words i - 1 and i.
        """
        inputs = self.embed(features, self._tensor(form_ids), dropout)
        if dropout and self.settings.token_dropout:
            # A word that shows nothing must be tagged from its context, as a new name is.
            shown = torch.rand(len(inputs), 1, device=inputs.device) >= self.settings.token_dropout
            inputs = inputs * shown
        if pair_vectors is not None:
            ending, starting = self.embed_pairs(pair_vectors, dropout).unbind(1)
            inputs = inputs + ending[:-1] + starting[1:]
        states, loss = self.blstm(inputs, offsets), inputs.new_zeros(())
        if self.neighbours:
            vectors = self._tensor(features.vectors[form_ids])
            loss = self.settings.neighbour_loss * self.neighbours(states, vectors, offsets)
        return _drop(states, dropout), loss

    def embed(
        self, features: FormFeatures, form_ids: Tensor | slice = slice(None), dropout: float = 0.0
    ) -> Tensor:
        """(forms, input width), or a row for each of `form_ids`."""
        word_ids = self._tensor(features.word_ids)[form_ids]
        if dropout:
            # Rare words stand in for the unknown ones that prediction will meet.
            forget = 1 / (1 + self.word_counts[word_ids]) + 0.05
            word_ids = word_ids * (torch.rand_like(forget) > forget)
        parts = [self.words(word_ids)]
        if self.characters:
            spelling = self.characters(features.forms)
            is_all = isinstance(form_ids, slice)
            parts.append(spelling if is_all else spelling.index_select(0, form_ids))
        vectors = self._tensor(features.vectors)[form_ids]
        if dropout and vectors.shape[1]:
            # Spellings let the model learn names by heart; without them it must read the vectors.
            draws = torch.rand_like(vectors[:, :1])
            parts = [part * (draws >= self.settings.spelling_dropout) for part in parts]
            vectors = vectors * (draws < 1 - self.settings.token_dropout)
        joined = _drop(torch.cat([*parts, vectors], dim=1), dropout)
        inputs = repeatable_linear(joined, self.projection.weight) + self.projection.bias
        if self.shapes:
            inputs = inputs + self.shapes(self._tensor(features.shapes)[form_ids])
        return inputs

    def embed_pairs(self, vectors: np.ndarray, dropout: float = 0.0) -> Tensor:
        """(pairs, 2, input width): what each adds to the word that ends it and that starts it."""
        assert self.pairs
        weight = torch.cat(self.pairs.weight.chunk(2, dim=1))
        inputs = repeatable_linear(_drop(self._tensor(vectors).float(), dropout), weight)
        return inputs.view(len(inputs), 2, -1)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.word_counts.device)


def _drop(values: Tensor, rate: float) -> Tensor:
    """Dropout from random bytes, which costs the CPU a fraction of torch's own."""
    if not rate:
        return values
    threshold = round(rate * 256)
    bits = torch.empty(values.numel() // 8 + 1, dtype=torch.int64, device=values.device)
    noise = bits.random_(-(2**63), None).view(torch.uint8)[: values.numel()].view(values.shape)
    return values * (noise >= threshold).to(values.dtype).mul_(256 / (256 - threshold))
