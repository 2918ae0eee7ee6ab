"""Compiling an algorithm's kernels ahead of its first run, by searching a tiny set."""

import fcntl
import hashlib
import os
import platform
import sys
from contextlib import suppress
from pathlib import Path

from motiftui import __version__
from motiftui.model.errors import InputError
from motiftui.runtime.cache import cache_folder
from motiftui.workers.processes import spawn


def compile_in_background(*algorithms: str) -> None:
    """Does nothing for those that have been compiled. A wrong guess costs only the wait at the first run."""
    if cold := [name for name in algorithms if not _marker(name).exists()]:
        spawn("motiftui.workers.precompile", *cold, hurried=True)


def _marker(algorithm: str) -> Path:
    install = repr((__version__, __file__, Path(__file__).stat().st_mtime, sys.version, platform.node()))
    return cache_folder("warm", f"{algorithm}-{hashlib.sha256(install.encode()).hexdigest()[:16]}")


def _warm(algorithm: str) -> None:
    from motiftui.algorithms.registry import spec_of
    from motiftui.algorithms.search import search
    from motiftui.datasets.plant import plant
    from motiftui.runtime.context import Context
    from motiftui.workers.annotate import annotate_motifs

    sequences = plant(width=10, mismatches=1, sequences=12, length=60).records.encoded()
    with suppress(InputError):  # some need more than sequences
        annotate_motifs(search(algorithm, sequences).motifs, sequences, Context(), spec_of(algorithm)())


def main() -> None:
    os.nice(19)
    lock = cache_folder("warm", "lock")
    lock.parent.mkdir(parents=True, exist_ok=True)
    with lock.open("a") as handle:
        fcntl.flock(handle, fcntl.LOCK_EX)  # one core is enough, on what may be a login node
        for algorithm in sys.argv[1:]:
            if not _marker(algorithm).exists():
                _warm(algorithm)
                _marker(algorithm).touch()


if __name__ == "__main__":
    main()
