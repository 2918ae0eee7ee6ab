"""The supervisor's view of a project: runs go out as directories, and their outcomes come in as rows."""

from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from time import time

import numpy as np

from motiftui.formats.stored import pack_sequences
from motiftui.model.sites import SITE
from motiftui.project import storage
from motiftui.project.jobs.slurm_options import SlurmOptions
from motiftui.project.sets.sets import Sets
from motiftui.stats.evaluation import evaluate
from motiftui.workers.directory import Outcome, Task
from motiftui.workers.files import write_atomically
from motiftui.workers.ledger import Ended, Ticket

_RUNS_IN_A_TRANSACTION = 500  # others wait while it is open


class ProjectLedger:
    def __init__(self, store: storage.Store, sets: Sets) -> None:
        self._store, self._sets = store, sets
        self.home = Path(f"{store.path}.runs")
        self._inode: int | None = None
        self._lists: dict[tuple[object, ...], tuple[int | None, list[Ticket]]] = {}

    def exists(self) -> bool:
        try:
            inode = self._store.path.stat().st_ino
        except OSError:
            return False
        self._inode = self._inode or inode
        return inode == self._inode

    def active(self) -> list[Ticket]:
        return self._tickets(storage.runs.active)

    def ticket(self, run_id: int) -> Ticket | None:
        return next(iter(self._tickets(storage.runs.active, run_id)), None)

    def in_flight(self, slurm: bool | None = None) -> bool:
        kinds = product((False, True) if slurm is None else (slurm,), (False, True))
        return any(self._tickets(storage.runs.in_flight, *kind, 1) for kind in kinds)

    def begun(self, slurm: bool) -> list[Ticket]:
        return self._tickets(storage.runs.in_flight, slurm, True)

    def waiting(self, slurm: bool, most: int) -> list[Ticket]:
        return self._tickets(storage.runs.in_flight, slurm, False, most)

    def stage(self, ticket: Ticket, threads: int | None) -> None:
        if ticket.slurm is not None:
            SlurmOptions.parse(ticket.slurm)  # the file may have been edited since they were checked
        (run,) = storage.runs.get(self._store, [ticket.id])
        sets, names, files = {"": self._staged_set(run["set_id"])}, {}, {}
        for number, row in enumerate(storage.runs.inputs(self._store, ticket.id)):
            if row["set_id"] is not None:
                sets[row["parameter"]] = self._staged_set(row["set_id"])
            else:
                names[row["parameter"]] = f"input-{number}"
                files[f"input-{number}"] = row["content"]
        ticket.directory(self.home).stage(Task(run["algorithm"], run["parameters"], threads, sets, names), files)

    def mark_running(self, tickets: Sequence[Ticket]) -> None:
        self._change([(ticket, {"status": "running", "started": time()}) for ticket in tickets])

    def record_jobs(self, jobs: Sequence[tuple[Ticket, str | None]]) -> None:
        self._change([(ticket, {"job": job}) for ticket, job in jobs])

    def finish(self, ended: Ended) -> None:
        # These have nothing to store, and may be a whole sweep.
        if unstarted := {each.id: each.token for each, _ in ended if each.cancelling and not each.handed_over}:
            storage.runs.cancel_unstarted(self._store, list(unstarted.items()), time())
            ended = [(ticket, outcome) for ticket, outcome in ended if ticket.id not in unstarted]
        for first in range(0, len(ended), _RUNS_IN_A_TRANSACTION):
            part = ended[first : first + _RUNS_IN_A_TRANSACTION]
            with self._store.writing():
                for ticket, outcome in part:
                    if storage.runs.is_active(self._store, ticket.id, ticket.token):
                        self._ingest(ticket, outcome)
            for ticket, _ in part:
                ticket.directory(self.home).remove()

    def _tickets(self, query: Callable[..., list[storage.Row]], *arguments: object) -> list[Ticket]:
        """Read again only once the project has changed."""
        revision = self._store.revision()
        read_at, tickets = self._lists.get((query, *arguments), (None, []))
        if revision is None or revision != read_at:
            tickets = [Ticket(**row) for row in query(self._store, *arguments)]
            fresh = {key: entry for key, entry in self._lists.items() if entry[0] == revision}
            self._lists = fresh | {(query, *arguments): (revision, tickets)}
        return tickets

    def _change(self, changes: Sequence[tuple[Ticket, storage.Row]]) -> None:
        if changes:
            with self._store.writing():
                for ticket, change in changes:
                    storage.runs.change(self._store, ticket.id, change)

    def _staged_set(self, set_id: int) -> str:
        info = self._sets.get(set_id)
        path = self.home / f"set-{info.checksum.encode().hex()[:48]}"
        if not path.exists():
            write_atomically(path, pack_sequences(self._sets.sequences(info)))
        return path.name

    def _ingest(self, ticket: Ticket, outcome: Outcome) -> None:
        try:
            rows = [_motif_row(ticket.id, index, outcome) for index in range(len(outcome.motifs))]
            accuracy = self._accuracy(ticket.id, outcome)
        except (ValueError, LookupError, TypeError) as error:  # one bad result must not hold up all the others
            if error.__cause__:  # the project file is at fault, and the result will keep
                raise
            rows, accuracy, outcome = [], None, Outcome("failed", error=f"Its result cannot be read: {error}")
        storage.motifs.add(self._store, zip(rows, (motif.sites for motif in outcome.motifs), strict=True))
        log = ticket.directory(self.home).log()
        report = {"notes": outcome.notes, "details": outcome.details, "accuracy": accuracy, "log": log}
        storage.runs.add_report(self._store, ticket.id, report)
        fields = ("status", "error", "bad_input", "started", "finished", "seconds", "compile_seconds")
        changes = {name: value for name in fields if (value := getattr(outcome, name)) is not None}
        changes |= {name: rows[0][name] for name in ("consensus", "factor", "log10_evalue", "auroc") if rows}
        changes |= {"motif_count": len(rows), "correlation": accuracy and (accuracy["correlation"] or 0.0)}
        storage.runs.change(self._store, ticket.id, changes)

    def _accuracy(self, run_id: int, outcome: Outcome) -> dict[str, float | None] | None:
        """Of the first motif, where the set's true sites are known."""
        if not (outcome.motifs or outcome.status == "done"):
            return None
        info = self._sets.get(storage.runs.get(self._store, [run_id])[0]["set_id"])
        if (truth := self._sets.truth(info)) is None:
            return None
        sites = np.frombuffer(outcome.motifs[0].sites if outcome.motifs else b"", SITE)
        return evaluate(sites, truth, self._sets.lengths(info)).values()


def _motif_row(run_id: int, index: int, outcome: Outcome) -> storage.Row:
    motif = outcome.motifs[index]
    matches = outcome.matches[index] if index < len(outcome.matches) else []
    return {
        "run_id": run_id,
        "rank": index + 1,
        "consensus": motif.consensus,
        "letters": motif.letters,
        "factor": matches[0]["name"] if matches and matches[0]["convincing"] else None,
        "site_count": len(motif.sites) // SITE.itemsize,
        "log10_evalue": motif.log10_evalue,
        "auroc": (motif.fields["score"] or {}).get("auroc"),
        "matrix": motif.matrix,
        "fields": motif.fields,
        "matches": matches,
    }
