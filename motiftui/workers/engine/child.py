"""A fork of the engine: it takes on its client's files, folder, environment, cores and umask, and does its work."""

import fcntl
import io
import json
import os
import signal
import socket
import sys
import tempfile
import threading
import time
import traceback
from contextlib import suppress
from importlib import import_module
from typing import Any

from motiftui.runtime import warmth
from motiftui.workers.engine.sockets import MOST_DESCRIPTORS, receive_number, send_number
from motiftui.workers.processes import name_process


def serve_client(connection: socket.socket, lessons: socket.socket) -> None:
    """At the end it tells the engine, through `lessons`, what it had to load."""
    modules, calls = set(sys.modules), set(warmth.calls)
    os.setsid()
    send_number(connection, os.getpid())
    _, received, _, _ = socket.recv_fds(connection, 1, MOST_DESCRIPTORS + 1)
    if not (size := receive_number(connection)):
        return  # the client has given up waiting
    request = json.loads(connection.recv(size, socket.MSG_WAITALL))
    directory, *descriptors = received
    os.fchdir(directory)
    os.close(directory)
    connection, lessons = _take_descriptors(request["descriptors"], descriptors, [connection, lessons])
    if request["tied"]:
        threading.Thread(target=_end_with_client, args=[connection], daemon=True).start()
    status = _run(request)
    learned = {"modules": [name for name in sys.modules if name not in modules], "calls": list(warmth.calls - calls)}
    with suppress(OSError):
        lessons.send(json.dumps(learned).encode(), socket.MSG_DONTWAIT)
    send_number(connection, status)


def _take_descriptors(numbers: list[int], received: list[int], own: list[socket.socket]) -> list[socket.socket]:
    """Give each received file the number that it has for the client. Returns our own sockets, moved out of the way."""

    def move_up(descriptor: int) -> int:
        moved = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, max(numbers) + 1)
        os.close(descriptor)
        return moved

    sockets = [socket.socket(fileno=move_up(each.detach())) for each in own]
    for number, descriptor in zip(numbers, list(map(move_up, received)), strict=True):
        os.dup2(descriptor, number)
        os.close(descriptor)
    return sockets


def _take_surroundings(request: dict[str, Any]) -> None:
    os.environ.clear()
    os.environ.update(request["environment"])
    time.tzset()
    tempfile.tempdir = None
    os.umask(request["umask"])
    os.sched_setaffinity(0, request["cores"])
    signal.signal(signal.SIGINT, signal.default_int_handler)
    encoding, errors = request["encoding"]
    unbuffered = bool(os.environ.get("PYTHONUNBUFFERED"))
    sys.stdin = _open_standard(0, "rb", encoding, errors, False)
    sys.stdout = _open_standard(1, "wb", encoding, errors, unbuffered or os.isatty(1))
    sys.stderr = _open_standard(2, "wb", encoding, "backslashreplace", True)
    sys.argv = [request["module"], *request["arguments"]]


def _open_standard(descriptor: int, mode: str, encoding: str, errors: str, by_line: bool) -> io.TextIOWrapper:
    return io.TextIOWrapper(open(descriptor, mode, closefd=False), encoding, errors, "\n", by_line)


def _run(request: dict[str, Any]) -> int:
    """Its exit status, by the rules of the interpreter."""
    status = 0
    try:
        name_process("motiftui")
        _take_surroundings(request)
        import_module(request["module"]).main()
    except SystemExit as exit:
        if isinstance(exit.code, int):
            status = exit.code
        elif exit.code is not None:
            print(exit.code, file=sys.stderr)
            status = 1
    except BaseException:
        traceback.print_exc()
        status = 1
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            status = status or 120
    return status


def _end_with_client(connection: socket.socket) -> None:
    receive_number(connection)  # it sends nothing more
    os._exit(1)
