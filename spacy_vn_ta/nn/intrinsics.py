"""What the kernels that are written as vector instructions share."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending

# numba's own annotation keeps the first parameter, which callers do not pass.
intrinsic: Callable[[Callable], Callable] = extending.intrinsic


def broadcast(builder: Any, value: Any, lanes: int) -> Any:
    """A vector with `value` in each lane."""
    index = ir.IntType(32)
    first = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, index(0))
    return builder.shuffle_vector(first, first, ir.VectorType(index, lanes)(None))
