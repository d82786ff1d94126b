"""A trained BLSTM in 16-bit fixed point, for prediction on the CPU.

A few sentences advance side by side, and one that ends gives its place to the next. So nothing is
sorted or padded, and a sentence's result does not depend on the others.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from .blstm import BLSTM, cut_windows
from .int16_matmul import ROWS, PackedMatrix, make_sums, multiply, pack

# Inputs and states are whole multiples of 1 / _ONE, so an input is clipped at 64.
_ONE, _LARGEST = np.float32(512), np.float32(2**15 - 1)
_HALF = np.float32(0.5)
# tanh's continued fraction as a ratio of polynomials: within 1e-4, and quick in vector registers.
_ABOVE, _BELOW = np.array([[135135, 17325, 378, 1], [135135, 62370, 3150, 28]], np.float32)
_SATURATED = np.float32(4.97)
_FAST_MATH = {"contract", "nnan", "ninf", "nsz"}
_inlined = njit(fastmath=_FAST_MATH, error_model="numpy", forceinline=True)


class _Direction(NamedTuple):
    """gates multiplies the state and then the input. readout multiplies the state."""

    gates: PackedMatrix
    bias: np.ndarray
    readout: PackedMatrix


class Int16BLSTM:
    """readout: (n, 2 * hidden width), by whose transpose the BLSTM's output is multiplied."""

    def __init__(self, blstm: BLSTM, readout: np.ndarray) -> None:
        self.readout = readout.copy()
        self.directions = []
        for lstm, half in zip(blstm.directions, np.split(readout.T, 2), strict=True):
            weights = {name: value.numpy() for name, value in lstm.state_dict().items()}
            state, inputs = weights["weight_hh_l0"].T, weights["weight_ih_l0"].T
            limits = np.repeat([float(_ONE), float(_LARGEST)], [len(state), len(inputs)])
            gates = pack(np.vstack([state, inputs]), limits, 1 / float(_ONE))
            bias = weights["bias_ih_l0"] + weights["bias_hh_l0"]
            packed = pack(half, limits[: len(state)], 1 / float(_ONE))
            self.directions.append(_Direction(gates, bias, packed))

    def __call__(self, table: np.ndarray, rows: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """(words, n). A word's input is `table[rows[word]].sum(axis=0)`."""
        outputs = np.zeros((len(rows), len(self.readout)), np.float32)
        windows = cut_windows(offsets)
        for (gates, bias, readout), step in zip(self.directions, (1, -1), strict=True):
            _read(table, rows, windows, step, *gates, bias, *readout, outputs)
        return outputs


@njit(cache=True, nogil=True, fastmath=_FAST_MATH, error_model="numpy")
def _read(
    table: np.ndarray,
    rows: np.ndarray,
    windows: np.ndarray,
    step: int,
    gates: np.ndarray,
    gate_unit: np.float32,
    bias: np.ndarray,
    readout: np.ndarray,
    readout_unit: np.float32,
    outputs: np.ndarray,
) -> None:
    """Add one direction's share to `outputs`. Each of ROWS places holds a window in progress."""
    width, input_width = len(bias) // 4, table.shape[1]
    joined, cells = np.zeros((ROWS, 2 * gates.shape[1]), np.int16), np.zeros((ROWS, width), "f4")
    gate_sums, readout_sums = make_sums(gates), make_sums(readout)
    values, summed = np.empty(len(bias), np.float32), np.empty(input_width, np.float32)
    held, words = np.empty(ROWS, np.int64), np.empty(ROWS, np.int64)
    taken = n_places = 0
    while n_places or taken < len(windows):
        while n_places < ROWS and taken < len(windows):
            held[n_places] = taken
            words[n_places] = windows[taken, 0] if step > 0 else windows[taken, 1] - 1
            for unit in range(width):
                joined[n_places, unit] = cells[n_places, unit] = 0
            taken, n_places = taken + 1, n_places + 1

        for place in range(n_places):
            _sum_rows(summed, table, rows[words[place]])
            _round(joined[place, width:], summed)
        multiply(gate_sums, joined, n_places, gates)
        for place in range(n_places):
            for gate in range(len(bias)):
                values[gate] = np.float32(gate_sums[place, gate]) * gate_unit + bias[gate]
            _advance(cells[place], values)
            _round(joined[place], values[:width])
        multiply(readout_sums, joined, n_places, readout)

        for place in range(n_places - 1, -1, -1):
            word, window = words[place], held[place]
            if windows[window, 2] <= word < windows[window, 3]:
                for column in range(outputs.shape[1]):
                    outputs[word, column] += np.float32(readout_sums[place, column]) * readout_unit
            words[place] += step
            if not windows[window, 0] <= words[place] < windows[window, 1]:
                n_places -= 1
                held[place], words[place] = held[n_places], words[n_places]
                for unit in range(width):
                    joined[place, unit] = joined[n_places, unit]
                    cells[place, unit] = cells[n_places, unit]


@_inlined
def _advance(cell: np.ndarray, gates: np.ndarray) -> None:
    """gates: before their activations, in torch's order. The new state replaces the first gate."""
    width = len(cell)
    forget, candidate, show = gates[width:], gates[2 * width :], gates[3 * width :]
    for unit in range(width):
        kept = _sigmoid(forget[unit]) * cell[unit]
        cell[unit] = kept + _sigmoid(gates[unit]) * _tanh(candidate[unit])
    for unit in range(width):
        gates[unit] = _sigmoid(show[unit]) * _tanh(cell[unit])


@_inlined
def _sum_rows(total: np.ndarray, table: np.ndarray, rows: np.ndarray) -> None:
    for column in range(len(total)):
        total[column] = table[rows[0], column]
    for row in rows[1:]:
        for column in range(len(total)):
            total[column] += table[row, column]


@_inlined
def _round(target: np.ndarray, values: np.ndarray) -> None:
    for index in range(len(values)):
        target[index] = np.int16(np.rint(min(max(values[index] * _ONE, -_LARGEST), _LARGEST)))


@_inlined
def _tanh(x: np.float32) -> np.float32:
    x = min(max(x, -_SATURATED), _SATURATED)
    square = x * x
    above = _ABOVE[0] + square * (_ABOVE[1] + square * (_ABOVE[2] + square))
    below = _BELOW[0] + square * (_BELOW[1] + square * (_BELOW[2] + square * _BELOW[3]))
    return x * above / below


@_inlined
def _sigmoid(x: np.float32) -> np.float32:
    return _HALF + _HALF * _tanh(_HALF * x)
