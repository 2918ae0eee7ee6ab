"""Calling a function in another process, so that the app stays quick and never loads numba or matplotlib."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from motiftui.model.errors import InputError
from motiftui.workers.processes import python_command


class Offloaded:
    """The pipes join two of our own processes: nothing is unpickled that came from a file."""

    def __init__(self, call: Callable[..., Any], reports_progress: bool = False) -> None:
        """`call` must be picklable. If it `reports_progress`, it is given a `progress` function."""
        self._request = pickle.dumps((call, reports_progress))
        self._process = subprocess.Popen(
            python_command("motiftui.project.offload"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.fraction: float | None = None

    def result(self) -> Any:
        with self._process as process:
            assert process.stdin and process.stdout
            try:
                process.stdin.write(self._request)
                process.stdin.close()
                while (reply := pickle.load(process.stdout))[0] == "progress":
                    self.fraction = reply[1]
            except (EOFError, OSError, pickle.UnpicklingError):
                raise InputError("The work was stopped, perhaps for want of memory.") from None
        kind, value = reply
        if kind == "result":
            return value
        raise value

    def cancel(self) -> None:
        self._process.terminate()


def main() -> None:
    os.nice(5)
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    call, reports_progress = pickle.load(sys.stdin.buffer)

    def reply(kind: str, value: Any) -> None:
        pickle.dump((kind, value), replies)
        replies.flush()

    try:
        reply("result", call(progress=lambda fraction: reply("progress", fraction)) if reports_progress else call())
    except InputError as error:
        reply("error", error)
    except Exception as error:
        reply("error", InputError(f"{type(error).__name__}: {error}"))


if __name__ == "__main__":
    main()
