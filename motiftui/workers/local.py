"""Runs on this machine: starting them within the core budget, and seeing how each ends."""

import time

from motiftui.runtime.cores import allowed_cores
from motiftui.workers.directory import Outcome, RunDirectory
from motiftui.workers.endings import cut_short, end_moved_queue, has_moved, left_behind, staged
from motiftui.workers.ledger import Ledger, Ticket
from motiftui.workers.pool import Pool

_CANCEL_GRACE_SECONDS = 0.6
_STOPPED = "Its worker stopped without a result: it was killed, or the host logged you out or restarted."


class LocalRuns:
    def __init__(self, ledger: Ledger, pool: Pool) -> None:
        self._ledger, self._pool = ledger, pool
        self._budget = allowed_cores()
        self._threads: dict[int, int] = {}  # of each run that a worker has, by id
        self._troubles: dict[int, str] = {}
        self._cancelled_at: dict[int, float] = {}

    def settle(self) -> None:
        """Record every run that has ended."""
        self._troubles.update(self._pool.released())
        ended = [(each, outcome) for each in self._ledger.begun(False) if (outcome := self._ending(each))]
        self._ledger.finish(ended)
        end_moved_queue(self._ledger, False)
        running = {ticket.id for ticket in self._ledger.begun(False)}
        for notes in (self._threads, self._troubles, self._cancelled_at):
            for id in notes.keys() - running:
                del notes[id]

    def start(self) -> None:
        """In order. A run that asks for no number of threads shares the free cores with those behind it."""
        if sum(self._threads.values()) >= self._budget:
            return
        tickets = self._ledger.begun(False) + self._ledger.waiting(False, self._budget)
        waiting = [ticket for ticket in tickets if ticket.id not in self._threads and not ticket.cancelling]
        for place, ticket in enumerate(waiting):
            free = self._budget - sum(self._threads.values())
            threads = min(ticket.threads or max(1, free // (len(waiting) - place)), self._budget)
            if threads > free or has_moved(ticket, self._ledger.home):
                return
            self._pool.prepare()
            if staged(self._ledger, ticket, threads):
                self._ledger.mark_running([ticket])  # first, so that no queued run ever has a worker
                self._pool.start(ticket.id, ticket.directory(self._ledger.home).path)
                self._threads[ticket.id] = threads

    def _ending(self, ticket: Ticket) -> Outcome | None:
        home = self._ledger.home
        if ticket.cancelling and not ticket.handed_over:
            return Outcome("cancelled")
        directory = ticket.directory(home)
        given_up = ticket.cancelling and self._cancel(ticket, directory)
        if ticket.id in self._pool.busy:
            return None
        claimed = directory.claimed  # read first: an earlier supervisor's worker may claim it at any moment
        if directory.worker_alive() and not given_up:
            if ticket.id not in self._threads:
                self._threads[ticket.id] = directory.task().threads or self._budget
            return None
        if outcome := directory.outcome():
            return outcome
        if ticket.cancelling:
            return cut_short(directory, "cancelled")
        if has_moved(ticket, home):
            return left_behind(ticket, home)
        if claimed or self._troubles.get(ticket.id):
            return cut_short(directory, "interrupted", self._troubles.get(ticket.id) or _STOPPED)
        self._threads.pop(ticket.id, None)
        return None  # no worker has taken it, so it starts again

    def _cancel(self, ticket: Ticket, directory: RunDirectory) -> bool:
        """Whether its worker has had long enough to stop by itself."""
        directory.cancel()
        waited = time.monotonic() - self._cancelled_at.setdefault(ticket.id, time.monotonic())
        overdue = waited > _CANCEL_GRACE_SECONDS or not directory.claimed
        if overdue and (worker := self._pool.busy.get(ticket.id)):
            worker.kill()
        return overdue
