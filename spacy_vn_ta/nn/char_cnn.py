"""The character CNN of Ma and Hovy (2016)."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from .biluo import covered_words
from .precision import repeatable_linear

# Code points modulo this prime keep Latin, Vietnamese and Tamil letters apart, with no alphabet.
_N_CHARACTERS = 2039
_MAX_CHARACTERS = 32


class CharacterCNN(nn.Module):
    """A convolution over a word's characters, then each filter's maximum."""

    def __init__(self, *, width: int, filters: int, window: int) -> None:
        super().__init__()
        self.window = window
        self.embedding = nn.Embedding(_N_CHARACTERS, width)
        self.convolution = nn.Linear(window * width, filters)
        nn.init.normal_(self.embedding.weight, std=0.5)

    def forward(self, words: Sequence[str]) -> Tensor:
        """(words, filters). Words lie end to end, so a long one pads nothing."""
        clipped = [word[:_MAX_CHARACTERS] or " " for word in words]
        gap = " " * (self.window - 1)
        text = gap + gap.join(clipped) + gap
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32) % _N_CHARACTERS
        lengths = np.fromiter(map(len, clipped), np.int64, len(clipped))
        ends = np.cumsum(lengths + len(gap))
        centres = covered_words(ends - lengths, ends)
        alphabet = np.flatnonzero(np.bincount(codes))
        places = np.empty(_N_CHARACTERS, np.int64)
        places[alphabet] = np.arange(len(alphabet)) * self.window
        steps = np.arange(self.window)
        windows = places[codes][centres[:, None] + (steps - self.window // 2)] + steps

        # Multiplying once for each distinct character and place leaves only sums for the text.
        tensor = partial(torch.as_tensor, device=self.embedding.weight.device)
        filters = self.convolution.weight.unflatten(1, (self.window, -1)).transpose(0, 1)
        shares = repeatable_linear(self.embedding(tensor(alphabet)), filters.flatten(0, 1))
        shares = shares.float().view(len(alphabet) * self.window, -1)
        responses = nn.functional.embedding_bag(tensor(windows), shares, mode="sum")
        everything, starts = np.arange(len(responses)), np.cumsum(lengths) - lengths
        peaks = nn.functional.embedding_bag(
            tensor(everything), responses, tensor(starts), mode="max"
        )
        return peaks + self.convolution.bias
