"""The decorator for every numba kernel."""

from collections.abc import Callable
from typing import Any

import numba

from motiftui.kernels.numba_internals import keep_compiled

# Reordering sums lets loops vectorise; the flags that assume no NaN or infinity are left off.
FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """`@kernel` or `@kernel(fastmath=FAST_MATH)`: `numba.njit`, cached, without the GIL or division checks."""
    if function is None:
        return lambda function: kernel(function, **options)
    compiled = numba.njit(**{"nogil": True, "error_model": "numpy", **options})(function)
    keep_compiled(compiled)
    return compiled
