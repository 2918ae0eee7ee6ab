"""Arrays for vector code."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_LINE = 64  # bytes in a cache line


def allocate_aligned(count: int, kind: Any) -> NDArray[Any]:
    """An empty array in which no register straddles two cache lines."""
    size = count * np.dtype(kind).itemsize
    raw = np.empty(size + _LINE, np.uint8)
    start = -raw.ctypes.data % _LINE
    return raw[start : start + size].view(kind)
