"""Runs under SLURM. Their directories tell of progress and results, just as they do for local runs."""

import time

from motiftui.workers.directory import Outcome
from motiftui.workers.endings import cut_short, end_moved_queue, has_moved, left_behind
from motiftui.workers.ledger import Ledger, Ticket
from motiftui.workers.slurm.batch import Batch
from motiftui.workers.slurm.poller import Held, Poller
from motiftui.workers.slurm.sender import BEING_SENT, Sender

_CANCEL_GRACE_SECONDS = 3
_REST_PER_SECOND_OF_WORK = 40
_LONGEST_REST_SECONDS = 2


class SlurmRuns:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._home = ledger, ledger.home
        self._sender = Sender(ledger)
        self._poller = Poller(ledger, self._sender)
        self._batches: list[Batch] = []
        self._cancelled_at: dict[str, float] = {}  # by the run directory's name

    def step(self) -> None:
        """One pass over all there is to do. It may wait long for the scheduler."""
        start = time.thread_time()
        self.settle()
        if any(ticket.cancelling for ticket in self._ledger.begun(True)):
            self._cancel()
        held = self._held()
        rest = _REST_PER_SECOND_OF_WORK * (time.thread_time() - start)
        if held or self._sender.resting:
            self._poller.poll_if_due(held)
        if all(batch.id for batch in held):  # a controller that does not answer is sent no more
            self._sender.send()
        time.sleep(min(rest, _LONGEST_REST_SECONDS))

    def settle(self) -> None:
        """Record what the files show, without a word to the scheduler."""
        self._batches = Batch.every(self._home, self._batches)
        held = self._held()
        jobs: list[tuple[Ticket, str | None]] = []
        ended, running = [], []
        for batch, tickets in held.items():
            started = batch.started()
            for ticket in tickets if batch.id else ():
                if (job := batch.job(ticket.name)) != ticket.job:
                    jobs.append((ticket, job))
                if job in started and (outcome := ticket.directory(self._home).outcome()):
                    ended.append((ticket, outcome))
                elif job in started and ticket.status == "queued":
                    running.append(ticket)
        in_batches = {ticket.id for tickets in held.values() for ticket in tickets}
        for ticket in (ticket for ticket in self._ledger.begun(True) if ticket.id not in in_batches):
            if ticket.job == BEING_SENT and ticket.status == "queued":
                jobs.append((ticket, None))  # it was never sent, or was turned away for now
            elif outcome := self._stray_ending(ticket):
                ended.append((ticket, outcome))
        self._ledger.record_jobs(jobs)
        self._ledger.mark_running(running)
        self._ledger.finish(ended)
        end_moved_queue(self._ledger, True)
        for batch in self._batches:
            if batch not in held:
                batch.remove()

    def _held(self) -> Held:
        """The runs that SLURM has, or may have. A moved run's job is the original project's to manage."""
        batches = {run: batch for batch in self._batches for run in batch.places}
        held: dict[Batch, list[Ticket]] = {}
        for ticket in self._ledger.begun(True):
            if not has_moved(ticket, self._home) and (batch := batches.get(ticket.name)):
                held.setdefault(batch, []).append(ticket)
        return held

    def _stray_ending(self, ticket: Ticket) -> Outcome | None:
        directory = ticket.directory(self._home)
        if ticket.cancelling and not ticket.handed_over:
            return Outcome("cancelled")
        if directory.worker_alive() and not ticket.cancelling:
            return None
        if outcome := directory.outcome():
            return outcome
        if ticket.cancelling:
            return cut_short(directory, "cancelled")
        if has_moved(ticket, self._home):
            return left_behind(ticket, self._home)
        return cut_short(directory, "interrupted", "Its files were deleted while SLURM had it.")

    def _cancel(self) -> None:
        """A worker is given a moment to save its motifs and stop by itself."""
        for batch, tickets in self._held().items():
            due = []
            for ticket in (ticket for ticket in tickets if ticket.cancelling):
                directory = ticket.directory(self._home)
                waited = time.monotonic() - self._cancelled_at.setdefault(ticket.name, time.monotonic())
                if waited > _CANCEL_GRACE_SECONDS or not directory.claimed:
                    due.append((ticket, directory))
                else:
                    directory.cancel()
            if due and not batch.sending:
                batch.cancel([ticket.name for ticket, _ in due])
                self._ledger.finish([(each, files.outcome() or cut_short(files, "cancelled")) for each, files in due])
