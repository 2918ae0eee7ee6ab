"""The supervisor's local workers. Each takes one run after another, which spares a sweep their start-up."""

import json
import os
import select
import signal
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from motiftui.workers.processes import spawn

Worker = subprocess.Popen[bytes]


class Pool:
    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self.busy: dict[int, Worker] = {}  # by run id

    def prepare(self) -> None:
        """Have a worker starting up while its run is stage_or_fail."""
        self._idle = [worker for worker in self._idle if worker.poll() is None]
        if not self._idle:
            self._idle.append(spawn("motiftui.workers.worker", stdin=subprocess.PIPE, stdout=subprocess.PIPE))

    def start(self, run_id: int, path: Path) -> None:
        self.prepare()
        worker = self.busy[run_id] = self._idle.pop()
        assert worker.stdin
        with suppress(BrokenPipeError):  # `released` reports its death
            os.write(worker.stdin.fileno(), f"{json.dumps(str(path))}\n".encode())

    def wait(self, seconds: float) -> None:
        """Returns early when a worker has news."""
        select.select([worker.stdout for worker in self.busy.values() if worker.stdout], [], [], seconds)

    def released(self) -> Iterator[tuple[int, str]]:
        """The runs whose workers have let go of them, each with what went wrong, if anything."""
        for run_id, worker in list(self.busy.items()):
            assert worker.stdout
            if select.select([worker.stdout], [], [], 0)[0]:
                del self.busy[run_id]
                if reply := worker.stdout.readline():
                    self._idle.append(worker)
                    yield run_id, reply.decode().strip()
                else:
                    worker.communicate()
                    yield run_id, _describe_exit(worker.returncode)

    def dismiss_idle(self) -> None:
        while self._idle:
            with self._idle.pop() as worker:
                worker.kill()  # it holds nothing, and may be in mid-start-up

    def close(self) -> None:
        """A busy worker finishes its run first."""
        self.dismiss_idle()
        for worker in self.busy.values():
            assert worker.stdin
            worker.stdin.close()


def _describe_exit(code: int) -> str:
    if code == -signal.SIGKILL:
        return "Its worker was killed, by a user or for want of memory."
    return f"Its worker stopped: {signal.strsignal(-code) if code < 0 else f'exit status {code}'}."
