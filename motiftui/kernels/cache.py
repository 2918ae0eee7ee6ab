"""Compiled kernels in the user's cache folder, keyed by a hash of their sources, so that none is ever stale."""

import hashlib
import inspect
import os
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from motiftui.runtime.cache import cache_folder, mark_used

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_CONSTANTS = (int, float, str, bytes, np.generic)


class CachedKernel:
    """The compiled forms of one function: a file for each build, which starts with its checksum."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._module = sys.modules[function.__module__]
        _source_hash(self._module)  # now, for the file may be replaced while this process runs

    def write(self, build: str, data: bytes) -> None:
        path = self.path(build)
        partial = path.with_suffix(f".{uuid.uuid4().hex}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(hashlib.sha256(data).digest() + data)
            os.replace(partial, path)
        except OSError:  # home folders fill up, and a search can do without the cache
            with suppress(OSError):
                partial.unlink()

    def path(self, build: str) -> Path:
        function = self._function
        enclosed = [_constant_hash(cell.cell_contents) for cell in function.__closure__ or ()]
        key = repr((build, function.__module__, function.__code__.co_firstlineno, enclosed, _inputs(self._module)))
        return cache_folder("kernels", f"{function.__name__}-{hashlib.sha256(key.encode()).hexdigest()[:32]}.kernel")


def read_entry(path: Path) -> bytes:
    """Raises OSError where it is absent or damaged."""
    mark_used(path)
    stored = path.read_bytes()
    checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    if hashlib.sha256(data).digest() != checksum:
        raise OSError(f"{path} is damaged")
    return data


def _inputs(module: ModuleType) -> list[tuple[str, str]]:
    """A hash of each source and constant in the package that the module's kernels can reach through global names."""
    package = module.__name__.partition(".")[0]
    hashes, unread = {module.__name__: _source_hash(module)}, [module]
    while unread:
        reader = unread.pop()
        for name, value in list(vars(reader).items()):
            if name.startswith("__"):
                continue
            if (constant := _constant_hash(value)) is not None:  # numba freezes these into the code
                hashes[f"{reader.__name__}:{name}"] = constant
                continue
            home = value.__name__ if inspect.ismodule(value) else str(getattr(value, "__module__", ""))
            if home.partition(".")[0] == package and home not in hashes:
                hashes[home] = _source_hash(sys.modules[home])
                unread.append(sys.modules[home])
    return sorted(hashes.items())


def _constant_hash(value: Any) -> str | None:
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, tuple):
        return repr([_constant_hash(each) for each in value])
    return repr(value) if isinstance(value, _CONSTANTS) else None


@cache
def _source_hash(module: ModuleType) -> str:
    return hashlib.sha256(Path(inspect.getfile(module)).read_bytes()).hexdigest()
