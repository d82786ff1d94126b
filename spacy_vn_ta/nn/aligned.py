"""Arrays that start a cache line, so that no vector load straddles two."""

import numpy as np
from numba.extending import register_jitable

_CACHE_LINE = 64


@register_jitable
def aligned_zeros(size: int, dtype: type) -> np.ndarray:
    buffer: np.ndarray = np.zeros(size + _CACHE_LINE, dtype)
    start = -np.int64(buffer.ctypes.data) % _CACHE_LINE // buffer.itemsize
    return buffer[start : start + size]
