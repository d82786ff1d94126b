"""A bidirectional LSTM over sentences that lie end to end."""

from typing import NamedTuple

import numpy as np
import torch
from numba import njit
from torch import Tensor, nn

# A longer sentence is read in windows of this many words, with a margin on each side.
_WINDOW, _MARGIN = 256, 48
# One call's padded words: enough to fill the matrix units, few enough to stay in the cache.
_CPU_CALL_SIZE, _GPU_CALL_SIZE = 2048, 131072


class _Plan(NamedTuple):
    """shapes: (calls, 2), the steps and sequences of each padded call.
    reads: (2, slots), the word that each direction reads in each slot of those calls.
    writes: (words, 2), the slot of each word's output, the backward slots after the forward ones.
    """

    shapes: np.ndarray
    reads: np.ndarray
    writes: np.ndarray


class BLSTM(nn.Module):
    """Two one-way LSTMs on padded batches, which is several times as fast as packed sequences.

    The backward one reads each sentence reversed, so padding always comes last and changes nothing.
    """

    def __init__(self, *, input_width: int, hidden_width: int) -> None:
        super().__init__()
        self.directions = nn.ModuleList(nn.LSTM(input_width, hidden_width) for _ in range(2))

    def forward(self, inputs: Tensor, offsets: np.ndarray) -> Tensor:
        """(words, input width) to (words, 2 * hidden width). `offsets` bounds the sentences."""
        call_size = _GPU_CALL_SIZE if inputs.is_cuda else _CPU_CALL_SIZE
        shapes, reads, writes = _plan_calls(offsets, call_size)
        outputs = []
        for lstm, words in zip(self.directions, torch.as_tensor(reads), strict=True):
            calls = words.to(inputs.device).split(shapes.prod(axis=1).tolist())
            for call, shape in zip(calls, shapes.tolist(), strict=True):
                padded = inputs.index_select(0, call).view(*shape, -1)
                outputs.append(lstm(padded)[0].flatten(0, 1))
        slots = torch.as_tensor(writes.ravel(), device=inputs.device)
        return torch.cat(outputs).index_select(0, slots).view(len(inputs), -1)


@njit(cache=True)
def _plan_calls(offsets: np.ndarray, call_size: int) -> _Plan:
    # Each window reads from its first to its second number, and keeps from the third to the fourth.
    windows = [
        (
            max(keep - _MARGIN, offsets[sentence]),
            min(keep + _WINDOW + _MARGIN, offsets[sentence + 1]),
            keep,
            min(keep + _WINDOW, offsets[sentence + 1]),
        )
        for sentence in range(len(offsets) - 1)
        for keep in range(offsets[sentence], offsets[sentence + 1], _WINDOW)
    ]
    lengths = np.array([window[1] - window[0] for window in windows])
    longest_first = np.argsort(-lengths, kind="mergesort")

    shapes, taken, n_slots = np.empty((len(windows), 2), np.int64), 0, 0
    n_calls = 0
    while taken < len(windows):
        steps = lengths[longest_first[taken]]
        sequences = min(max(call_size // steps, 1), len(windows) - taken)
        shapes[n_calls, 0], shapes[n_calls, 1] = steps, sequences
        n_calls, taken, n_slots = n_calls + 1, taken + sequences, n_slots + steps * sequences

    reads, writes = np.zeros((2, n_slots), np.int64), np.empty((offsets[-1], 2), np.int64)
    taken, base = 0, 0
    for call in range(n_calls):
        steps, sequences = shapes[call, 0], shapes[call, 1]
        for sequence in range(sequences):
            start, end, keep_start, keep_end = windows[longest_first[taken + sequence]]
            for word in range(start, end):
                ahead = base + (word - start) * sequences + sequence
                back = base + (end - 1 - word) * sequences + sequence
                reads[0, ahead] = reads[1, back] = word
                if keep_start <= word < keep_end:
                    writes[word, 0], writes[word, 1] = ahead, n_slots + back
        taken, base = taken + sequences, base + steps * sequences
    return _Plan(shapes[:n_calls], reads, writes)
