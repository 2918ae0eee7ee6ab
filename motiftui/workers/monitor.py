"""The thread beside a search that writes its progress and heartbeat, and stops it on a cancel."""

import math
import os
import threading
import time
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motiftui.formats.storage.motifs import PackedMotif, to_json_values
from motiftui.kernels.compilation import CompilationWatch
from motiftui.model.motif import Motif
from motiftui.runtime.context import Reporter
from motiftui.workers.directory import HEARTBEAT_SECONDS, Ending, JobDirectory, Outcome, Progress

_PLOTTED_SCORES = 400


class Monitor(Reporter):
    def __init__(self, directory: JobDirectory, compilation: CompilationWatch, tick: float) -> None:
        """`tick` is the seconds between its looks at the disk."""
        self._directory, self._compilation, self._tick = directory, compilation, tick
        self._started = time.time()
        self._compiled_before, self._compile_seconds_before = compilation.compiled, compilation.seconds
        self._search_start: float | None = None
        self._search_seconds: float | None = None
        self._fraction, self._stage = 0.0, "Starting"
        self._scores: list[float] = []
        self._scores_seen, self._score_stride = 0, 1
        self._best: NDArray[np.float64] | None = None
        self._found: list[Motif] = []
        self._finished = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def progress(
        self, fraction: float, stage: str = "", *, score: float | None = None, best: NDArray[np.float64] | None = None
    ) -> None:
        self._fraction, self._stage = min(max(self._fraction, float(fraction)), 1.0), stage or self._stage
        if best is not None:
            self._best = best.copy()
        if score is not None and math.isfinite(score):
            if self._scores_seen % self._score_stride == 0:
                self._scores.append(float(score))
            self._scores_seen += 1
            if len(self._scores) >= _PLOTTED_SCORES:
                self._scores, self._score_stride = self._scores[::2], self._score_stride * 2

    def found(self, motifs: list[Motif]) -> None:
        self._found = list(motifs)

    def log(self, message: str) -> None:
        self._directory.append_log(f"{time.time() - self._started:7.2f} s  {message}")

    def start_clock(self) -> None:
        self._search_start = self._compilation.clock()

    def stop_clock(self) -> None:
        self._search_seconds = self._seconds()

    def outcome(self, status: Ending, **fields: Any) -> Outcome:
        """With the motifs found so far."""
        return Outcome(
            status,
            [PackedMotif.of(motif) for motif in self._found],
            started=self._started,
            seconds=self._seconds(),
            compile_seconds=self._compilation.seconds - self._compile_seconds_before,
            **fields,
        )

    def stop(self) -> None:
        self._finished.set()
        self._thread.join()

    def _seconds(self) -> float:
        if self._search_seconds is not None:
            return self._search_seconds
        return 0.0 if self._search_start is None else max(self._compilation.clock() - self._search_start, 0.0)

    def _watch(self) -> None:
        saved, next_beat = self._found, time.monotonic() + HEARTBEAT_SECONDS / 2
        while not self._finished.wait(self._tick):
            if self._directory.cancelled or not self._directory.claimed:
                try:
                    self.log("Cancelled.")
                    self._directory.write_outcome(self.outcome("cancelled"))
                finally:
                    os._exit(0)  # the only way to stop a kernel in mid-flight
            with suppress(OSError):  # a full disk must not stop the search: there may be room by its end
                if time.monotonic() >= next_beat:
                    next_beat = time.monotonic() + HEARTBEAT_SECONDS
                    self._directory.beat()
                    if saved is not self._found:
                        saved = self._found
                        self._directory.write_outcome(self.outcome("interrupted"), "found")
                self._directory.write_progress(self._snapshot())

    def _snapshot(self) -> Progress:
        compiling = self._compilation.compiling
        kernel = self._compilation.compiled - self._compiled_before + 1
        stage = f"Compiling kernel {kernel} (first use only)" if compiling else self._stage
        found = [motif.consensus for motif in self._found[:10]]
        best = self._best
        if best is None and self._found:
            best = self._found[0].matrix
        return Progress(
            self._fraction, stage, self._seconds(), compiling, list(self._scores), to_json_values(best), found
        )
