"""Asking the scheduler, seldom, what has become of the jobs that have left no result."""

import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from motiftui.workers.directory import Outcome, Progress
from motiftui.workers.files import text_within, write_atomically
from motiftui.workers.slurm import commands as slurm
from motiftui.workers.slurm.batch import Batch
from motiftui.workers.slurm.causes import cause, never_starts, state_in, unusual_wait
from motiftui.workers.slurm.options import SlurmOptions
from motiftui.workers.slurm.sender import Sender
from motiftui.workers.supervision.endings import partial_outcome
from motiftui.workers.supervision.job_queue import JobQueue, QueueEntry

BatchedRuns = Mapping[Batch, Sequence[QueueEntry]]

_SHORTEST_SECONDS = 10
# These are multiples of the shortest time between polls.
_LONGEST = 6  # well within the five minutes for which the queue remembers a job's end
_LATE_FILES = 9  # a network file system may hide a new file for a minute
_LATE_SUBMISSION = 1  # a busy controller may yet act on a request that timed out


class Poller:
    def __init__(self, queue: JobQueue, sender: Sender) -> None:
        self._queue, self._sender = queue, sender
        self._shortest = _SHORTEST_SECONDS * 1.0
        with suppress(KeyError, ValueError):
            self._shortest = max(0.1, float(os.environ["MOTIFTUI_SLURM_POLL"]))
        self._polled = 0.0
        with suppress(ValueError):  # kept on disk, so that the pace holds however often supervisors come and go
            self._polled = float(text_within(queue.home / "slurm-polled"))
        self._missing_since: dict[str, float] = {}  # by the name of a run or of a batch
        self._notes: dict[str, str] = {}

    def poll_if_due(self, batched: BatchedRuns) -> None:
        """Less often as the jobs grow older."""
        age = time.time() - max((batch.sent for batch in batched), default=0)
        if abs(time.time() - self._polled) < min(max(self._shortest, age / 5), _LONGEST * self._shortest):
            return
        self._stamp()
        try:
            self._poll({batch: entries for batch, entries in batched.items() if not batch.sending})
        except slurm.SlurmCommandError as error:
            for entry in (entry for entries in batched.values() for entry in entries):
                self._note(entry, f"SLURM does not answer: {error}")
        self._stamp()

    def _stamp(self) -> None:
        self._polled = time.time()
        with suppress(OSError):
            write_atomically(self._queue.home / "slurm-polled", repr(self._polled).encode(), durable=False)

    def _poll(self, batched: BatchedRuns) -> None:
        queue = slurm.queue({os.getuid(), *(batch.user for batch in batched)})
        self._sender.new_round(all(job.state in slurm.ENDED for job in queue.values()))
        for batch in (batch for batch in batched if not batch.id):
            self._resolve(batch, batched[batch], queue)
        jobs = {
            batch.job(each.name): (batch, each) for batch, entries in batched.items() if batch.id for each in entries
        }
        # An array that ended before any of it started is listed as one job.
        listed = {id: queue.get(id) or queue.get(f"{batch.id}") for id, (batch, _) in jobs.items()}
        known = {id: job for id, job in listed.items() if job and job.name == jobs[id][0].name}
        if forgotten := jobs.keys() - known.keys():
            known = {id: job for id, job in slurm.history(forgotten).items() if job.state in slurm.ENDED} | known
        ended, stuck = [], dict[Batch, list[str]]()
        for id, (batch, entry) in jobs.items():
            job = known.get(id, slurm.Job(""))
            if never_starts(job, entry.slurm or SlurmOptions()):
                stuck.setdefault(batch, []).append(entry.name)
                error = f"SLURM would never start job {id}, which asks for more than is allowed: {job.reason}."
                ended.append((entry, Outcome("failed", error=error)))
            elif job.state and job.state not in slurm.ENDED:
                self._missing_since.pop(entry.name, None)
                self._note(entry, unusual_wait(job))
            elif not entry.cancelling and (outcome := self._ending(batch, entry, job.state)):
                ended.append((entry, outcome))
        for batch, runs in stuck.items():
            batch.cancel(runs)
        self._queue.finish(ended)

    def _resolve(self, batch: Batch, entries: Sequence[QueueEntry], queue: Mapping[str, slurm.Job]) -> None:
        """Its sbatch gave no id. If SLURM has it, it is in the queue under its name."""
        if id := next((id for id, job in queue.items() if job.name == batch.name), None):
            batch.identify(id)
        elif self._missing_for(batch.name, _LATE_SUBMISSION):
            self._sender.refused(batch, entries)

    def _ending(self, batch: Batch, entry: QueueEntry, reported: str) -> Outcome | None:
        directory, output = entry.directory(self._queue.home), batch.output(entry.name)
        state, claimed = state_in(output, reported), directory.claimed
        unexplained = state in ("", "COMPLETED")
        if unexplained and directory.worker_alive():
            return None
        if outcome := directory.outcome():
            return outcome
        if unexplained and not claimed and not self._missing_for(entry.name, _LATE_FILES):
            return None
        if output:
            directory.append_log(output)
        status, words = cause(state, output, claimed or bool(output), entry.slurm or SlurmOptions())
        return partial_outcome(directory, status, f"SLURM job {batch.job(entry.name)} {words}")

    def _missing_for(self, name: str, polls: int) -> bool:
        return time.monotonic() - self._missing_since.setdefault(name, time.monotonic()) >= polls * self._shortest

    def _note(self, entry: QueueEntry, note: str) -> None:
        """Shown as the progress of a run that has none of its own yet."""
        directory = entry.directory(self._queue.home)
        if note != self._notes.get(entry.name, "") and not directory.claimed:
            self._notes[entry.name] = note
            with suppress(OSError):
                directory.write_progress(Progress(stage=note or "Waiting in SLURM's queue"))
