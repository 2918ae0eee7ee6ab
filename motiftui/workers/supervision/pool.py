"""The supervisor's local workers. Each takes one job after another, which spares a sweep their start-up."""

import json
import os
import select
import signal
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from motiftui.workers.processes import spawn


class Worker:
    """It is told of each job's directory in a line, and answers with a line once it has let go of it."""

    def __init__(self) -> None:
        (their_input, orders), (replies, their_output) = os.pipe(), os.pipe()
        self.orders, self.replies = os.fdopen(orders, "wb", 0), os.fdopen(replies, "rb", 0)
        try:
            self.process = spawn("motiftui.workers.worker", stdin=their_input, stdout=their_output)
        finally:
            os.close(their_input)
            os.close(their_output)

    def dismiss(self) -> None:
        """It ends once it has finished its job."""
        self.orders.close()
        self.replies.close()


class Pool:
    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self.busy: dict[str, Worker] = {}  # by the name of its job's directory

    def prepare(self) -> None:
        """Have a worker starting up while its job is staged."""
        self._idle = [worker for worker in self._idle if worker.process.poll() is None] or [Worker()]

    def start(self, path: Path) -> None:
        self.prepare()
        worker = self.busy[path.name] = self._idle.pop()
        with suppress(BrokenPipeError):  # `released` reports its death
            worker.orders.write(f"{json.dumps(str(path))}\n".encode())

    def wait(self, seconds: float) -> None:
        """Returns early when a worker has news."""
        select.select([worker.replies for worker in self.busy.values()], [], [], seconds)

    def released(self) -> Iterator[tuple[str, str]]:
        """The jobs whose workers have let go of them, each with what went wrong, if anything."""
        for name, worker in list(self.busy.items()):
            if select.select([worker.replies], [], [], 0)[0]:
                del self.busy[name]
                if reply := worker.replies.readline():
                    self._idle.append(worker)
                    yield name, reply.decode().strip()
                else:
                    worker.dismiss()
                    yield name, _describe_exit(worker.process.wait())

    def dismiss_idle(self) -> None:
        while self._idle:
            self._idle.pop().dismiss()

    def close(self) -> None:
        self.dismiss_idle()
        for worker in self.busy.values():
            worker.dismiss()


def _describe_exit(code: int) -> str:
    if code == -signal.SIGKILL:
        return "Its worker was killed, by a user or because memory ran out."
    return f"Its worker stopped: {signal.strsignal(-code) if code < 0 else f'exit status {code}'}."
