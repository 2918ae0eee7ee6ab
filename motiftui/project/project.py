"""A project: how the app, the command line and the Python API reach its file."""

import os
from pathlib import Path

from motiftui.model.errors import InputError
from motiftui.project.jobs.job_queue import ProjectJobQueue
from motiftui.project.jobs.jobs import Jobs
from motiftui.project.results.kept import Results
from motiftui.project.results.motifs import Motifs
from motiftui.project.results.runs import Runs
from motiftui.project.results.sweeps import Sweeps
from motiftui.project.sets.sets import Sets
from motiftui.project.store import LOCK_TIMEOUT, ImpatientStore, Store
from motiftui.project.upgrade import name_old_runs


class Project:
    """The default is $MOTIFTUI_PROJECT, else ./motifs.db. The file is made on the first write.

    While another program has it locked, each call waits for up to `timeout` seconds. With `wait_once`, reads
    after one that waited in vain are refused at once, until the lock is gone.
    """

    def __init__(self, path: Path | str | None = None, timeout: float = LOCK_TIMEOUT, wait_once: bool = False) -> None:
        self.path = Path(path or os.environ.get("MOTIFTUI_PROJECT") or "motifs.db").expanduser().resolve()
        if self.path.is_dir():
            raise InputError(f"{self.path} is a folder. A project is one file, such as {self.path / 'motifs.db'}.")
        self._store = (ImpatientStore if wait_once else Store)(self.path, InputError, timeout, name_old_runs)
        self.sets = Sets(self._store)
        self.motifs = Motifs(self._store)
        self.job_queue = ProjectJobQueue(self._store, self.sets)
        self.jobs = Jobs(self._store, self.job_queue)
        self.runs = Runs(self._store, self.sets, self.motifs, self.jobs)
        self.results = Results(self._store, self.jobs)
        self.sweeps = Sweeps(self._store, self.runs, self.jobs)

    def revision(self) -> int | None:
        """A number that changes whenever the project does; None while the file is locked or not yet made."""
        return self._store.revision()
