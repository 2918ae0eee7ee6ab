"""Runs and analyses under SLURM. Their directories tell of progress and results, just as local ones do."""

import time

from motiftui.workers.directory import Outcome
from motiftui.workers.slurm.batch import Batch
from motiftui.workers.slurm.poller import BatchedRuns, Poller
from motiftui.workers.slurm.sender import BEING_SENT, Sender
from motiftui.workers.supervision.endings import (
    CancelGrace,
    end_moved_queue,
    has_moved,
    partial_outcome,
    stopped_job_outcome,
)
from motiftui.workers.supervision.job_queue import JobQueue, QueueEntry

_CANCEL_GRACE_SECONDS = 3
_REST_PER_SECOND_OF_WORK = 40
_LONGEST_REST_SECONDS = 2


class SlurmJobs:
    def __init__(self, queue: JobQueue) -> None:
        self._queue, self._home = queue, queue.home
        self._sender = Sender(queue)
        self._poller = Poller(queue, self._sender)
        self._batches: list[Batch] = []
        self._grace = CancelGrace(_CANCEL_GRACE_SECONDS)

    def step(self) -> None:
        """One pass over all there is to do. It may wait long for the scheduler."""
        start = time.thread_time()
        self.collect_ended()
        if any(entry.cancelling for entry in self._queue.begun(slurm=True)):
            self._cancel()
        batched = self._batched_runs()
        rest = _REST_PER_SECOND_OF_WORK * (time.thread_time() - start)
        if batched or self._sender.throttled:
            self._poller.poll_if_due(batched)
        if all(batch.id for batch in batched):  # a controller that does not answer is sent no more
            self._sender.send()
        time.sleep(min(rest, _LONGEST_REST_SECONDS))

    def collect_ended(self) -> None:
        """Record what the files show, without a word to the scheduler."""
        self._batches = Batch.every(self._home, self._batches)
        batched = self._batched_runs()
        jobs: list[tuple[QueueEntry, str | None]] = []
        ended, running = [], []
        for batch, entries in batched.items():
            started = batch.started()
            for entry in entries if batch.id else ():
                if (job := batch.job(entry.name)) != entry.job:
                    jobs.append((entry, job))
                if job in started and (outcome := entry.directory(self._home).outcome()):
                    ended.append((entry, outcome))
                elif job in started and entry.status == "queued":
                    running.append(entry)
        in_batches = {entry.name for entries in batched.values() for entry in entries}
        for entry in (entry for entry in self._queue.begun(slurm=True) if entry.name not in in_batches):
            if entry.job == BEING_SENT and entry.status == "queued":
                jobs.append((entry, None))  # it was never sent, or was turned away for now
            elif outcome := self._unbatched_ending(entry):
                ended.append((entry, outcome))
        self._queue.record_jobs(jobs)
        self._queue.mark_running(running)
        self._queue.finish(ended)
        end_moved_queue(self._queue, slurm=True)
        for batch in self._batches:
            if batch not in batched:
                batch.remove()

    def _batched_runs(self) -> BatchedRuns:
        """The runs that SLURM has, or may have. A moved run's job is the original project's to manage."""
        batches = {run: batch for batch in self._batches for run in batch.places}
        batched: dict[Batch, list[QueueEntry]] = {}
        for entry in self._queue.begun(slurm=True):
            if not has_moved(entry, self._home) and (batch := batches.get(entry.name)):
                batched.setdefault(batch, []).append(entry)
        return batched

    def _unbatched_ending(self, entry: QueueEntry) -> Outcome | None:
        directory = entry.directory(self._home)
        if entry.withdrawn:
            return Outcome("cancelled")
        if directory.worker_alive() and not entry.cancelling:
            return None
        if outcome := stopped_job_outcome(entry, self._home):
            return outcome
        return partial_outcome(
            directory, "interrupted", "Its files were deleted while its SLURM job was queued or running."
        )

    def _cancel(self) -> None:
        self._grace.keep_only(self._queue.begun(slurm=True))
        for batch, entries in self._batched_runs().items():
            due = [each for each in entries if each.cancelling and self._grace.ask_to_stop(each.directory(self._home))]
            if due and not batch.sending:
                batch.cancel([entry.name for entry in due])
                ended = [(entry, outcome) for entry in due if (outcome := stopped_job_outcome(entry, self._home))]
                self._queue.finish(ended)
