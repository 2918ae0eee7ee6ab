"""The one place that chooses code by CPU."""

from typing import Any

from motiftui.kernels.numba_internals import cpu_features


def choose_kernel(*, avx2: Any, portable: Any) -> Any:
    """Of two kernels that give the same result, the faster one that can be compiled.

    What counts is numba's target, not the host: under NUMBA_ENABLE_AVX=0, LLVM aborts on an AVX2 instruction.
    """
    return avx2 if "avx2" in cpu_features() else portable
