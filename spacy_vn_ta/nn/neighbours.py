"""A second task for a BLSTM in training: each direction guesses the vector of the word to come.

Labels say little about the words between names, and a small corpus has few of them. This gives
the LSTM something to learn from every word.
"""

import numpy as np
import torch
from torch import Tensor, nn


class NeighbourLoss(nn.Module):
    def __init__(self, *, hidden_width: int, vector_width: int) -> None:
        super().__init__()
        self.following = nn.Linear(hidden_width, vector_width)
        self.preceding = nn.Linear(hidden_width, vector_width)

    def forward(self, states: Tensor, vectors: Tensor, offsets: np.ndarray) -> Tensor:
        """The mean squared error of each guess within a sentence, summed.

        states: (words, 2 * hidden width). vectors: (words, vector width).
        """
        ahead, back = states.chunk(2, dim=1)
        errors = (self.following(ahead[:-1]) - vectors[1:]).square()
        errors = errors + (self.preceding(back[1:]) - vectors[:-1]).square()
        within = np.isin(np.arange(1, len(states)), offsets, invert=True)
        return (errors.mean(dim=1) * torch.as_tensor(within, device=errors.device)).sum()
