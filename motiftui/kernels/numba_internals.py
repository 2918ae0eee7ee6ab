"""All that we need of numba's private parts. pyproject.toml bounds its version, and the tests fail if they move.

numba's own cache misses an edit to a callee in another file, needs a writable install, and crashes on a damaged entry.
So each kernel's dispatcher is given ours in its place.
"""

import pickle
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.serialize import dumps

from motiftui.kernels.cache import CachedKernel, read_entry
from motiftui.runtime.warmth import kept_warm, note_call


def keep_compiled(dispatcher: Any) -> None:
    dispatcher._cache = _DispatcherCache(CachedKernel(dispatcher.py_func), dispatcher.targetoptions)


@cache
def cpu_features() -> frozenset[str]:
    """What the CPU that numba compiles for can do, in LLVM's names, such as "avx2"."""
    _triple, _name, features = _target()
    return frozenset(feature[1:] for feature in features.split(",") if feature.startswith("+"))


def _target() -> tuple[str, str, str]:
    """The target's triple, CPU name and features, after settings such as NUMBA_ENABLE_AVX."""
    return cpu_target.target_context.codegen().magic_tuple()


def load_runtime() -> None:
    """The slow part of loading the first kernel."""
    cpu_target.target_context.refresh()


@kept_warm
def _load_entry(path: str) -> Any:
    """An entry is named for all that went into it, so what was loaded from it is never stale."""
    data = read_entry(Path(path))
    load_runtime()
    return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(data))


class _DispatcherCache(NullCache):
    def __init__(self, cached: CachedKernel, options: dict[str, Any]) -> None:
        self._cached = cached
        self._options = {name: sorted(value) if isinstance(value, set) else value for name, value in options.items()}

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return _load_entry(self._entry(signature))
        except OSError:
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # such code holds addresses of this process
            self._cached.write(self._build(signature), dumps(result._reduce()))
            note_call(_load_entry, self._entry(signature))

    def _entry(self, signature: Any) -> str:
        return str(self._cached.path(self._build(signature)).absolute())

    def _build(self, signature: Any) -> str:
        """All but the sources that compiled code depends on."""
        return repr((sys.version, numba.__version__, numba.config.BOUNDSCHECK, _target(), self._options, signature))
