"""The character CNN of Ma and Hovy (2016)."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from .biluo import covered_words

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
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        lengths = np.fromiter(map(len, clipped), np.int64, len(clipped))
        ends = np.cumsum(lengths + len(gap))
        centres = covered_words(ends - lengths, ends)
        windows = centres[:, None] + (np.arange(self.window) - self.window // 2)

        device = self.embedding.weight.device
        characters = torch.as_tensor((codes % _N_CHARACTERS).astype(np.int64)[windows]).to(device)
        responses = self.convolution(self.embedding(characters).flatten(1))
        return nn.functional.embedding_bag(
            torch.arange(len(responses), device=device),
            responses,
            torch.as_tensor(np.cumsum(lengths) - lengths, device=device),
            mode="max",
        )
