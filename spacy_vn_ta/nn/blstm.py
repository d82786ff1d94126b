"""A bidirectional LSTM over sentences that lie end to end."""

from typing import NamedTuple

import numpy as np
import torch
from numba import njit
from torch import Tensor, nn

# A longer sentence is read in windows of this many words, with a margin on each side.
_WINDOW, _MARGIN = 256, 48
# One call's padded words: enough to fill the matrix units, few enough to stay in the cache.
_CPU_CALL_SIZE, _GPU_CALL_SIZE = 1024, 131072


class _Plan(NamedTuple):
    """shapes: (calls, 2), the steps and sequences of each padded call.
    reads: (2, slots), the word that each direction reads in each slot of those calls.
    writes: (2, words), the slot that holds each word's output in each direction.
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
        shapes, *slots = _plan_calls(offsets, call_size)
        reads, writes = (torch.as_tensor(plan, device=inputs.device) for plan in slots)
        directions = []
        for lstm, read, write in zip(self.directions, reads, writes, strict=True):
            outputs, start = [], 0
            for steps, sequences in shapes.tolist():
                words = read[start : (start := start + steps * sequences)]
                states = lstm(inputs.index_select(0, words).view(steps, sequences, -1))[0]
                outputs.append(states.view(len(words), -1))
            directions.append(torch.cat(outputs).index_select(0, write))
        return torch.cat(directions, dim=1)


@njit(cache=True)
def cut_windows(offsets: np.ndarray) -> np.ndarray:
    """(windows, 4): the start and end of what each reads, and then of the output that it keeps."""
    windows, count = np.empty((len(offsets) + offsets[-1] // _WINDOW, 4), np.int64), 0
    for sentence in range(len(offsets) - 1):
        start, end = offsets[sentence], offsets[sentence + 1]
        for keep in range(start, end, _WINDOW):
            windows[count, 0] = max(keep - _MARGIN, start)
            windows[count, 1] = min(keep + _WINDOW + _MARGIN, end)
            windows[count, 2], windows[count, 3] = keep, min(keep + _WINDOW, end)
            count += 1
    return windows[:count]


@njit(cache=True)
def _plan_calls(offsets: np.ndarray, call_size: int) -> _Plan:
    windows = cut_windows(offsets)
    lengths = windows[:, 1] - windows[:, 0]
    longest_first = np.argsort(-lengths, kind="mergesort")

    shapes, taken, n_slots = np.empty((len(windows), 2), np.int64), 0, 0
    n_calls = 0
    while taken < len(windows):
        # Each new shape costs a millisecond of compilation, so sizes are rounded up.
        steps = _round_up(lengths[longest_first[taken]])
        sequences = min(max(call_size // steps, 1), _round_up(len(windows) - taken))
        shapes[n_calls, 0], shapes[n_calls, 1] = steps, sequences
        n_calls, taken, n_slots = n_calls + 1, taken + sequences, n_slots + steps * sequences

    reads, writes = np.zeros((2, n_slots), np.int64), np.empty((2, offsets[-1]), np.int64)
    taken, base = 0, 0
    for call in range(n_calls):
        steps, sequences = shapes[call, 0], shapes[call, 1]
        for sequence in range(min(sequences, len(windows) - taken)):
            start, end, keep_start, keep_end = windows[longest_first[taken + sequence]]
            for word in range(start, end):
                ahead = base + (word - start) * sequences + sequence
                back = base + (end - 1 - word) * sequences + sequence
                reads[0, ahead] = reads[1, back] = word
                if keep_start <= word < keep_end:
                    writes[0, word], writes[1, word] = ahead, back
        taken, base = taken + sequences, base + steps * sequences
    return _Plan(shapes[:n_calls], reads, writes)


@njit(cache=True)
def _round_up(size: int) -> int:
    """To one of eight sizes in each doubling."""
    unit = 1
    while unit * 16 < size:
        unit *= 2
    return -(-size // unit) * unit
