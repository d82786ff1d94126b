"""Products of a few int16 rows and an int16 matrix, as vector instructions for numba kernels.

The code is plain LLVM. On x86 it compiles to VNNI or `pmaddwd`, which do twice the work of
float32 instructions. numba's cache does not notice edits here: delete `__pycache__` after one.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.core.registry import cpu_target

from .aligned import aligned_zeros
from .intrinsics import broadcast, intrinsic

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
# Elsewhere the results are the same, but torch's float32 is the better choice.
HAS_FAST_INT16 = "+avx2" in _FEATURES
# A tile of sums, ROWS by _VECTORS vectors of _LANES, is as large as the registers hold.
ROWS, _VECTORS, _LANES = (6, 4, 16) if "+avx512bw" in _FEATURES else (4, 2, 8)
_TILE_WIDTH = _VECTORS * _LANES
_INT16, _INT32 = ir.IntType(16), ir.IntType(32)


class PackedMatrix(NamedTuple):
    """tiles: (tiles, pairs of rows, a tile's columns, 2). unit: what a sum of 1 stands for."""

    tiles: np.ndarray
    unit: np.float32


def pack(matrix: np.ndarray, limits: np.ndarray, input_unit: float) -> PackedMatrix:
    """The finest rounding of `matrix` at which no sum can overflow.

    limits: the largest magnitude of the integer that multiplies each row.
    input_unit: what 1 stands for among those integers.
    """
    sizes = np.abs(matrix, dtype=np.float64)
    # Rounding may add a half to each weight.
    room = 2**31 - 1 - limits.sum() / 2
    unit = max(sizes.max() / (2**15 - 1), (limits @ sizes).max() / room, 1e-30)
    padding = [(0, -len(matrix) % 2), (0, -matrix.shape[1] % _TILE_WIDTH)]
    rounded = np.pad(np.rint(matrix.astype(np.float64) / unit), padding)
    ordered = rounded.reshape(len(rounded) // 2, 2, -1, _TILE_WIDTH).transpose(2, 0, 3, 1)
    tiles = aligned_zeros(ordered.size, np.int16).reshape(ordered.shape)
    tiles[:] = ordered
    return PackedMatrix(tiles, np.float32(unit * input_unit))


@njit(inline="always")
def make_sums(tiles: np.ndarray) -> np.ndarray:
    return aligned_zeros(ROWS * len(tiles) * _TILE_WIDTH, np.int32).reshape(ROWS, -1)


@njit(inline="always")
def multiply(sums: np.ndarray, rows: np.ndarray, n_rows: int, tiles: np.ndarray) -> None:
    """Set `sums[:n_rows]` to `rows[:n_rows] @ matrix`. rows: (ROWS, at least the packed height)."""
    for tile in range(len(tiles)):
        if n_rows > 2:
            _multiply_all_rows(sums, rows, 0, tiles, tile)
        else:
            for row in range(n_rows):
                _multiply_one_row(sums, rows, row, tiles, tile)


def _tile_product(n_rows: int) -> Callable:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def pointer(at: int, indices: list[Any], kind: Any) -> Any:
            array_type = signature.args[at]
            array = context.make_array(array_type)(context, builder, args[at])
            cell = cgutils.get_item_pointer(context, builder, array_type, array, indices)
            return builder.bitcast(cell, kind.as_pointer())

        index, tile = args[2].type, args[4]
        rows = [builder.add(args[2], index(row)) for row in range(n_rows)]
        columns = [index(vector * _LANES) for vector in range(_VECTORS)]
        sums, pairs = ir.VectorType(_INT32, _LANES), ir.VectorType(_INT16, 2 * _LANES)
        totals = [[cgutils.alloca_once_value(builder, sums(None)) for _ in columns] for _ in rows]
        shape = context.make_array(signature.args[3])(context, builder, args[3]).shape

        with cgutils.for_range(builder, builder.extract_value(shape, 1)) as loop:
            weights = [
                builder.load(pointer(3, [tile, loop.index, column, index(0)], pairs), align=2)
                for column in columns
            ]
            for row, row_totals in zip(rows, totals, strict=True):
                cell = pointer(1, [row, builder.mul(loop.index, index(2))], _INT32)
                both = builder.load(cell, align=2)
                pair = builder.bitcast(broadcast(builder, both, _LANES), pairs)
                for weight, total in zip(weights, row_totals, strict=True):
                    step = _multiply_pairs(builder, pair, weight)
                    builder.store(builder.add(builder.load(total), step), total)

        start = builder.mul(tile, index(_TILE_WIDTH))
        for row, row_totals in zip(rows, totals, strict=True):
            for column, total in zip(columns, row_totals, strict=True):
                target = pointer(0, [row, builder.add(start, column)], sums)
                builder.store(builder.load(total), target, align=4)
        return context.get_dummy_value()

    def type_call(_: Any, sums: Any, rows: Any, first_row: Any, tiles: Any, tile: Any) -> Any:
        return types.void(sums, rows, types.intp, tiles, types.intp), generate

    return intrinsic(type_call)


def _multiply_pairs(builder: Any, left: Any, right: Any) -> Any:
    """Each lane gets the sum of two neighbouring products."""
    wide, lanes = ir.VectorType(_INT32, 2 * _LANES), ir.VectorType(_INT32, _LANES)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    halves = (lanes(list(range(first, 2 * _LANES, 2))) for first in (0, 1))
    return builder.add(*(builder.shuffle_vector(products, products, half) for half in halves))


_multiply_all_rows, _multiply_one_row = _tile_product(ROWS), _tile_product(1)
