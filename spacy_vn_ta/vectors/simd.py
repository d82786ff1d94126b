"""Operations on rows of float32 matrices, as explicit vector instructions for numba kernels.

numba's own loops spend most of their time on set-up and remainders at the length of a word
vector. These need none, because `padded_rows` makes every row whole cache lines. They check no
bounds. numba's cache does not notice edits here: delete `__pycache__` after one.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from ..nn.aligned import aligned_zeros
from ..nn.intrinsics import broadcast, intrinsic

LANES = 16
_FLOAT = ir.FloatType()
_INT = ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, LANES)
_FAST = ("fast",)


def padded_rows(n_rows: int, width: int) -> np.ndarray:
    """A matrix of zeros, at least this wide, each of whose rows starts a cache line."""
    padded = -(-width // LANES) * LANES
    return aligned_zeros(n_rows * padded, np.float32).reshape(n_rows, padded)


@intrinsic
def dot(_: Any, a: Any, i: Any, b: Any, j: Any) -> Any:
    """`a[i] @ b[j]`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, length = _row(context, builder, signature, args, 0)
        right, _ = _row(context, builder, signature, args, 2)
        total = cgutils.alloca_once_value(builder, ir.Constant(_VECTOR, None))
        with cgutils.for_range(builder, length) as loop:
            factors = [builder.load(builder.gep(row, [loop.index])) for row in (left, right)]
            product = builder.fmul(*factors, flags=_FAST)
            builder.store(builder.fadd(builder.load(total), product, flags=_FAST), total)
        kind = ir.FunctionType(_FLOAT, [_FLOAT, _VECTOR])
        name = f"llvm.vector.reduce.fadd.v{LANES}f32"
        add_lanes = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(add_lanes, [_FLOAT(0), builder.load(total)], fastmath=_FAST)

    return types.float32(a, types.intp, b, types.intp), generate


@intrinsic
def add_scaled(_: Any, a: Any, i: Any, b: Any, j: Any, scale: Any) -> Any:
    """`a[i] += b[j] * scale`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        target, length = _row(context, builder, signature, args, 0)
        source, _ = _row(context, builder, signature, args, 2)
        scales = broadcast(builder, args[4], LANES)
        with cgutils.for_range(builder, length) as loop:
            step = builder.fmul(
                builder.load(builder.gep(source, [loop.index])), scales, flags=_FAST
            )
            cell = builder.gep(target, [loop.index])
            builder.store(builder.fadd(builder.load(cell), step, flags=_FAST), cell)
        return context.get_dummy_value()

    return types.void(a, types.intp, b, types.intp, types.float32), generate


@intrinsic
def prefetch(_: Any, a: Any, i: Any) -> Any:
    """Start loading `a[i]` into the cache."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        row, length = _row(context, builder, signature, args, 0)
        kind = ir.FunctionType(ir.VoidType(), [row.type, _INT, _INT, _INT])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        to_write, keep_close, is_data = _INT(1), _INT(3), _INT(1)
        with cgutils.for_range(builder, length) as loop:
            builder.call(fetch, [builder.gep(row, [loop.index]), to_write, keep_close, is_data])
        return context.get_dummy_value()

    return types.void(a, types.intp), generate


def _row(context: Any, builder: Any, signature: Any, args: Any, at: int) -> tuple[Any, Any]:
    """A pointer to row `args[at + 1]` of the matrix `args[at]`, and its length in vectors."""
    matrix = context.make_array(signature.args[at])(context, builder, args[at])
    width = builder.extract_value(matrix.shape, 1)
    start = builder.gep(matrix.data, [builder.mul(args[at + 1], width)])
    return builder.bitcast(start, _VECTOR.as_pointer()), builder.udiv(width, width.type(LANES))
