"""Having the engine run a module's `main`, in a process like one that this one would start."""

import json
import os
import select
import signal
import socket
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

from motiftui.workers.engine.identity import current_umask, hash_code, hash_surroundings, idle_seconds
from motiftui.workers.engine.sockets import is_own, locked_folder, receive_number, send_number

_SERVER = "motiftui.workers.engine.server"
_PATIENCE_SECONDS = 10.0


class Forked:
    """A child of the engine, with the methods of a Popen."""

    def __init__(self, connection: socket.socket, pid: int) -> None:
        self._connection, self.pid = connection, pid
        self.returncode: int | None = None

    def poll(self) -> int | None:
        if self.returncode is None and select.select([self._connection], [], [], 0)[0]:
            return self.wait()
        return self.returncode

    def wait(self) -> int:
        if self.returncode is None:
            status = receive_number(self._connection)
            self.returncode = -signal.SIGKILL if status is None else status  # both it and the engine were killed
            self._connection.close()
        return self.returncode

    def send_signal(self, number: int) -> None:
        if self.returncode is None and not select.select([self._connection], [], [], 0)[0]:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)

    def __del__(self) -> None:
        self._connection.close()


def fork_from_engine(
    module: str,
    arguments: Sequence[str],
    descriptors: Mapping[int, int],
    *,
    tied: bool = False,
    may_start: bool = True,
    patience: float = _PATIENCE_SECONDS,
) -> Forked | None:
    """None where no engine answers in `patience` seconds; nothing has then been run.

    The child has each of our `descriptors` under its key. If `tied`, it ends when this process does.
    """
    if not idle_seconds():
        return None
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.settimeout(patience)
        _connect(connection, may_start)
        if is_own(connection) and (pid := receive_number(connection)) is not None:
            connection.settimeout(None)
            _send_request(connection, module, arguments, descriptors, tied)
            return Forked(connection, pid)
    except OSError:
        pass
    connection.close()
    return None


def wake_engine() -> None:
    """Start one if there is none, without waiting for it."""
    if idle_seconds():
        with suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
            connection.setblocking(False)
            _connect(connection, may_start=True)


def _connect(connection: socket.socket, may_start: bool) -> None:
    surroundings, code = hash_surroundings(), hash_code()
    name = f"{surroundings}-{code}"
    with locked_folder(create=may_start) as folder:
        try:
            connection.connect(f"{folder}/{name}")
        except (FileNotFoundError, ConnectionRefusedError):
            if not may_start:
                raise
            for other in os.listdir(folder):
                if other.startswith(surroundings):  # dead, or of older code: an engine ends when its socket goes
                    with suppress(FileNotFoundError):
                        os.unlink(f"{folder}/{other}")
            _start_engine(folder, name)
            connection.connect(f"{folder}/{name}")


def _start_engine(folder: str, name: str) -> None:
    """It is handed a socket that already listens, so commands can queue while it loads."""
    from motiftui.workers.processes import start_python

    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{folder}/{name}")
        listener.listen(socket.SOMAXCONN)
        start_python(_SERVER, name, stdin=listener.fileno())


def _send_request(
    connection: socket.socket, module: str, arguments: Sequence[str], descriptors: Mapping[int, int], tied: bool
) -> None:
    request = {
        "module": module,
        "arguments": list(arguments),
        "environment": dict(os.environ),
        "cores": list(os.sched_getaffinity(0)),
        "umask": current_umask(),
        "descriptors": list(descriptors),
        "encoding": [sys.__stdout__.encoding, sys.__stdout__.errors] if sys.__stdout__ else ["utf-8", "strict"],
        "tied": tied,
    }
    data = json.dumps(request).encode()
    directory = os.open(".", os.O_PATH)
    try:
        socket.send_fds(connection, [b"\0"], [directory, *descriptors.values()])
    finally:
        os.close(directory)
    send_number(connection, len(data))
    connection.sendall(data)
