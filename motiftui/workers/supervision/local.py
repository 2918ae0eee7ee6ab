"""Jobs on this machine: starting them within the core budget, and seeing how each ends."""

from motiftui.runtime.cores import allowed_cores
from motiftui.workers.directory import JobDirectory, Outcome
from motiftui.workers.supervision.endings import (
    CancelGrace,
    end_moved_queue,
    has_moved,
    partial_outcome,
    stage_or_fail,
    stopped_job_outcome,
)
from motiftui.workers.supervision.job_queue import JobQueue, QueueEntry
from motiftui.workers.supervision.pool import Pool

_CANCEL_GRACE_SECONDS = 0.6
_STOPPED = "Its worker stopped without a result: it was killed, or the host logged you out or restarted."


class LocalJobs:
    def __init__(self, queue: JobQueue, pool: Pool) -> None:
        self._queue, self._pool = queue, pool
        self._budget = allowed_cores()
        self._threads: dict[str, int] = {}  # of each job that a worker has, by its directory's name
        self._errors: dict[str, str] = {}
        self._grace = CancelGrace(_CANCEL_GRACE_SECONDS)

    def collect_ended(self) -> None:
        """Record every job that has ended."""
        self._errors.update(self._pool.released())
        ended = [(each, outcome) for each in self._queue.begun(slurm=False) if (outcome := self._ending(each))]
        self._queue.finish(ended)
        end_moved_queue(self._queue, slurm=False)
        begun = self._queue.begun(slurm=False)
        self._grace.keep_only(begun)
        running = {entry.name for entry in begun}
        self._threads = {name: threads for name, threads in self._threads.items() if name in running}
        self._errors = {name: error for name, error in self._errors.items() if name in running}

    def start(self) -> None:
        """Analyses and runs queue apart, so that a quick question never waits for a long search."""
        entries = self._queue.begun(slurm=False) + self._queue.waiting(slurm=False, limit=self._budget + 1)
        self._start_analyses([entry for entry in entries if entry.kind == "result"])
        self._start_runs([entry for entry in entries if entry.kind == "run"])

    def _start_analyses(self, entries: list[QueueEntry]) -> None:
        """Those in flight share the cores. One more may start, so that long ones do not hold up a quick one."""
        for entry in self._unstarted(entries):
            if sum(each.name in self._threads for each in entries) <= self._budget:
                self._start(entry, max(1, self._budget // len(entries)))

    def _start_runs(self, entries: list[QueueEntry]) -> None:
        """In order. A run that asks for no number of threads shares the free cores with those behind it."""
        waiting = self._unstarted(entries)
        for place, entry in enumerate(waiting):
            free = self._budget - sum(self._threads.get(each.name, 0) for each in entries)
            threads = min(entry.threads or max(1, free // (len(waiting) - place)), self._budget)
            if threads > free:
                return
            self._start(entry, threads)

    def _unstarted(self, entries: list[QueueEntry]) -> list[QueueEntry]:
        return [
            entry
            for entry in entries
            if not (entry.name in self._threads or entry.cancelling or has_moved(entry, self._queue.home))
        ]

    def _start(self, entry: QueueEntry, threads: int) -> None:
        self._pool.prepare()
        if stage_or_fail(self._queue, entry, threads):
            self._queue.mark_running([entry])  # first, so that no queued job ever has a worker
            self._pool.start(entry.directory(self._queue.home).path)
            self._threads[entry.name] = threads

    def _ending(self, entry: QueueEntry) -> Outcome | None:
        home = self._queue.home
        if entry.withdrawn:
            return Outcome("cancelled")
        directory = entry.directory(home)
        overdue = entry.cancelling and self._cancel(entry, directory)
        if entry.name in self._pool.busy:
            return None
        claimed = directory.claimed  # read first: an earlier supervisor's worker may claim it at any moment
        if directory.worker_alive() and not overdue:
            if entry.name not in self._threads:
                self._threads[entry.name] = directory.task().threads or self._budget
            return None
        if outcome := stopped_job_outcome(entry, home):
            return outcome
        if claimed or self._errors.get(entry.name):
            return partial_outcome(directory, "interrupted", self._errors.get(entry.name) or _STOPPED)
        self._threads.pop(entry.name, None)
        return None  # no worker has taken it, so it starts again

    def _cancel(self, entry: QueueEntry, directory: JobDirectory) -> bool:
        """Whether its worker has had long enough to stop by itself."""
        overdue = self._grace.ask_to_stop(directory)
        if overdue and (worker := self._pool.busy.get(entry.name)):
            worker.process.kill()
        return overdue
