"""The engine's own process. Its input is the socket to listen on, and its argument that socket's name."""

import gc
import json
import os
import select
import signal
import socket
import sys
import time
from contextlib import suppress
from importlib import import_module

from motiftui.runtime import warmth
from motiftui.workers.engine.child import serve_client
from motiftui.workers.engine.identity import hash_code, idle_seconds
from motiftui.workers.engine.sockets import is_own, send_number, socket_folder
from motiftui.workers.processes import name_process

_LOADED_FIRST = (
    "motiftui.cli.root",
    "motiftui.cli.following",
    "motiftui.project.jobs.supervise",
    "motiftui.workers.worker",
)
# The others, such as matplotlib, would cost more in idle memory than they save.
_KEPT_PACKAGES = {"motiftui", "click", "rich", "numpy", "numba", "scipy", "cattrs", *sys.stdlib_module_names}
_NEVER_KEPT = ("motiftui.logos.figure", "motiftui.reports.html", "motiftui.ui")
_LOOK_SECONDS = 1  # between looks at whether its socket is still there
_LONGEST_LESSON = 1 << 20


class Engine:
    def __init__(self, listener: socket.socket, path: str) -> None:
        self._listener, self._path = listener, path
        self._made = self._socket_stamp()
        self._clients: dict[int, socket.socket] = {}  # by the process id of the child that serves each
        self._lessons_in, self._lessons_out = socket.socketpair(type=socket.SOCK_DGRAM)
        self._signals_in, self._signals_out = socket.socketpair()

    def serve(self) -> None:
        """Until it has been idle for long enough, or its socket has been removed."""
        self._signals_out.setblocking(False)
        signal.set_wakeup_fd(self._signals_out.fileno(), warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda number, frame: None)
        last_busy = time.monotonic()
        while self._made and self._socket_stamp() == self._made:
            ready, _, _ = select.select([self._lessons_in, self._signals_in, self._listener], [], [], _LOOK_SECONDS)
            if self._signals_in in ready:
                self._signals_in.recv(4096)
                self._reap()
            elif self._lessons_in in ready:
                _learn(**json.loads(self._lessons_in.recv(_LONGEST_LESSON)))
            elif ready:
                self._fork(self._listener.accept()[0])
            if ready or self._clients:
                last_busy = time.monotonic()
            elif time.monotonic() - last_busy > idle_seconds():
                os.unlink(self._path)

    def _socket_stamp(self) -> tuple[int, int] | None:
        try:
            status = os.stat(self._path)
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def _fork(self, connection: socket.socket) -> None:
        if not is_own(connection):
            connection.close()
        elif pid := os.fork():
            self._clients[pid] = connection
        else:
            try:
                signal.set_wakeup_fd(-1)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                inherited = (self._listener, self._lessons_in, self._signals_in, self._signals_out)
                for each in (*inherited, *self._clients.values()):
                    each.close()
                serve_client(connection, self._lessons_out)
            finally:
                os._exit(0)

    def _reap(self) -> None:
        """A child that ends by itself has told its client already. One that was killed could not."""
        while self._clients and (ended := os.waitpid(-1, os.WNOHANG))[0]:
            pid, status = ended
            with self._clients.pop(pid) as connection, suppress(OSError):
                send_number(connection, os.waitstatus_to_exitcode(status))


def _learn(modules: list[str], calls: list[list[str]]) -> None:
    """Load what a child had to. Whatever fails here, a later child will load, or report, for itself."""
    for name in modules:
        if name.partition(".")[0] in _KEPT_PACKAGES and not name.startswith(_NEVER_KEPT):
            with suppress(Exception):
                import_module(name)
    for call in calls:
        with suppress(Exception):
            warmth.repeat_call(tuple(call))
    gc.freeze()  # or a child's collections would copy every page


def main() -> None:
    name_process("motiftui-engine")
    listener = socket.socket(fileno=os.dup(0))
    os.dup2(1, 0)
    name = sys.argv[1]
    if not name.endswith(hash_code()):  # the client's code has just changed, or is not what this Python imports
        return
    engine = Engine(listener, os.path.join(socket_folder(), name))
    os.chdir("/")  # so that it keeps no disk from being unmounted
    gc.set_threshold(50_000, 20, 20)
    _learn(list(_LOADED_FIRST), [["motiftui.kernels.numba_internals", "load_runtime"]])
    engine.serve()
    os._exit(0)  # taking numba apart takes longer than a command


if __name__ == "__main__":
    main()
