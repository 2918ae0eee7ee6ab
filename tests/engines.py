"""Warm engines of the tests' own, apart from any of the user's, and the promise to leave none running."""

import os
import signal
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest import mock

ENGINE = "motiftui.workers.engine.server"


def processes_with(variable, value):
    """The command line's words and the name of each process that was started with this in its environment."""
    mark, found = os.fsencode(f"{variable}={value}"), {}
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if mark in (entry / "environ").read_bytes().split(b"\0"):
                words = os.fsdecode((entry / "cmdline").read_bytes()).split("\0")
                found[int(entry.name)] = words, (entry / "comm").read_text().strip()
    return found


@contextmanager
def private_engines():
    """Gives a function that lists their process ids, with those of their children."""
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, XDG_RUNTIME_DIR=folder):

        def running():
            return [pid for pid, (words, _) in processes_with("XDG_RUNTIME_DIR", folder).items() if ENGINE in words]

        try:
            yield running
        finally:
            while pids := running():
                for pid in pids:
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)
