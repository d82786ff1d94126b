"""A short float64 vector times a small matrix, with the sums in registers, for numba kernels.

At the size of a tag set, a numba loop or a BLAS call spends most of its time setting up.
numba's cache does not notice edits here: delete `__pycache__` after one.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils

from .aligned import aligned_zeros
from .intrinsics import broadcast, intrinsic

_BLOCK = 48
_VECTOR = ir.VectorType(ir.DoubleType(), _BLOCK)
_FUSED = ("contract",)


@njit
def pad_columns(matrix: np.ndarray) -> np.ndarray:
    width = -(-matrix.shape[1] // _BLOCK) * _BLOCK
    padded = aligned_zeros(len(matrix) * width, np.float64).reshape(len(matrix), width)
    for row in range(len(matrix)):
        for column in range(matrix.shape[1]):
            padded[row, column] = matrix[row, column]
    return padded


@intrinsic
def multiply(_: Any, product: Any, vector: Any, matrix: Any) -> Any:
    """`product[:] = vector @ matrix`, for a matrix from `pad_columns`. It checks no bounds."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        product, vector, matrix = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args, args, strict=True)
        )
        height, width = cgutils.unpack_tuple(builder, matrix.shape)

        def block(array: Any, start: Any) -> Any:
            return builder.bitcast(builder.gep(array.data, [start]), _VECTOR.as_pointer())

        total = cgutils.alloca_once(builder, _VECTOR)
        with cgutils.for_range_slice(builder, width.type(0), width, width.type(_BLOCK)) as (at, _):
            builder.store(_VECTOR(None), total)
            with cgutils.for_range(builder, height) as row:
                factor = builder.load(builder.gep(vector.data, [row.index]))
                factors = broadcast(builder, factor, _BLOCK)
                cells = block(matrix, builder.add(builder.mul(row.index, width), at))
                step = builder.fmul(factors, builder.load(cells, align=8), flags=_FUSED)
                builder.store(builder.fadd(builder.load(total), step, flags=_FUSED), total)
            builder.store(builder.load(total), block(product, at), align=8)
        return context.get_dummy_value()

    return types.void(product, vector, matrix), generate
