"""Watching numba, so that compiling shows as progress and stays out of a search's time.

numba.core.event and both kinds of event are documented, under "Event API" in numba's manual.
"""

import threading
import time

from numba.core import event


class CompilationWatch(event.Listener):
    """Times numba's compiler lock, which covers both compiling a kernel and loading it from the cache."""

    def __init__(self) -> None:
        self.compiled = 0
        self._lock = threading.Lock()
        self._depth = {"numba:compiler_lock": 0, "numba:compile": 0}
        self._since = self._seconds = 0.0
        for kind in self._depth:
            event.register(kind, self)

    @property
    def compiling(self) -> bool:
        return self._depth["numba:compile"] > 0

    @property
    def seconds(self) -> float:
        with self._lock:
            return self._seconds + (time.perf_counter() - self._since if self._depth["numba:compiler_lock"] else 0)

    def clock(self) -> float:
        """Seconds, on a clock that stands still while numba works."""
        return time.perf_counter() - self.seconds

    def on_start(self, event: event.Event) -> None:
        with self._lock:
            if event.kind == "numba:compiler_lock" and not self._depth[event.kind]:
                self._since = time.perf_counter()
            self._depth[event.kind] += 1

    def on_end(self, event: event.Event) -> None:
        with self._lock:
            self._depth[event.kind] -= 1
            if self._depth[event.kind]:
                return
            if event.kind == "numba:compile":
                self.compiled += 1
            else:
                self._seconds += time.perf_counter() - self._since
