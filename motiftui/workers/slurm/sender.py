"""Sending queued runs to SLURM as job arrays, as fast as the site's limits allow.

Those limits come from the cluster, the account and the QOS, and users may not be able to read them. So they are
learnt from refusals, by halving.
"""

import itertools
from collections.abc import Sequence

from motiftui.workers.directory import Outcome
from motiftui.workers.endings import has_moved, staged
from motiftui.workers.ledger import Ledger, Ticket
from motiftui.workers.slurm.batch import Batch
from motiftui.workers.slurm.commands import Refusal

BEING_SENT = ""  # a run's job until SLURM names it

_MOST_IN_QUEUE = 5000  # half of what a whole cluster holds by default
_LONGEST_ARRAY = 1000  # fits the default MaxArraySize
_CALLS_IN_A_ROUND = 20
_RETRIES = 3


class Sender:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._longest, self._ceiling = _LONGEST_ARRAY, _MOST_IN_QUEUE
        self._calls_left = _CALLS_IN_A_ROUND
        self._queue_empty = self._hopeless = False
        self._unanswered = 0

    @property
    def resting(self) -> bool:
        return not self._calls_left

    def new_round(self, queue_empty: bool) -> None:
        """After each poll, which tells whether the user has any job at all. Room may have come free."""
        self._calls_left, self._queue_empty, self._hopeless = _CALLS_IN_A_ROUND, queue_empty, False
        self._ceiling = min(self._ceiling + self._ceiling // 8 + 1, _MOST_IN_QUEUE)

    def send(self) -> None:
        """At most one array, so that results and cancels are seen to between them."""
        if (room := self._ceiling - len(self._ledger.begun(True))) <= 0:
            self._calls_left = 0  # until the next poll, or each run that ends would cost a call
        if self.resting:
            return
        home, waiting = self._ledger.home, self._ledger.waiting(True, min(self._longest, room))
        alike = itertools.takewhile(lambda each: each.slurm == waiting[0].slurm and not has_moved(each, home), waiting)
        if not (tickets := [ticket for ticket in alike if staged(self._ledger, ticket, ticket.threads)]):
            return
        self._calls_left -= 1
        self._ledger.record_jobs([(ticket, BEING_SENT) for ticket in tickets])
        batch = Batch.send(home, [ticket.name for ticket in tickets], tickets[0].slurm or {})
        if batch.id:
            self._queue_empty, self._unanswered = False, 0
            self._ledger.record_jobs([(ticket, batch.job(ticket.name)) for ticket in tickets])
        elif Refusal.of(batch.complaint) is not Refusal.IN_DOUBT:
            self.refused(batch, tickets)

    def refused(self, batch: Batch, tickets: Sequence[Ticket]) -> None:
        """SLURM does not have this batch. Its runs fail, or else wait to be sent again."""
        refusal, size = Refusal.of(batch.complaint), len(batch.places)
        if refusal is Refusal.QUEUE_FULL and size == 1 and self._queue_empty:
            self._hopeless, self._ceiling = True, _MOST_IN_QUEUE  # no job of the user's will end and make room
        if refusal is Refusal.ARRAY_TOO_LONG and size > 1:
            self._longest = size // 2
        elif refusal is Refusal.QUEUE_FULL and not self._hopeless:
            self._ceiling = len(self._ledger.begun(True)) - len(tickets) + size // 2
        elif refusal is Refusal.IN_DOUBT and self._unanswered < _RETRIES:
            self._unanswered += 1
        else:
            error = f"SLURM refused the job: {batch.complaint[-500:] or 'sbatch gave no job id.'}"
            self._ledger.finish([(ticket, Outcome("failed", error=error)) for ticket in tickets])
        batch.remove()
