"""Sending queued runs to SLURM as job arrays, as fast as the site's limits allow.

Those limits come from the cluster, the account and the QOS, and users may not be able to read them. So they are
learnt from refusals, by halving.
"""

import itertools
from collections.abc import Sequence
from contextlib import suppress

from motiftui.workers.directory import Outcome, Progress
from motiftui.workers.slurm.batch import Batch
from motiftui.workers.slurm.commands import Refusal
from motiftui.workers.slurm.options import SlurmOptions
from motiftui.workers.supervision.endings import has_moved, stage_or_fail
from motiftui.workers.supervision.job_queue import JobQueue, QueueEntry

BEING_SENT = ""  # a run's job until SLURM names it

_MAX_QUEUED_JOBS = 5000  # half of what a whole cluster holds by default
_MAX_ARRAY_SIZE = 1000  # fits the default MaxArraySize
_CALLS_IN_A_ROUND = 20
_RETRIES = 3
_WAITING_FOR_CONTROLLER = "SLURM does not answer; waiting to submit"


class Sender:
    def __init__(self, queue: JobQueue) -> None:
        self._queue = queue
        self._array_limit, self._queue_limit = _MAX_ARRAY_SIZE, _MAX_QUEUED_JOBS
        self._calls_left = _CALLS_IN_A_ROUND
        self._queue_empty = self._queue_never_frees = False
        self._unanswered = 0

    @property
    def throttled(self) -> bool:
        return not self._calls_left

    def new_round(self, queue_empty: bool) -> None:
        """After each poll, which tells whether the user has any job at all. Slots may have come free."""
        self._calls_left, self._queue_empty, self._queue_never_frees = _CALLS_IN_A_ROUND, queue_empty, False
        self._queue_limit = min(self._queue_limit + self._queue_limit // 8 + 1, _MAX_QUEUED_JOBS)

    def send(self) -> None:
        """At most one array, so that results and cancels are seen to between them."""
        if (room := self._queue_limit - len(self._queue.begun(slurm=True))) <= 0:
            self._calls_left = 0  # until the next poll, or each run that ends would cost a call
        if self.throttled:
            return
        home, waiting = self._queue.home, self._queue.waiting(slurm=True, limit=min(self._array_limit, room))
        alike = itertools.takewhile(lambda each: each.slurm == waiting[0].slurm and not has_moved(each, home), waiting)
        if not (entries := [entry for entry in alike if stage_or_fail(self._queue, entry, entry.threads)]):
            return
        self._calls_left -= 1
        self._queue.record_jobs([(entry, BEING_SENT) for entry in entries])
        batch = Batch.send(home, [entry.name for entry in entries], entries[0].slurm or SlurmOptions())
        if batch.id:
            self._queue_empty, self._unanswered = False, 0
            self._queue.record_jobs([(entry, batch.job(entry.name)) for entry in entries])
        elif Refusal.of(batch.complaint) is not Refusal.IN_DOUBT:
            self.refused(batch, entries)

    def refused(self, batch: Batch, entries: Sequence[QueueEntry]) -> None:
        """SLURM does not have this batch. Its runs fail, or else wait to be sent again."""
        refusal, size = Refusal.of(batch.complaint), len(batch.places)
        if refusal is Refusal.QUEUE_FULL and size == 1 and self._queue_empty:
            # No job of the user's will end and make room.
            self._queue_never_frees, self._queue_limit = True, _MAX_QUEUED_JOBS
        if refusal is Refusal.ARRAY_TOO_LONG and size > 1:
            self._array_limit = size // 2
        elif refusal is Refusal.OUTAGE:
            self._calls_left = 0  # until a poll is answered
            with suppress(OSError):
                entries[0].directory(self._queue.home).write_progress(Progress(stage=_WAITING_FOR_CONTROLLER))
        elif refusal is Refusal.CLUSTER_FULL or (refusal is Refusal.QUEUE_FULL and not self._queue_never_frees):
            self._queue_limit = len(self._queue.begun(slurm=True)) - len(entries) + size // 2
        elif refusal is Refusal.IN_DOUBT and self._unanswered < _RETRIES:
            self._unanswered += 1
        else:
            error = f"SLURM refused the job: {batch.complaint[-500:] or 'sbatch gave no job id.'}"
            self._queue.finish([(entry, Outcome("failed", error=error)) for entry in entries])
        batch.remove()
