"""Starting our own background processes."""

import os
import subprocess
import sys
from contextlib import suppress
from typing import Protocol

from motiftui.workers.engine.client import fork_from_engine

_HURRIED_SECONDS = 0.5


class Process(Protocol):
    def poll(self) -> int | None: ...

    def wait(self) -> int: ...

    def kill(self) -> None: ...


def python_command(module: str, *arguments: object) -> list[str]:
    """-P keeps the current folder, which may be someone else's, off the import path."""
    return [sys.executable, "-P", "-m", module, *map(str, arguments)]


def spawn(module: str, *arguments: object, hurried: bool = False, **streams: int) -> Process:
    """Run a module's `main`, so that it outlives the terminal: from the warm engine, or else in a new Python.

    `streams` gives descriptors for any of stdin, stdout and stderr. If `hurried`, it waits for no engine to load.
    """
    with open(os.devnull, "r+b") as nothing:
        names = ("stdin", "stdout", "stderr")
        descriptors = {number: streams.get(name, nothing.fileno()) for number, name in enumerate(names)}
        words = list(map(str, arguments))
        if hurried:
            forked = fork_from_engine(module, words, descriptors, may_start=False, patience=_HURRIED_SECONDS)
        else:
            forked = fork_from_engine(module, words, descriptors)
    return forked or start_python(module, *arguments, **streams)


def start_python(
    module: str,
    *arguments: object,
    stdin: int = subprocess.DEVNULL,
    stdout: int = subprocess.DEVNULL,
    stderr: int = subprocess.DEVNULL,
) -> Process:
    # Our kernels bring their own threads; a BLAS pool would only cost start-up time and break the core budget.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = python_command(module, *arguments)
    return subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True, env=environment)


def name_process(name: str) -> None:
    """As top and ps show it, in at most 15 letters. Every fork of the engine has the same command line."""
    with suppress(OSError), open("/proc/self/comm", "w") as handle:
        handle.write(name)
