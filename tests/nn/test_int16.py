"""The fixed-point kernels against numpy and torch."""

import itertools
import os
import subprocess
import sys

import numpy as np
import pytest
import torch

from spacy_vn_ta.nn.blstm import BLSTM
from spacy_vn_ta.nn.int16_blstm import Int16BLSTM
from spacy_vn_ta.nn.int16_matmul import HAS_FAST_INT16, ROWS, make_sums, multiply, pack

LENGTHS = [[], [0, 1, 0], [3, 1, 2], [700, 5], list(range(1, 40))]


@pytest.mark.parametrize("shape", [(1, 1), (7, 65), (256, 512), (4000, 3)], ids=str)
@pytest.mark.parametrize("size", [1e-6, 1, 1e4])
def test_products_are_close_even_for_the_inputs_that_could_overflow(shape, size):
    rng = np.random.default_rng(shape)
    matrix, limits = rng.normal(0, size, shape), np.full(shape[0], 2**15 - 1.0)
    tiles, unit = pack(matrix, limits, 0.5)
    rows = rng.integers(-32767, 32768, (ROWS, shape[0] + 1)).astype(np.int16)
    rows[0, :-1] = limits * np.sign(matrix[:, abs(matrix).sum(axis=0).argmax()])
    expected = 0.5 * rows[:, :-1] @ matrix
    for n_rows in range(1, ROWS + 1):
        multiply(sums := make_sums(tiles), rows, n_rows, tiles)
        error = abs(sums[:n_rows, : shape[1]] * unit - expected[:n_rows]).max()
        assert error < 2e-3 * abs(expected).max()


def make_case(input_width, hidden_width, lengths):
    torch.manual_seed(0)
    rng, offsets = np.random.default_rng(0), np.cumsum([0, *lengths])
    blstm = BLSTM(input_width=input_width, hidden_width=hidden_width).requires_grad_(False)
    readout = rng.normal(0, 0.3, (70, 2 * hidden_width)).astype(np.float32)
    table = rng.normal(0, 2, (50, input_width)).astype(np.float32)
    return blstm, readout, table, rng.integers(50, size=(offsets[-1], 3)), offsets


@pytest.mark.parametrize("widths", [(1, 1), (5, 3), (4, 17), (128, 128)], ids=str)
@pytest.mark.parametrize("lengths", LENGTHS[1:], ids=lambda lengths: str(sum(lengths)))
def test_equals_torch(widths, lengths):
    blstm, readout, table, rows, offsets = make_case(*widths, lengths)
    expected = blstm(torch.tensor(table[rows].sum(axis=1)), offsets).numpy() @ readout.T
    np.testing.assert_allclose(
        Int16BLSTM(blstm, readout)(table, rows, offsets), expected, atol=0.03
    )


@pytest.mark.parametrize("lengths", LENGTHS, ids=lambda lengths: str(sum(lengths)))
def test_a_sentence_gets_the_same_bits_in_any_company(lengths):
    blstm, readout, table, rows, offsets = make_case(20, 24, lengths)
    read = Int16BLSTM(blstm, readout)
    together = read(table, rows, offsets)
    assert together.shape == (sum(lengths), 70)
    for start, end in itertools.pairwise(offsets):
        alone = read(table, rows[start:end], np.array([0, end - start]))
        np.testing.assert_array_equal(alone, together[start:end])


def test_huge_inputs_saturate_the_gates_and_never_wrap_around():
    blstm, readout, table, rows, offsets = make_case(1, 8, [9])
    table, rows = np.sign(table) * np.float32(1e9), rows[:, :1].copy()
    expected = blstm(torch.tensor(table[rows[:, 0]].clip(-64, 64)), offsets).numpy() @ readout.T
    np.testing.assert_allclose(
        Int16BLSTM(blstm, readout)(table, rows, offsets), expected, atol=0.03
    )


@pytest.mark.skipif(not HAS_FAST_INT16, reason="needs AVX2")
def test_on_a_processor_without_avx512(tmp_path):
    target = {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": "+avx2,+fma"}
    command = [sys.executable, "-m", "pytest", "-n0", __file__, "-k", "equals_torch or products"]
    environment = os.environ | target | {"NUMBA_CACHE_DIR": str(tmp_path)}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
